import { useValue } from "../../../common/value";
import { FailureNotice } from "../../components/Failures";
import { Heading } from "../../components/Heading";
import { Notice, Notices } from "../../components/Notice";
import { useStorefront, useStoreName } from "../../context";
import { useI18n } from "../../i18n";
import type { CheckoutReply } from "../../server/replies";
import { CostBreakdown } from "./CostBreakdown";
import { RecipientSummary } from "./RecipientSummary";

export function Quote({ reply, quoteId }: { reply: CheckoutReply; quoteId: string }) {
  const { t } = useI18n();
  const { checkout } = useStorefront();
  const storeName = useStoreName();
  const { fromProfile, duplicateOf } = reply;
  // The server's notices about these two address the model, so the app has its own.
  const reworded = [...fromProfile, ...duplicateOf];
  const notices = reply.notices.filter(
    (notice) => !reworded.some((word) => notice.includes(word)) && !reply.changes.includes(notice),
  );
  return (
    <>
      <Heading>{t.quote}</Heading>
      {reply.status === "changed" && (
        <Notices tone="warning" sentences={[t.changed, ...reply.changes]} />
      )}
      {duplicateOf.length > 0 && (
        <Notice tone="warning">{t.duplicate(duplicateOf.join(", "))}</Notice>
      )}
      <Notices sentences={fromProfile.length > 0 ? [t.fromProfile, ...notices] : notices} />
      <div className="columns">
        <div className="stack">
          {reply.stores.map((cost) => (
            <section key={cost.store} className="panel" aria-label={storeName(cost.store)}>
              <h2>{storeName(cost.store)}</h2>
              <CostBreakdown cost={cost} />
            </section>
          ))}
        </div>
        <div className="panel summary">
          <RecipientSummary reply={reply} />
          <button className="link" onClick={() => checkout.setEditing(true)}>
            {t.edit}
          </button>
          <Confirmation reply={reply} quoteId={quoteId} />
        </div>
      </div>
    </>
  );
}

function Confirmation({ reply, quoteId }: { reply: CheckoutReply; quoteId: string }) {
  const { t, money } = useI18n();
  const { checkout } = useStorefront();
  const { isBusy, failure } = useValue(checkout.state);
  return (
    <>
      <dl className="pairs sums">
        <div>
          <dt>{t.total}</dt>
          <dd>
            {reply.stores.map(({ store, total, currency }, index) => (
              <p key={store} className="amount">
                {index > 0 && "+ "}
                {money(total, currency)}
              </p>
            ))}
          </dd>
        </div>
      </dl>
      <FailureNotice failure={failure}>
        {failure?.code === "unreachable" && t.confirmAgain}
        {failure?.code === "not_found" && (
          <button className="link" onClick={() => checkout.quote()}>
            {t.newQuote}
          </button>
        )}
      </FailureNotice>
      <button
        className="button primary"
        aria-disabled={isBusy}
        onClick={() => checkout.confirm(quoteId)}
      >
        {isBusy ? t.confirming : t.confirm}
      </button>
      <p className="muted">{t.notCharged}</p>
    </>
  );
}
