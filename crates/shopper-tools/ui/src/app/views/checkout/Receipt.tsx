import { isWebUrl } from "../../../common/urls";
import { KeepShopping } from "../../components/Back";
import { ExternalLink } from "../../components/ExternalLink";
import { Notice } from "../../components/Notice";
import { Splash } from "../../components/Splash";
import { useStoreName } from "../../context";
import { useI18n } from "../../i18n";
import type { CheckoutReply, Order } from "../../server/replies";
import { CostBreakdown } from "./CostBreakdown";
import { RecipientSummary } from "./RecipientSummary";

const TONES = {
  exported: "success",
  pending: "plain",
  kept: "plain",
  stuck: "warning",
  cancelled: "warning",
} as const;

export function Receipt({ reply }: { reply: CheckoutReply }) {
  const { t } = useI18n();
  return (
    <>
      <Splash icon="check" title={t.thanks} />
      <div className="columns">
        <div className="stack">
          {reply.orders.map((order) => (
            <PlacedOrder key={order.orderId} order={order} />
          ))}
        </div>
        <div className="panel summary">
          <RecipientSummary reply={reply} />
          <KeepShopping />
        </div>
      </div>
    </>
  );
}

function PlacedOrder({ order }: { order: Order }) {
  const { t, money } = useI18n();
  const storeName = useStoreName();
  const { storeOrderId, tracking } = order;
  // To a shopper, an export that got no answer is still on its way.
  const exportState = order.exportState === "unknown" ? "pending" : order.exportState;
  return (
    <section className="panel" aria-label={t.order(order.orderId)}>
      <div className="row spread">
        <div>
          <h2>{t.order(order.orderId)}</h2>
          <p className="muted">{storeName(order.store)}</p>
        </div>
        <span className="status" data-status={order.status}>
          {t.statuses[order.status]}
        </span>
      </div>
      <Notice tone={TONES[exportState]}>{t.exports[exportState]}</Notice>
      <CostBreakdown cost={order} />
      {storeOrderId && (
        <p className="muted">
          {t.storeOrder}: {storeOrderId}
        </p>
      )}
      {tracking && !isWebUrl(tracking) && (
        <p className="muted">
          {t.tracking}: {order.tracking}
        </p>
      )}
      <ExternalLink url={tracking}>{t.tracking}</ExternalLink>
      {order.status !== "cancelled" && (
        <ExternalLink url={order.paymentUrl} className="button primary">
          {t.pay(money(order.total, order.currency))}
        </ExternalLink>
      )}
    </section>
  );
}
