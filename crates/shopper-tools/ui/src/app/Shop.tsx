import { useValue } from "../common/value";
import { KeepShopping } from "./components/Back";
import { FailureState } from "./components/Failures";
import { Header } from "./components/Header";
import { Loading } from "./components/Loading";
import { useStorefront } from "./context";
import type { View } from "./state/storefront";
import { CartView } from "./views/cart/CartView";
import { CheckoutView } from "./views/checkout/CheckoutView";
import { ListView } from "./views/list/ListView";
import { Comparison } from "./views/product/Comparison";
import { ProductView } from "./views/product/ProductView";

export function Shop() {
  const view = useValue(useStorefront().view);
  return (
    <div className="shop">
      {view.name !== "waiting" && <Header />}
      <main className="stack">
        <Current view={view} />
      </main>
    </div>
  );
}

function Current({ view }: { view: View }) {
  switch (view.name) {
    case "waiting":
      return <Loading />;
    case "failed":
      return (
        <FailureState failure={view.failure}>
          <KeepShopping />
        </FailureState>
      );
    case "list":
      return <ListView returningFrom={view.returningFrom} />;
    case "product":
      return <ProductView key={view.productId} productId={view.productId} />;
    case "comparison":
      return <Comparison products={view.products} galleries={view.galleries} />;
    case "cart":
      return <CartView />;
    case "checkout":
      return <CheckoutView />;
  }
}
