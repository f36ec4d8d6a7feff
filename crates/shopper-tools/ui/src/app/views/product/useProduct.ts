import { useEffect, useState } from "react";
import { Failure } from "../../../common/results";
import { isImageUrl } from "../../../common/urls";
import { useStorefront } from "../../context";
import type { Product } from "../../server/replies";
import type { Server } from "../../server/server";

const VARIANTS_PER_CALL = 200;

interface Loaded {
  product: Product;
  gallery: string[];
}

/** The picker needs every variant, however many calls that takes. */
async function load(
  server: Server,
  productId: string,
  earlier: Product["variants"] = [],
): Promise<Loaded> {
  const page = { productIds: [productId], limit: VARIANTS_PER_CALL, offset: earlier.length };
  const { body, meta } = await server.call("catalog_product_get", page);
  const [product] = body.products;
  if (!product) throw new Failure("not_found", productId);
  const variants = [...earlier, ...product.variants];
  if (product.variants.length > 0 && variants.length < product.totalVariants)
    return load(server, productId, variants);
  const gallery = meta["shopwright/galleries"]?.[productId]?.filter(isImageUrl) ?? [];
  return { product: { ...product, variants }, gallery };
}

export function useProduct(productId: string) {
  const { server } = useStorefront();
  const [outcome, setOutcome] = useState<{ loaded?: Loaded; failure?: Failure }>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    load(server, productId).then(
      (loaded) => setOutcome({ loaded }),
      (error: unknown) => setOutcome({ failure: Failure.from(error) }),
    );
  }, [server, productId, attempt]);
  const retry = () => {
    setOutcome({});
    setAttempt(attempt + 1);
  };
  return { ...outcome, retry };
}
