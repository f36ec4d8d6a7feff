import { useI18n } from "../../i18n";
import type { Options, Product } from "../../server/replies";
import { candidates } from "./variants";

interface Props {
  product: Product;
  chosen: Options;
  onChange: (chosen: Options) => void;
}

/** A sold-out value can still be picked, so that no choice blocks the way to another. */
export function VariantPicker({ product, chosen, onChange }: Props) {
  const { t, label } = useI18n();
  return Object.entries(product.options).map(([name, values]) => (
    <fieldset key={name}>
      <legend>{label(name)}</legend>
      <div className="row">
        {values.map((value) => {
          const next = { ...chosen, [name]: value };
          const isSoldOut = !candidates(product, next).some(({ inStock }) => inStock);
          return (
            <label key={value} className="option" data-sold-out={isSoldOut}>
              <input
                type="radio"
                name={name}
                checked={chosen[name] === value}
                onChange={() => onChange(next)}
              />
              {value}
              {isSoldOut && <span className="visually-hidden"> ({t.soldOut})</span>}
            </label>
          );
        })}
      </div>
    </fieldset>
  ));
}
