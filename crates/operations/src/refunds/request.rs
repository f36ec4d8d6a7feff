//! A wish for a refund, put to the policy.

use shopwright_domain::{Escalation, EscalationStatus, FailedRule, Money, PaymentStatus};
use shopwright_storage::{Connection, Transaction};

use super::{
    Claim, RefundOutcome, RefundRequest, Refunds, Verdict,
    facts::Amounts,
    ledger::{Ledger, NewRefund, new_id},
};
use crate::{Answer, Code, OpsError, desk::unavailable};

const MAX_OPEN_ESCALATIONS: usize = 10;

impl Refunds {
    /// What [`Self::request`] would do. Nothing is written.
    pub async fn preview(&self, request: &RefundRequest<'_>) -> Result<(Claim, Verdict), OpsError> {
        let claim = self.claim(request).await?;
        let (_, verdict) = self
            .verdict(&mut self.storage.connect().await?, &claim, request.idempotency_key)
            .await?;
        Ok((claim, verdict))
    }

    /// Refunds or escalates. A repeat, of the same key or else the same amount, gets the first outcome.
    pub async fn request(
        &self,
        request: &RefundRequest<'_>,
    ) -> Result<(Claim, RefundOutcome), OpsError> {
        let claim = self.claim(request).await?;
        let deciding = self.storage.transaction(async |it| self.decide(it, &claim, request).await);
        let outcome = match deciding.await? {
            RefundOutcome::Automatic(refund) => RefundOutcome::Automatic(self.pay(refund).await?),
            RefundOutcome::Escalated(it, Some(refund)) => {
                RefundOutcome::Escalated(it, Some(self.pay(refund).await?))
            }
            other => other,
        };
        Ok((claim, outcome))
    }

    /// Money moves only on facts that are whole and fresh.
    pub(super) async fn fresh_order(
        &self,
        typed: &str,
        store: Option<&str>,
    ) -> Result<shopwright_domain::OrderRecord, OpsError> {
        let Answer { value, gaps } = self.desk.find(typed, store).await?;
        if gaps.is_empty() { Ok(value.record) } else { Err(unavailable(&gaps)) }
    }

    async fn claim(&self, request: &RefundRequest<'_>) -> Result<Claim, OpsError> {
        let order = self.fresh_order(request.order, request.store).await?;
        let major = request.amount.unwrap_or(order.total.major());
        let currency = order.total.currency();
        let amount = Money::exact(major, currency).and_then(Money::non_zero);
        let amount = amount.ok_or_else(|| {
            let decimals = currency.decimals();
            Code::InvalidArguments.because(format!(
                "The amount must be above zero, in {currency}, with at most {decimals} decimals. Nothing was refunded."
            ))
        })?;
        Ok(Claim { order, amount })
    }

    async fn verdict(
        &self,
        connection: &mut Connection,
        claim: &Claim,
        key: Option<&str>,
    ) -> Result<(Ledger, Verdict), OpsError> {
        let store = self.desk.store(&claim.order.store)?;
        let ledger =
            Ledger::read(connection, store, claim.order.clone(), self.storage.now()).await?;
        let verdict = match ledger.known_outcome(claim.amount, key)? {
            Some(outcome) => Verdict::Known(Box::new(outcome)),
            None => match store
                .judge(
                    connection,
                    &ledger.order,
                    Amounts { amount: claim.amount, refunded: ledger.refunded },
                    ledger.now,
                )
                .await?
            {
                failed if failed.is_empty() => Verdict::Automatic,
                failed => Verdict::Escalate(failed),
            },
        };
        Ok((ledger, verdict))
    }

