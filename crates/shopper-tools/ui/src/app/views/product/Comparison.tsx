import type { ReactNode } from "react";
import { Price, Rating, Stock } from "../../components/Facts";
import { Heading } from "../../components/Heading";
import { Picture } from "../../components/Picture";
import { useStorefront } from "../../context";
import { useI18n } from "../../i18n";
import type { Product } from "../../server/replies";

interface Props {
  products: Product[];
  galleries: Record<string, string[]>;
}

export function Comparison({ products, galleries }: Props) {
  const { t, label } = useI18n();
  const storefront = useStorefront();
  const names = new Set(
    products.flatMap(({ options, attributes }) => Object.keys({ ...options, ...attributes })),
  );
  const row = (name: string, cell: (product: Product) => ReactNode) => (
    <tr key={name}>
      <th scope="row">{name}</th>
      {products.map((product) => (
        <td key={product.productId}>{cell(product) ?? "—"}</td>
      ))}
    </tr>
  );
  return (
    <>
      <Heading>{t.comparison}</Heading>
      <div className="comparison">
        <table>
          <thead>
            <tr>
              <td />
              {products.map(({ productId, title }) => (
                <th key={productId} scope="col">
                  <button onClick={() => storefront.showProduct(productId)}>
                    <Picture url={galleries[productId]?.[0]} title={title} />
                    {title}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {row(label("price"), ({ price, currency }) => (
              <Price price={price} currency={currency} />
            ))}
            {row(t.rating, ({ rating }) => (
              <Rating value={rating} />
            ))}
            {row(label("inStock"), ({ inStock }) => (
              <Stock inStock={inStock} />
            ))}
            {row(label("brand"), ({ brand }) => brand)}
            {[...names].map((name) =>
              row(
                label(name),
                ({ options, attributes }) => options[name]?.join(", ") ?? attributes[name],
              ),
            )}
          </tbody>
        </table>
      </div>
    </>
  );
}
