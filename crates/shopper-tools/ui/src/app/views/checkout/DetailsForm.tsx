import { useEffect, useRef, useState } from "react";
import { useValue } from "../../../common/value";
import { FailureNotice } from "../../components/Failures";
import { takeFocus } from "../../components/focus";
import { Heading } from "../../components/Heading";
import { SubmitButton, textOf } from "../../components/SubmitButton";
import { useStorefront } from "../../context";
import { useI18n } from "../../i18n";
import type { CheckoutReply } from "../../server/replies";
import { chosenMethods, Methods } from "./Methods";
import { RECIPIENT_FIELDS } from "./recipient";
import { RecipientFields } from "./RecipientFields";

export function DetailsForm({ reply }: { reply: CheckoutReply }) {
  const { t } = useI18n();
  const { checkout } = useStorefront();
  const { isBusy, isEditing, failure } = useValue(checkout.state);
  const stores = useStoresOf(reply);
  const [wasSent, setSent] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    takeFocus(form.current?.querySelector("[aria-invalid=true]") ?? null);
  }, [reply, failure]);

  const send = (data: FormData) => {
    setSent(true);
    checkout.quote({
      ...Object.fromEntries(RECIPIENT_FIELDS.map((field) => [field, textOf(data, field)])),
      deliveryMethods: chosenMethods(data, "delivery", stores),
      paymentMethods: chosenMethods(data, "payment", stores),
      // Without a quote it is not known what the model said, so an empty box unsays nothing.
      gift: data.has("gift") || (reply.gift === null ? undefined : false),
      note: textOf(data, "note"),
    });
  };
  return (
    <form ref={form} className="stack">
      <Heading>{t.details}</Heading>
      <div className="columns">
        <div className="panel">
          <h2>{t.recipient}</h2>
          <RecipientFields reply={reply} wasSent={wasSent && !isBusy} />
          <label className="row">
            <input type="checkbox" name="gift" defaultChecked={reply.gift ?? false} />
            {t.gift}
          </label>
        </div>
        <div className="stack">
          {stores.map((store) => (
            <Methods
              key={store.store}
              store={store}
              quoted={reply.stores.find((cost) => cost.store === store.store)}
            />
          ))}
          <FailureNotice failure={failure} />
          <SubmitButton className="button primary" aria-disabled={isBusy} onSend={send}>
            {isBusy ? t.loading : t.review}
          </SubmitButton>
          {isEditing && (
            <button type="button" className="button" onClick={() => checkout.setEditing(false)}>
              {t.cancel}
            </button>
          )}
        </div>
      </div>
    </form>
  );
}

/** The stores that the goods are from. For a direct order, only its quote tells. */
function useStoresOf(reply: CheckoutReply) {
  const { stores, cart, checkout } = useStorefront();
  const cartLines = useValue(cart.state).contents?.lines ?? [];
  const isOfCart = useValue(checkout.state).tool === "catalog_checkout_submit";
  const goods: { store: string }[] = isOfCart && !reply.quoteId ? cartLines : reply.stores;
  return useValue(stores).filter(({ store }) => goods.some((part) => part.store === store));
}
