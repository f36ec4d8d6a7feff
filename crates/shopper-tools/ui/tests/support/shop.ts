import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect } from "@playwright/test";
import { command, env } from "./binary";

/** The rows of a plain catalog. */
export type Catalog = Record<string, unknown>[];

/** The real server on a data folder of its own. */
export class Shop {
  url = "";
  readonly #folder = mkdtempSync(join(tmpdir(), "shopwright-"));
  readonly #feed = join(this.#folder, "catalog.jsonl");
  readonly #flags = ["--data-dir", this.#folder];
  readonly #model = new Client({ name: "model", version: "1" });
  #stopServer?: () => Promise<unknown>;

  /** Serves `catalog`, or else the demo. */
  async start(catalog?: Catalog): Promise<void> {
    if (catalog) {
      this.#write(catalog);
      this.#flags.push("--catalog", this.#feed, "--currency", "USD");
    }
    const server = spawn(command, [...this.#flags, "--http", "127.0.0.1:0"], {
      env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    const closed = once(server, "close");
    this.#stopServer = () => {
      server.kill();
      return closed;
    };
    let log = "";
    server.stderr.setEncoding("utf8").on("data", (text: string) => (log += text));

    const address = /listening on (\S+\/)mcp/;
    await expect.poll(() => log).toMatch(address);
    this.url = address.exec(log)?.[1] ?? "";
    await expect.poll(async () => (await fetch(`${this.url}health`)).status).toBe(200);
    await this.#model.connect(new StreamableHTTPClientTransport(new URL("mcp", this.url)));
  }

  /** Calls a tool as a model would: on an MCP session other than the app's. */
  async call<Reply>(name: string, input: Record<string, unknown>): Promise<Reply> {
    const result = await this.#model.callTool({ name, arguments: input });
    expect(result.isError, JSON.stringify(result.content)).toBeFalsy();
    return result.structuredContent as Reply;
  }

  async changeCatalog(catalog: Catalog): Promise<void> {
    this.#write(catalog);
    await promisify(execFile)(command, [...this.#flags, "sync"], { env });
  }

  async stop(): Promise<void> {
    await this.#model.close();
    await this.#stopServer?.();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #write(catalog: Catalog): void {
    writeFileSync(this.#feed, catalog.map((row) => JSON.stringify(row)).join("\n"));
  }
}
