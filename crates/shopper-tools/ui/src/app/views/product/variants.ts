import type { Options, Product, Variant } from "../../server/replies";
import type { Results } from "../../state/catalog";
import { facetsOf } from "../../state/query";

/** The variants that `chosen` still allows. */
export function candidates({ variants }: Product, chosen: Options): Variant[] {
  return variants.filter(({ options }) =>
    Object.entries(chosen).every(([name, value]) => (options[name] ?? value) === value),
  );
}

/** The variant that `chosen` settles on, if it leaves none of its options open. */
export function variantOf(product: Product, chosen: Options): Variant | undefined {
  const settled = candidates(product, chosen).filter(({ options }) =>
    Object.keys(options).every((name) => name in chosen),
  );
  // A catalog may give some variants fewer options than others; the closest fit wins.
  return settled.toSorted(
    (a, b) => Object.keys(b.options).length - Object.keys(a.options).length,
  )[0];
}

export function cheapest(variants: Variant[]): Variant | undefined {
  const priced = variants.filter(({ price }) => price !== null);
  return priced.toSorted(
    (a, b) => Number(b.inStock) - Number(a.inStock) || Number(a.price) - Number(b.price),
  )[0];
}

/** Chooses what leaves no doubt: an option's only value, or the one that the search asked for. */
export function preselected({ options }: Product, results: Results | undefined): Options {
  const asked = results
    ? [
        ...results.intent.colors,
        ...results.intent.sizes,
        ...facetsOf(results.query).map(([, value]) => value),
      ]
    : [];
  const isAsked = (value: string) =>
    asked.some((word) => word.toLowerCase() === value.toLowerCase());
  const chosen: Options = {};
  for (const [name, values] of Object.entries(options)) {
    const [only, another] = values.length === 1 ? values : values.filter(isAsked);
    if (only && !another) chosen[name] = only;
  }
  return chosen;
}
