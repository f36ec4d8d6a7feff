import { useState } from "react";
import { useValue } from "../../../common/value";
import { FailureNotice, FailureState, Retry } from "../../components/Failures";
import { Heading } from "../../components/Heading";
import { Loading } from "../../components/Loading";
import { Notices } from "../../components/Notice";
import { useStorefront } from "../../context";
import { useI18n } from "../../i18n";
import { nextOffset, type Results } from "../../state/catalog";
import { ActiveFilters } from "./ActiveFilters";
import { Facets } from "./Facets";
import { NoResults } from "./NoResults";
import { ProductCard } from "./ProductCard";
import { remarksOn } from "./remarks";
import { SortPicker } from "./SortPicker";

export function ListView({ returningFrom }: { returningFrom?: string }) {
  const { catalog } = useStorefront();
  const { query, results, isLoading, failure } = useValue(catalog.state);
  // A failed search replaces the list; a further page that failed does not.
  if (failure && query !== results?.query) {
    return (
      <FailureState failure={failure}>
        <Retry onClick={() => catalog.search(query)} />
      </FailureState>
    );
  }
  if (!results) return <Loading />;
  return (
    <div className="stack list" aria-busy={isLoading}>
      {results.products.length > 0 ? (
        <Found results={results} returningFrom={returningFrom} />
      ) : (
        <>
          <ActiveFilters results={results} />
          <NoResults results={results} />
        </>
      )}
    </div>
  );
}

function Found({ results, returningFrom }: { results: Results; returningFrom?: string }) {
  const i18n = useI18n();
  const { catalog } = useStorefront();
  const { query, failure } = useValue(catalog.state);
  const { products, formerPrices, total } = results;
  // The focus goes to the product just left, or to the first of a further page.
  const [focus, setFocus] = useState({
    query: results.query,
    place: products.findIndex(({ productId }) => productId === returningFrom),
  });
  const focused = focus.query === results.query ? focus.place : -1;
  const showMore = () => {
    setFocus({ query: results.query, place: products.length });
    catalog.showMore();
  };
  return (
    <>
      <div className="row spread">
        <div aria-live="polite">
          <Heading autoFocus={!returningFrom}>{i18n.t.found(total)}</Heading>
        </div>
        <SortPicker query={query} understood={results.intent.sort} />
      </div>
      <ActiveFilters results={results} />
      <Facets results={results} />
      <Notices sentences={remarksOn(results, i18n)} />
      <ul className="cards" aria-label={i18n.t.found(total)}>
        {products.map((product, place) => (
          <ProductCard
            key={`${product.choice} ${product.productId}`}
            product={product}
            formerPrice={formerPrices[product.productId]}
            autoFocus={place === focused}
          />
        ))}
      </ul>
      <FailureNotice failure={failure} />
      {nextOffset(results) < total && (
        <div className="row centered">
          <button className="button" onClick={showMore}>
            {i18n.t.showMore}
          </button>
        </div>
      )}
    </>
  );
}
