import type { CallToolResult } from "@modelcontextprotocol/client";

/** The guest's token, which every successful reply over HTTP carries. */
export function sessionTokenOf({ structuredContent }: CallToolResult): string | undefined {
  return (
    (structuredContent as { sessionToken?: string | null } | undefined)?.sessionToken ?? undefined
  );
}

/** Why the shop said no, worded for a person. */
export interface Refusal {
  /** A variant of the server's `Refusal`. */
  kind: string;
  text: string;
  /** The argument at fault, for the kinds that name one. */
  field?: string;
}

/** Why a call came to nothing. `code` is the server's, or `unreachable` if it gave none. */
export class Failure extends Error {
  readonly code: string;
  /** Missing if the call did not get as far as the shop, or the host passes on no `_meta`. */
  readonly refusal?: Refusal;

  constructor(code: string, message: string, refusal?: Refusal) {
    super(message);
    this.code = code;
    this.refusal = refusal;
  }

  static from(thrown: unknown): Failure {
    return thrown instanceof Failure ? thrown : new Failure("unreachable", String(thrown));
  }
}

export function failureOf({ isError, content, _meta }: CallToolResult): Failure | undefined {
  if (!isError) return undefined;
  const text = content.find((block) => block.type === "text")?.text ?? "";
  try {
    const { code = "unreachable", message = text } = JSON.parse(text) as Partial<Failure>;
    return new Failure(code, message, _meta?.["shopwright/refusal"] as Refusal | undefined);
  } catch {
    // A host words its own errors as it likes.
    return Failure.from(text);
  }
}
