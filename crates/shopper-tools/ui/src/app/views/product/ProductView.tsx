import { useEffect } from "react";
import { Back } from "../../components/Back";
import { ExternalLink } from "../../components/ExternalLink";
import { Rating } from "../../components/Facts";
import { FailureState, Retry } from "../../components/Failures";
import { Heading } from "../../components/Heading";
import { Loading } from "../../components/Loading";
import { useStorefront, useStoreName } from "../../context";
import { useI18n } from "../../i18n";
import type { Product } from "../../server/replies";
import { Gallery } from "./Gallery";
import { Purchase } from "./Purchase";
import { useProduct } from "./useProduct";

export function ProductView({ productId }: { productId: string }) {
  const { t } = useI18n();
  const storefront = useStorefront();
  const { loaded, failure, retry } = useProduct(productId);
  return (
    <>
      <Back label={t.backToProducts} onClick={() => storefront.showList(productId)} />
      {loaded && <Details {...loaded} />}
      {failure && (
        <FailureState failure={failure}>
          <Retry onClick={retry} />
        </FailureState>
      )}
      {!loaded && !failure && <Loading />}
    </>
  );
}

function Details({ product, gallery }: { product: Product; gallery: string[] }) {
  const { t, label } = useI18n();
  const { briefing } = useStorefront();
  const storeName = useStoreName();
  useEffect(() => briefing.productOpened(product), [briefing, product]);
  return (
    <article className="product">
      <Gallery urls={gallery} title={product.title} />
      <div className="stack">
        <div>
          <p className="muted">{product.brand}</p>
          <Heading>{product.title}</Heading>
          <p className="row facts">
            <Rating value={product.rating} />
            <span className="muted">{t.soldBy(storeName(product.store))}</span>
          </p>
        </div>
        <Purchase product={product} />
        {product.description && <p>{product.description}</p>}
        <dl className="pairs ruled">
          {Object.entries(product.attributes).map(([name, value]) => (
            <div key={name}>
              <dt>{label(name)}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        <ExternalLink url={product.url}>{t.storePage}</ExternalLink>
      </div>
    </article>
  );
}
