import type { CallToolResult } from "@modelcontextprotocol/client";
import type { App } from "@modelcontextprotocol/ext-apps";
import { failureOf, sessionTokenOf } from "../../common/results";
import { Value } from "../../common/value";
import type { Meta, Replies, Reply } from "./replies";

/** The shop's tools, called through the host as the shopper that the model serves. */
export class Server {
  /** Every product's picture seen so far, since quotes and receipts bring none. */
  readonly pictures = new Value<Record<string, string>>({});
  sessionToken: string | undefined;
  readonly #app: App;

  constructor(app: App) {
    this.#app = app;
  }

  async call<Tool extends keyof Replies>(
    name: Tool,
    input: object = {},
  ): Promise<Reply<Replies[Tool]>> {
    const { sessionToken } = this;
    const result = await this.#app.callServerTool({
      name,
      arguments: { ...input, ...(sessionToken && { sessionToken }) },
    });
    return this.read(result) as Reply<Replies[Tool]>;
  }

  /** Unwraps a result, the app's own or the model's. Throws a `Failure` if it is an error. */
  read(result: CallToolResult): Reply<unknown> {
    const failure = failureOf(result);
    // Without the dead token, the next search starts a new guest.
    if (failure?.code === "invalid_session") this.sessionToken = undefined;
    if (failure) throw failure;
    this.sessionToken = sessionTokenOf(result) ?? this.sessionToken;
    const meta = (result._meta ?? {}) as Meta;
    this.pictures.patch(meta["shopwright/images"] ?? {});
    return { body: result.structuredContent, meta };
  }
}
