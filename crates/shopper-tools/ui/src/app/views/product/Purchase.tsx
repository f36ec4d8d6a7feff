import { useState } from "react";
import { Price, Stock } from "../../components/Facts";
import { FailureNotice } from "../../components/Failures";
import { Notice } from "../../components/Notice";
import { Stepper } from "../../components/Stepper";
import { useAction } from "../../components/useAction";
import { useStorefront } from "../../context";
import { useI18n } from "../../i18n";
import type { Options, Product } from "../../server/replies";
import { VariantPicker } from "./VariantPicker";
import { candidates, cheapest, preselected, variantOf } from "./variants";

/** The price, the options and the button that adds to the cart. */
export function Purchase({ product }: { product: Product }) {
  const { t, label } = useI18n();
  const storefront = useStorefront();
  const [chosen, setChosen] = useState(() =>
    preselected(product, storefront.catalog.state.get().results),
  );
  const [quantity, setQuantity] = useState(1);
  const adding = useAction();

  const possible = candidates(product, chosen);
  const variant = variantOf(product, chosen);
  const inStock = variant?.inStock ?? possible.some(({ inStock }) => inStock);
  const { price, formerPrice } = variant ??
    cheapest(possible) ?? { price: product.price, formerPrice: null };
  const open = Object.keys(product.options).filter((name) => !(name in chosen));

  let obstacle: string | undefined;
  if (!inStock) obstacle = t.soldOut;
  else if (price === null) obstacle = t.priceOnRequest;
  else if (!variant) obstacle = t.choose(open.map(label).join(", "));

  const choose = (options: Options) => {
    setChosen(options);
    adding.reset();
  };
  const add = () => {
    if (obstacle || !variant || adding.status === "busy") return;
    adding.follow(storefront.cart.add(product.productId, variant.variantId, quantity));
  };
  return (
    <>
      <div className="row spread offer">
        <Price price={price} formerPrice={formerPrice} currency={product.currency} />
        <Stock inStock={inStock} units={variant?.stock} />
      </div>
      <VariantPicker product={product} chosen={chosen} onChange={choose} />
      <div className="row buy">
        <Stepper label={t.quantity} value={quantity} onStep={(by) => setQuantity(quantity + by)} />
        <button className="button primary" aria-disabled={obstacle !== undefined} onClick={add}>
          {obstacle ?? t.addToCart}
        </button>
      </div>
      <FailureNotice failure={adding.failure} />
      {adding.status === "done" && (
        <Notice tone="success">
          {t.added}{" "}
          <button className="link" onClick={() => storefront.showCart()}>
            {t.viewCart}
          </button>
        </Notice>
      )}
    </>
  );
}
