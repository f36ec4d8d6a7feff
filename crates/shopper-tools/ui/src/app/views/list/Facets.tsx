import { useState } from "react";
import { focusHeading, takeFocus } from "../../components/focus";
import { Icon } from "../../components/Icon";
import { useStorefront } from "../../context";
import { useI18n } from "../../i18n";
import type { Results } from "../../state/catalog";
import { hasFacet, isOwnFacet, toggleFacet, type Query } from "../../state/query";
import { PriceFilter } from "./PriceFilter";
import { useValueName } from "./useValueName";

const PRICE = "price";

/** A row of facets, one of which may be open to show its values. */
export function Facets({ results }: { results: Results }) {
  const { query, intent, facets } = results;
  const { t, label, number } = useI18n();
  const { catalog } = useStorefront();
  const valueName = useValueName();
  const [open, setOpen] = useState<string>();
  // Across the whole of several stores, options are a jumble of unrelated goods and languages.
  const isBroad = "store" in facets && intent.terms.length === 0 && !query.category;
  const offered = Object.keys(facets).filter((name) => !isBroad || isOwnFacet(name));
  const names = [...new Set([PRICE, ...offered])];
  const narrow = (next: Query) => {
    setOpen(undefined);
    focusHeading();
    catalog.search(next);
  };
  return (
    <>
      <div className="row facets" role="group" aria-label={t.filters}>
        {names.map((name) => (
          <button
            key={name}
            className="pill"
            aria-expanded={name === open}
            onClick={() => setOpen(name === open ? undefined : name)}
          >
            {label(name)}
            <Icon name="down" />
          </button>
        ))}
        <button
          className="pill"
          aria-pressed={query.inStock ?? false}
          onClick={() => catalog.search({ ...query, inStock: !query.inStock })}
        >
          {query.inStock && <Icon name="check" />}
          {t.inStock}
        </button>
      </div>
      {open && names.includes(open) && (
        <div
          key={open}
          ref={takeFocus}
          tabIndex={-1}
          className="row facet-values"
          role="group"
          aria-label={label(open)}
        >
          {open === PRICE ? (
            <PriceFilter key={results.searchId} results={results} onApply={narrow} />
          ) : (
            Object.entries(facets[open] ?? {}).map(([value, count]) => (
              <button
                key={value}
                className="pill"
                aria-pressed={hasFacet(query, open, value)}
                onClick={() => narrow(toggleFacet(query, open, value))}
              >
                {valueName(open, value)} <span className="muted">{number(count)}</span>
              </button>
            ))
          )}
        </div>
      )}
    </>
  );
}
