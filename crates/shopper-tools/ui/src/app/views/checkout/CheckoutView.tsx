import type { MouseEvent } from "react";
import { useValue } from "../../../common/value";
import { Back } from "../../components/Back";
import { FailureState, Retry } from "../../components/Failures";
import { Loading } from "../../components/Loading";
import { Splash } from "../../components/Splash";
import { useStorefront } from "../../context";
import { useI18n } from "../../i18n";
import { DetailsForm } from "./DetailsForm";
import { Quote } from "./Quote";
import { Receipt } from "./Receipt";

export function CheckoutView() {
  const { t } = useI18n();
  const storefront = useStorefront();
  const { reply, tool } = useValue(storefront.checkout.state);
  const back =
    tool === "order_create" ? (
      <Back label={t.keepShopping} onClick={() => storefront.showList()} />
    ) : (
      <Back label={t.backToCart} onClick={() => storefront.showCart()} />
    );
  return (
    <div className="stack" onClickCapture={ignoreRepeatedClick}>
      {reply?.status !== "placed" && back}
      <Step />
    </div>
  );
}

/**
 * A step can replace another within a double click, whose second half would then confirm a quote that
 * nobody has read, or dismiss the receipt.
 */
function ignoreRepeatedClick(event: MouseEvent): void {
  if (event.detail <= 1) return;
  event.preventDefault();
  event.stopPropagation();
}

function Step() {
  const { t } = useI18n();
  const { checkout } = useStorefront();
  const { reply, changes, isEditing, failure } = useValue(checkout.state);
  if (!reply) {
    if (!failure) return <Loading />;
    return (
      <FailureState failure={failure}>
        <Retry onClick={() => checkout.quote()} />
      </FailureState>
    );
  }
  if (reply.status === "placed") return <Receipt reply={reply} />;
  if (isEditing || reply.status === "needs_details") return <DetailsForm reply={reply} />;
  // A new quote is a new view, so the focus leaves the confirm button.
  if (reply.quoteId) return <Quote key={reply.quoteId} reply={reply} quoteId={reply.quoteId} />;
  return (
    <Splash icon="alert" title={t.notOrdered}>
      {changes.map(({ text }, index) => (
        <p key={index}>{text}</p>
      ))}
    </Splash>
  );
}
