import type { CallToolResult } from "@modelcontextprotocol/client";

/** The guest's token, which every successful reply over HTTP carries. */
export function sessionTokenOf({ structuredContent }: CallToolResult): string | undefined {
  return (
    (structuredContent as { sessionToken?: string | null } | undefined)?.sessionToken ?? undefined
  );
}

/** Why a call came to nothing. `code` is the server's, or `unreachable` if it gave none. */
export class Failure extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }

  static from(thrown: unknown): Failure {
    return thrown instanceof Failure ? thrown : new Failure("unreachable", String(thrown));
  }
}

export function failureOf({ isError, content }: CallToolResult): Failure | undefined {
  if (!isError) return undefined;
  const text = content.find((block) => block.type === "text")?.text ?? "";
  try {
    const { code = "unreachable", message = text } = JSON.parse(text) as Partial<Failure>;
    return new Failure(code, message);
  } catch {
    // A host words its own errors as it likes.
    return Failure.from(text);
  }
}
