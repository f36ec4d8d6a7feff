import type { Recipient, RecipientField } from "../../server/replies";
import type { Typed } from "../../state/checkout";

export function isMasked(value: string): boolean {
  return value.includes("***");
}

/**
 * A detail of the order, unmasked if the shopper typed it here. The model may have changed it since,
 * so what was typed must still fit the mask.
 */
export function detailOf(field: RecipientField, recipient: Recipient, typed: Typed): string | null {
  const [known, own] = [recipient[field], typed[field]];
  if (!known || !own || !isMasked(known)) return known;
  const bare = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return known.split("***").every((part) => bare(own).includes(bare(part))) ? own : known;
}
