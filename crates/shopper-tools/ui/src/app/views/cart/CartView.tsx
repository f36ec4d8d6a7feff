import { useValue } from "../../../common/value";
import { Back, KeepShopping } from "../../components/Back";
import { FailureNotice, FailureState, Retry } from "../../components/Failures";
import { Heading } from "../../components/Heading";
import { Loading } from "../../components/Loading";
import { Notices } from "../../components/Notice";
import { Splash } from "../../components/Splash";
import { useStorefront, useStoreName } from "../../context";
import { useI18n } from "../../i18n";
import { CartItem } from "./CartItem";

export function CartView() {
  const { t, money } = useI18n();
  const storefront = useStorefront();
  const storeName = useStoreName();
  const { contents, failure } = useValue(storefront.cart.state);
  if (!contents) {
    if (!failure) return <Loading />;
    return (
      <FailureState failure={failure}>
        <Retry onClick={() => storefront.cart.refresh()} />
      </FailureState>
    );
  }
  const { lines, totals, warnings } = contents;
  if (lines.length === 0) {
    return (
      <Splash icon="bag" title={t.cartEmpty}>
        <p>{t.cartEmptyHint}</p>
        <KeepShopping />
      </Splash>
    );
  }
  return (
    <>
      <Back label={t.keepShopping} onClick={() => storefront.showList()} />
      <Heading>{t.cart}</Heading>
      <FailureNotice failure={failure} />
      <Notices tone="warning" sentences={warnings} />
      <div className="columns">
        <div className="stack">
          {[...new Set(lines.map(({ store }) => store))].map((store) => (
            <section key={store} className="panel" aria-label={storeName(store)}>
              <h2>{storeName(store)}</h2>
              <ul className="stack">
                {lines
                  .filter((line) => line.store === store)
                  .map((line) => (
                    <CartItem key={line.lineKey} line={line} />
                  ))}
              </ul>
            </section>
          ))}
        </div>
        <div className="panel summary">
          <h2>{t.subtotal}</h2>
          <dl className="pairs">
            {totals.map(({ store, total, currency }) => (
              <div key={`${store} ${currency}`}>
                <dt>{storeName(store)}</dt>
                <dd className="amount">
                  <strong>{money(total, currency)}</strong>
                </dd>
              </div>
            ))}
          </dl>
          <button className="button primary" onClick={() => storefront.startCheckout()}>
            {t.checkOut}
          </button>
          <p className="muted">{t.beforeDelivery}</p>
        </div>
      </div>
    </>
  );
}
