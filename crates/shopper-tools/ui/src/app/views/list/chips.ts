import type { I18n } from "../../i18n";
import type { Results } from "../../state/catalog";
import { facetsOf, toggleFacet, without, withPrice, type Query } from "../../state/query";

export interface Chip {
  label: string;
  /** The query once the chip is removed. */
  next: Query;
  isPreference?: boolean;
}

/** Everything that shaped the results: the query as understood, the filters and the preferences. */
export function chipsOf(
  results: Results,
  i18n: I18n,
  valueName: (facet: string, value: string) => string,
  storeCurrency: string | undefined,
): Chip[] {
  const { query, intent, appliedPreferences } = results;
  const { t, label } = i18n;
  const chips: Chip[] = [];
  const understood = (part: "colors" | "sizes" | "excluded", name: (words: string) => string) => {
    if (intent[part].length > 0)
      chips.push({ label: name(intent[part].join(", ")), next: without(query, part) });
  };

  const terms = intent.terms.filter((term) => !intent.colors.includes(term));
  if (terms.length > 0) {
    const preferences = query.without?.filter((part) => part.startsWith("preference="));
    chips.push({
      label: terms.join(" "),
      next: { ...query, query: undefined, without: preferences },
    });
  }
  understood("colors", (colors) => `${label("color")}: ${colors}`);
  understood("sizes", (sizes) => `${label("size")}: ${sizes}`);
  understood("excluded", t.excluding);

  const price = priceRange(results, i18n, intent.currency ?? storeCurrency);
  if (price) chips.push({ label: price, next: withPrice(query) });
  if (!query.sort && intent.sort !== "relevance") {
    chips.push({ label: t.sorts[intent.sort], next: without(query, "sort") });
  }
  for (const [name, value] of facetsOf(query)) {
    chips.push({
      label: `${label(name)}: ${valueName(name, value)}`,
      next: toggleFacet(query, name, value),
    });
  }
  for (const { key, value } of appliedPreferences) {
    chips.push({
      label: `${label(key)}: ${value}`,
      next: without(query, `preference=${key}`),
      isPreference: true,
    });
  }
  return chips;
}

function priceRange(
  { query, intent }: Results,
  { t, money, number }: I18n,
  currency: string | undefined,
): string | undefined {
  // A bound without a currency is in each store's own.
  const shown = (bound: number | null) => {
    if (bound === null) return undefined;
    return currency ? money(bound, currency) : number(bound);
  };
  const min = shown(query.minPrice ?? intent.minPrice);
  const max = shown(query.maxPrice ?? intent.maxPrice);
  if (min && max) return `${min} – ${max}`;
  return min ? t.from(min) : max && t.upTo(max);
}
