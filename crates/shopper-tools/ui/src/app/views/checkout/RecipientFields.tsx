import type { ComponentProps } from "react";
import { useValue } from "../../../common/value";
import { Field } from "../../components/Field";
import { useStorefront } from "../../context";
import { useI18n } from "../../i18n";
import type { CheckoutReply, RecipientField } from "../../server/replies";
import { detailOf, isMasked, RECIPIENT_FIELDS, refusedField } from "./recipient";

const INPUTS: Record<RecipientField, ComponentProps<"input">> = {
  name: { autoComplete: "name", maxLength: 200 },
  email: { autoComplete: "email", maxLength: 254, inputMode: "email" },
  phone: { autoComplete: "tel", maxLength: 40, type: "tel" },
  address: { autoComplete: "street-address", maxLength: 300 },
  city: { autoComplete: "address-level2", maxLength: 100 },
  region: { autoComplete: "address-level1", maxLength: 100 },
  postalCode: { autoComplete: "postal-code", maxLength: 20 },
  country: { autoComplete: "country-name", maxLength: 100 },
};

interface Props {
  reply: CheckoutReply;
  /** Before the first try, what is missing is not a mistake. */
  wasSent: boolean;
}

export function RecipientFields({ reply: { recipient, missing, note }, wasSent }: Props) {
  const { t } = useI18n();
  const { typed, failure } = useValue(useStorefront().checkout.state);
  const refused = failure?.refusal && refusedField(failure.refusal);

  const fields = RECIPIENT_FIELDS.map((field) => {
    const value = (recipient ? detailOf(field, recipient, typed) : typed[field]) ?? "";
    const need = missing.includes(field)
      ? field === "email"
        ? t.contactRequired
        : t.required
      : undefined;
    const isGiven = field === "name" && !need;
    return (
      <Field
        key={field}
        name={field}
        label={t.fields[field]}
        // A masked value is only a hint: left empty, the field keeps what the server has.
        defaultValue={isMasked(value) ? "" : value}
        placeholder={isMasked(value) ? value : isGiven ? t.alreadyGiven : undefined}
        aria-required={need !== undefined}
        problem={refused === field ? t.invalid : wasSent && !failure ? need : undefined}
        {...INPUTS[field]}
      />
    );
  });
  return (
    <div className="fields">
      {fields}
      <Field
        name="note"
        label={t.note}
        maxLength={1000}
        defaultValue={note ?? ""}
        problem={refused === "note" ? t.invalid : undefined}
      />
    </div>
  );
}
