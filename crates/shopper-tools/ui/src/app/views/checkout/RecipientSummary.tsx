import { useValue } from "../../../common/value";
import { useStorefront } from "../../context";
import { useI18n } from "../../i18n";
import type { CheckoutReply, RecipientField } from "../../server/replies";
import { detailOf } from "./recipient";

const ROWS: RecipientField[][] = [
  ["name"],
  ["address"],
  ["city", "region", "postalCode", "country"],
  ["email"],
  ["phone"],
];

export function RecipientSummary({ reply: { recipient, gift, note } }: { reply: CheckoutReply }) {
  const { t } = useI18n();
  const { typed } = useValue(useStorefront().checkout.state);
  if (!recipient) return null;
  const joined = (fields: RecipientField[]) =>
    fields.flatMap((field) => detailOf(field, recipient, typed) ?? []).join(", ");
  return (
    <>
      <h2>{t.recipient}</h2>
      <div>
        {ROWS.map((fields) => (
          <p key={fields[0]}>{joined(fields)}</p>
        ))}
        {gift && <p className="muted">{t.gift}</p>}
        {note && (
          <p className="muted">
            {t.note}: {note}
          </p>
        )}
      </div>
    </>
  );
}
