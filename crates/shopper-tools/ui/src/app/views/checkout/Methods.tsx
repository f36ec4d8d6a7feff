import { textOf } from "../../components/SubmitButton";
import { useI18n } from "../../i18n";
import type { Cost, DeliveryMethod, Method, Store } from "../../server/replies";

/** How one store delivers and is paid. */
export function Methods({ store, quoted }: { store: Store; quoted?: Cost }) {
  const { t, money } = useI18n();
  const terms = ({ price, freeFrom }: DeliveryMethod) => {
    if (price === null) return undefined;
    if (price === 0) return t.free;
    const cost = money(price, store.currency);
    return freeFrom === null ? cost : `${cost}, ${t.freeFrom(money(freeFrom, store.currency))}`;
  };
  const deliveries = store.deliveryMethods.map((method) => ({ ...method, terms: terms(method) }));
  return (
    <section className="panel" aria-label={store.name}>
      <h2>{store.name}</h2>
      <Choice
        legend={t.delivery}
        name={`delivery:${store.store}`}
        methods={deliveries}
        quoted={quoted?.deliveryMethod}
      />
      <Choice
        legend={t.payment}
        name={`payment:${store.store}`}
        methods={store.paymentMethods}
        quoted={quoted?.paymentMethod}
      />
    </section>
  );
}

/** What was picked in the form, as checkout takes it: `store=method`. */
export function chosenMethods(
  data: FormData,
  kind: "delivery" | "payment",
  stores: Store[],
): string[] {
  return stores.flatMap(({ store }) => {
    const id = textOf(data, `${kind}:${store}`);
    return id ? [`${store}=${id}`] : [];
  });
}

interface ChoiceProps {
  legend: string;
  name: string;
  methods: (Method & { terms?: string })[];
  quoted?: Method;
}

function Choice({ legend, name, methods, quoted = methods[0] }: ChoiceProps) {
  return (
    <fieldset className="methods">
      <legend>{legend}</legend>
      {methods.map((method) => (
        <label key={method.id}>
          <input
            type="radio"
            name={name}
            value={method.id}
            defaultChecked={method.id === quoted?.id}
          />
          <span>
            {method.name} <span className="muted">{method.terms}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
