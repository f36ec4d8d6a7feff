import type { Refusal } from "../../../common/results";
import type { Recipient, RecipientField } from "../../server/replies";
import type { Typed } from "../../state/checkout";

export const RECIPIENT_FIELDS: RecipientField[] = [
  "name",
  "email",
  "phone",
  "address",
  "city",
  "region",
  "postalCode",
  "country",
];

/** The field that the shopper has to correct, if the refusal is about one. */
export function refusedField({ kind, field }: Refusal): string | undefined {
  if (kind === "country_not_served") return "country";
  if (kind === "region_code_needed") return "region";
  return field;
}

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
