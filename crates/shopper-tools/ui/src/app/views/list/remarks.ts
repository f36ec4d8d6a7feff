import type { I18n } from "../../i18n";
import type { Results } from "../../state/catalog";

/** What the shopper should know about the results. The reply's own notices address the model. */
export function remarksOn(
  { intent, products, relaxed, stale }: Results,
  { t, label }: I18n,
): string[] {
  const corrections = Object.entries(intent.corrections).map((pair) => pair.join(" → "));
  const isLoose = products.every(({ match }) => match === "some_words" || match === "meaning");
  return [
    corrections.length > 0 && t.corrected(corrections.join(", ")),
    relaxed.length > 0 && t.relaxed(relaxed.map(label).join(", ")),
    isLoose && t.closestOnly,
    stale && t.stale,
  ].filter((remark) => remark !== false);
}
