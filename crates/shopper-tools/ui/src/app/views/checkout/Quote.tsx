import { useValue } from "../../../common/value";
import { FailureNotice } from "../../components/Failures";
import { Heading } from "../../components/Heading";
import { Notices } from "../../components/Notice";
import { useStorefront, useStoreName } from "../../context";
import { useI18n } from "../../i18n";
import type { CheckoutReply, Fact } from "../../server/replies";
import { CostBreakdown } from "./CostBreakdown";
import { RecipientSummary } from "./RecipientSummary";

export function Quote({ reply, quoteId }: { reply: CheckoutReply; quoteId: string }) {
  const { t } = useI18n();
  const { checkout } = useStorefront();
  const storeName = useStoreName();
  return (
    <>
      <Heading>{t.quote}</Heading>
      <Remarks isChanged={reply.status === "changed"} />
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

function Remarks({ isChanged }: { isChanged: boolean }) {
  const { t } = useI18n();
  const { notices, changes } = useValue(useStorefront().checkout.state);
  const changed = textsOf(changes);
  const duplicates = notices.filter(({ kind }) => kind === "duplicate_order");
  // A change may be among the notices too, and is said once.
  const others = notices.filter(
    (fact) => !duplicates.includes(fact) && !changed.includes(fact.text),
  );
  return (
    <>
      {isChanged && <Notices tone="warning" sentences={[t.changed, ...changed]} />}
      <Notices tone="warning" sentences={textsOf(duplicates)} />
      <Notices sentences={textsOf(others)} />
    </>
  );
}

function textsOf(facts: Fact[]): string[] {
  return facts.map(({ text }) => text);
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
