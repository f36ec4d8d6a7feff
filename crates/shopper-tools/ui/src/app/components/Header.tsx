import { useEffect, useRef } from "react";
import { useValue } from "../../common/value";
import { useStorefront } from "../context";
import { useI18n } from "../i18n";
import { Icon } from "./Icon";
import { SubmitButton, textOf } from "./SubmitButton";

export function Header() {
  return (
    <header className="header">
      <SearchBox />
      <CartButton />
    </header>
  );
}

function SearchBox() {
  const { t } = useI18n();
  const storefront = useStorefront();
  const { query = "" } = useValue(storefront.catalog.state).query;
  const input = useRef<HTMLInputElement>(null);
  // The model or a chip may change the query too.
  useEffect(() => {
    if (input.current) input.current.value = query;
  }, [query]);
  return (
    <form role="search" className="search">
      <input
        ref={input}
        name="query"
        type="search"
        maxLength={500}
        autoComplete="off"
        aria-label={t.search}
        placeholder={t.search}
      />
      <SubmitButton
        aria-label={t.searchButton}
        onSend={(data) => storefront.search({ query: textOf(data, "query") })}
      >
        <Icon name="search" />
      </SubmitButton>
    </form>
  );
}

function CartButton() {
  const { t } = useI18n();
  const storefront = useStorefront();
  const lines = useValue(storefront.cart.state).contents?.lines ?? [];
  const count = lines.reduce((sum, line) => sum + line.quantity, 0);
  return (
    <button
      className="button cart-button"
      aria-label={`${t.cart}: ${count}`}
      onClick={() => storefront.showCart()}
    >
      <Icon name="bag" />
      <span className="cart-word">{t.cart}</span>{" "}
      {count > 0 && <span className="count">{count}</span>}
    </button>
  );
}
