import { Field } from "../../components/Field";
import { SubmitButton, textOf } from "../../components/SubmitButton";
import { useI18n } from "../../i18n";
import type { Results } from "../../state/catalog";
import { withPrice, type Query } from "../../state/query";
import { useCurrency } from "./useCurrency";

interface Props {
  results: Results;
  onApply: (query: Query) => void;
}

export function PriceFilter({ results: { query, intent }, onApply }: Props) {
  const { t } = useI18n();
  const currency = useCurrency(query);
  const apply = (data: FormData) => {
    const [from, to] = ["minPrice", "maxPrice"].map((name) => {
      const text = textOf(data, name);
      return text === undefined ? undefined : Number(text);
    });
    const isReversed = from !== undefined && to !== undefined && from > to;
    onApply(isReversed ? withPrice(query, to, from) : withPrice(query, from, to));
  };
  return (
    <form className="row price-filter">
      {(["minPrice", "maxPrice"] as const).map((name) => (
        <Field
          key={name}
          name={name}
          label={currency ? `${t[name]}, ${currency}` : t[name]}
          type="number"
          inputMode="decimal"
          min={0}
          step="any"
          defaultValue={query[name] ?? intent[name] ?? ""}
        />
      ))}
      <SubmitButton className="button" onSend={apply}>
        {t.apply}
      </SubmitButton>
      {!currency && <p className="muted">{t.ownCurrency}</p>}
    </form>
  );
}
