import { Price, Rating, Stock } from "../../components/Facts";
import { takeFocusAndReveal } from "../../components/focus";
import { ProductPicture } from "../../components/Picture";
import { useStorefront } from "../../context";
import { useI18n } from "../../i18n";
import type { Card } from "../../server/replies";

interface Props {
  product: Card & { choice?: number };
  formerPrice?: number;
  remark?: string;
  autoFocus?: boolean;
}

export function ProductCard({ product, formerPrice, remark, autoFocus }: Props) {
  const { t } = useI18n();
  const storefront = useStorefront();
  const { productId, title, choice } = product;
  return (
    <li className="card" data-sold-out={!product.inStock}>
      <ProductPicture productId={productId} title={title} />
      {choice !== undefined && (
        <span className="choice">
          <span className="visually-hidden">{t.choice} </span>
          {choice}
        </span>
      )}
      <p className="muted">{product.brand}</p>
      <div>
        <h2>
          <button
            ref={autoFocus ? takeFocusAndReveal : undefined}
            onClick={() => storefront.showProduct(productId)}
          >
            {title}
          </button>
        </h2>
        {remark && <p className="remark">{remark}</p>}
      </div>
      <Price price={product.price} formerPrice={formerPrice} currency={product.currency} />
      <p className="row facts">
        <Rating value={product.rating} />
        <Stock inStock={product.inStock} />
      </p>
    </li>
  );
}
