import assert from "node:assert/strict";
import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Shop } from "./shop.ts";

const INFO = { name: "shopwright-client-tests", version: "1.0.0" };

/** Calls a tool and gives its reply; a tool error is thrown as a `ToolError`. */
export type Call = <Reply>(name: string, args?: Record<string, unknown>) => Promise<Reply>;

export class ToolError extends Error {
  readonly code: string;

  constructor(reply: { code: string; message: string }) {
    super(reply.message);
    this.code = reply.code;
  }
}

/** A new session on MCP 2025-11-25: over HTTP given a URL, else with a stdio server of its own. */
export async function connect2025(shop: Shop, url?: URL): Promise<Call> {
  const client = new Client(INFO);
  shop.defer(() => client.close());
  await client.connect(
    url ? new StreamableHTTPClientTransport(url) : new StdioClientTransport(shop.launch),
  );
  return caller(client);
}

/** The same on MCP 2026-07-28, pinned so that the client cannot fall back to an older one. */
export async function connect2026(shop: Shop, url?: URL): Promise<Call> {
  const client = new v2.Client(INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  shop.defer(() => client.close());
  await client.connect(
    url ? new v2.StreamableHTTPClientTransport(url) : new v2Stdio.StdioClientTransport(shop.launch),
  );
  return caller(client);
}

async function caller(client: Client | v2.Client): Promise<Call> {
  // A client validates replies only against the output schemas that it has listed.
  const { tools } = await client.listTools();
  return async <Reply>(name: string, args = {}) => {
    assert.ok(tools.find((tool) => tool.name === name)?.outputSchema, `${name} lists no schema`);
    const result = (await client.callTool({ name, arguments: args })) as v2.CallToolResult;
    const [block] = result.content;
    assert.ok(block?.type === "text", `${name} gave no text`);
    if (result.isError) throw new ToolError(JSON.parse(block.text));
    // Some hosts show the model only the text, and others only the structured content.
    assert.deepEqual(JSON.parse(block.text), result.structuredContent);
    return result.structuredContent as Reply;
  };
}

/** Opens a new session for every call, as the hosted chat clients do. */
export function sessionPerCall(connect: () => Promise<Call>): Call {
  return async (name, args) => (await connect())(name, args);
}

/** Passes the guest's latest `sessionToken` to each next call, as a model would. */
export function carryingToken(call: Call): Call {
  let sessionToken: string | undefined;
  return async <Reply>(name: string, args = {}) => {
    const reply = await call<Reply & { sessionToken?: string }>(name, { ...args, sessionToken });
    sessionToken = reply.sessionToken;
    assert.ok(sessionToken, `${name} gave the guest no sessionToken`);
    return reply;
  };
}