    async fn decide(
        &self,
        transaction: &mut Transaction,
        claim: &Claim,
        request: &RefundRequest<'_>,
    ) -> Result<RefundOutcome, OpsError> {
        transaction.lock_orders_and_stock().await?;
        let key = request.idempotency_key;
        let (ledger, verdict) = self.verdict(transaction, claim, key).await?;
        let is_open = |it: &&Escalation| it.status == EscalationStatus::PendingApproval;
        let open = ledger
            .escalations
            .iter()
            .filter(is_open)
            .find(|it| it.amount == claim.amount && has_key(it.request_key.as_deref(), key))
            .cloned();
        let reason = ledger.order.customer.redact(request.reason);
        let refunded_by_store = ledger.refunded_by_store()?;
        let escalation = match (verdict, open) {
            (Verdict::Known(outcome), _) => return Ok(*outcome),
            (Verdict::Automatic, open) => {
                let refund = NewRefund {
                    amount: claim.amount,
                    reason,
                    actor: request.actor,
                    request_key: key.map(String::from),
                    escalation: open.map(|open| (open, EscalationStatus::Superseded)),
                };
                let refund = ledger.add_refund(self, transaction, refund).await?;
                return Ok(RefundOutcome::Automatic(refund));
            }
            (Verdict::Escalate(failed), Some(open))
                if rules(&failed).eq(rules(&open.failed))
                    && open.refunded_by_store == refunded_by_store =>
            {
                return Ok(RefundOutcome::Escalated(Escalation { failed, ..open }, None));
            }
            (Verdict::Escalate(failed), Some(open)) => {
                Escalation { failed, refunded_by_store, ..open }
            }
            (Verdict::Escalate(_), None)
                if ledger.escalations.iter().filter(is_open).count() >= MAX_OPEN_ESCALATIONS =>
            {
                let stop = "Do not try other amounts: a manager must decide first.";
                return Err(Code::LimitExceeded.because(format!(
                    "The order has {MAX_OPEN_ESCALATIONS} open escalations. {stop}"
                )));
            }
            (Verdict::Escalate(failed), None) => Escalation {
                id: new_id("ESC"),
                store: ledger.order.store.clone(),
                order_id: ledger.order.id(),
                amount: claim.amount,
                reason,
                actor: request.actor.into(),
                made_at: ledger.now,
                failed,
                refunded_by_store,
                request_key: key.map(String::from),
                status: EscalationStatus::PendingApproval,
                decided: None,
            },
        };
        ledger.put_escalation(transaction, &escalation, request.actor).await?;
        Ok(RefundOutcome::Escalated(escalation, None))
    }
}

fn rules(failed: &[FailedRule]) -> impl Iterator<Item = shopwright_domain::Rule> {
    failed.iter().map(|failed| failed.rule)
}

/// Whether what was asked for under `own` may be the wish with `key`.
fn has_key(own: Option<&str>, key: Option<&str>) -> bool {
    key.is_none() || own == key
}

impl Ledger {
    /// The outcome that needs no judging: that of a repeat, or of an order with nothing left.
    fn known_outcome(
        &self,
        amount: Money,
        key: Option<&str>,
    ) -> Result<Option<RefundOutcome>, OpsError> {
        let of_refunds = self.standing().map(|it| (&it.request_key, it.amount));
        let mut earlier =
            of_refunds.chain(self.escalations.iter().map(|it| (&it.request_key, it.amount)));
        if let Some((_, other)) =
            earlier.find(|(own, other)| key.is_some() && own.as_deref() == key && *other != amount)
        {
            return Err(Code::IdempotencyConflict.because(format!(
                "This idempotencyKey was used for {other} of this order, so nothing was done. Use a new key for a new refund."
            )));
        }

        let escalation = |id: &String| self.escalations.iter().find(|it| it.id == *id).cloned();
        if let Some(refund) = self
            .standing()
            .find(|it| it.amount == amount && has_key(it.request_key.as_deref(), key))
            .cloned()
        {
            return Ok(Some(match refund.escalation.as_ref().and_then(escalation) {
                Some(approved) => RefundOutcome::Escalated(approved, Some(refund)),
                None => RefundOutcome::Automatic(refund),
            }));
        }
        let payment = &self.order.payment;
        let paid = payment.captured.and_then(Money::non_zero).unwrap_or(self.order.total);
        if payment.status == Some(PaymentStatus::Refunded)
            || self.refunded.non_zero().is_some_and(|it| it >= paid)
        {
            return Ok(Some(RefundOutcome::AlreadyRefunded(self.refunded)));
        }
        let rejected = self
            .escalations
            .iter()
            .find(|it| it.amount == amount && it.status == EscalationStatus::Rejected);
        Ok(rejected.map(|rejected| RefundOutcome::Escalated(rejected.clone(), None)))
    }
}
