import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

const binary = process.env.SHOPWRIGHT_SHOPPER;
if (!binary || !existsSync(binary)) {
  throw new Error("Set SHOPWRIGHT_SHOPPER to the path of a built shopwright-shopper.");
}
const command = resolve(binary);
const STARTUP_MS = 20_000;

export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** The demo on a data folder of its own, gone when the test ends. */
export class Shop {
  readonly launch: Launch;
  readonly #cleanups: (() => unknown)[] = [];

  constructor(t: TestContext) {
    const dataDir = mkdtempSync(join(tmpdir(), "shopwright-"));
    // Keyword search needs no model download.
    const env = { SHOPWRIGHT_SEARCH__EMBEDDINGS: "off" };
    this.launch = { command, args: ["--data-dir", dataDir], env };
    this.defer(() => rmSync(dataDir, { recursive: true, force: true }));
    t.after(async () => {
      for (const cleanup of this.#cleanups.toReversed()) await cleanup();
    });
  }

  /** Runs last in, first out: clients close before servers, and servers before their folder. */
  defer(cleanup: () => unknown): void {
    this.#cleanups.push(cleanup);
  }

  /** Serves HTTP on a free port, and gives the endpoint once it is healthy. */
  async listen(): Promise<URL> {
    const { command, args, env } = this.launch;
    const server = spawn(command, [...args, "--http", "127.0.0.1:0"], {
      env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    await once(server, "spawn");
    const closed = once(server, "close");
    this.defer(() => {
      server.kill();
      return closed;
    });
    let log = "";
    server.stderr.setEncoding("utf8").on("data", (text: string) => (log += text));

    const deadline = Date.now() + STARTUP_MS;
    while (server.exitCode === null && Date.now() < deadline) {
      const url = /listening on (\S+\/mcp)/.exec(log)?.[1];
      if (url && (await fetch(new URL("/health", url))).ok) return new URL(url);
      await sleep(25);
    }
    throw new Error(`The server did not become healthy:\n${log}`);
  }
}
