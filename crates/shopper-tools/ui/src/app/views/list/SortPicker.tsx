import { useStorefront } from "../../context";
import { useI18n } from "../../i18n";
import type { Sort } from "../../server/replies";
import type { Query } from "../../state/query";

const SORTS: Sort[] = ["relevance", "price_asc", "price_desc", "rating"];

export function SortPicker({ query, understood }: { query: Query; understood: Sort }) {
  const { t } = useI18n();
  const { catalog } = useStorefront();
  return (
    <select
      className="pill"
      aria-label={t.sortBy}
      value={query.sort ?? understood}
      onChange={({ target }) => catalog.search({ ...query, sort: target.value as Sort })}
    >
      {SORTS.map((sort) => (
        <option key={sort} value={sort}>
          {t.sorts[sort]}
        </option>
      ))}
    </select>
  );
}
