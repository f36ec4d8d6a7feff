import { useValue } from "../../../common/value";
import { useStorefront } from "../../context";
import type { Query } from "../../state/query";

/** The currency of the stores that `query` searches, if they share one. */
export function useCurrency(query: Query): string | undefined {
  const stores = useValue(useStorefront().stores);
  const searched = stores.filter(({ store }) => !query.store || store === query.store);
  const [currency, another] = new Set(searched.map((store) => store.currency));
  return another ? undefined : currency;
}
