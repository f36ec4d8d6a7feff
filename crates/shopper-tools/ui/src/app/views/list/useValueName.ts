import { useStoreName } from "../../context";

/** How a facet's value reads: a store by its name, a category as a path. */
export function useValueName(): (facet: string, value: string) => string {
  const storeName = useStoreName();
  return (facet, value) => {
    if (facet === "store") return storeName(value);
    return facet === "category" ? value.replaceAll(" > ", " › ") : value;
  };
}
