import { createContext, use } from "react";
import { useValue } from "../common/value";
import type { Storefront } from "./state/storefront";

export const StorefrontContext = createContext<Storefront | null>(null);

export function useStorefront(): Storefront {
  const storefront = use(StorefrontContext);
  if (!storefront) throw new Error("No StorefrontContext is provided.");
  return storefront;
}

export function useStoreName(): (id: string) => string {
  const stores = useValue(useStorefront().stores);
  return (id) => stores.find(({ store }) => store === id)?.name ?? id;
}
