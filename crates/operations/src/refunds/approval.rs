//! A person's say on an escalation. No tool may lead here.

use shopwright_domain::{Escalation, EscalationStatus, Money, OrderRecord, Refund};
use shopwright_storage::Transaction;

use super::{Refunds, ledger::Ledger};
use crate::{Code, OpsError, error::quoted};

impl Refunds {
    /// Refunds what the escalation `id` asks for, unless that is more than is left of the payment.
    /// A repeat takes up the same refund again.
    pub async fn approve(&self, id: &str, actor: &str) -> Result<Refund, OpsError> {
        let escalation = self.escalation(id).await?;
        let order = self.fresh_order(&escalation.order_id, Some(escalation.store.as_str())).await?;
        let mut transaction = self.storage.begin().await?;
        let approving = async {
            let (ledger, escalation) = self.locked(&mut transaction, order, escalation).await?;
            if let Some(refund) =
                ledger.standing().find(|it| it.escalation.as_ref() == Some(&escalation.id))
            {
                return Ok(refund.clone());
            }
            ensure_open(&escalation)?;
            let (amount, nothing) = (escalation.amount, Money::zero(escalation.amount.currency()));
            let captured = ledger.order.payment.captured.unwrap_or(nothing);
            if !captured.minus(ledger.refunded).is_ok_and(|left| left >= amount) {
                return Err(Code::RefundRefused.because(format!(
                    "{amount} is more than is left: {captured} is known to be captured, and {} is refunded. \
                     Nothing was refunded.",
                    ledger.refunded
                )));
            }
            if let Some(since) = ledger
                .refunded_by_store()?
                .minus(escalation.refunded_by_store)
                .ok()
                .and_then(Money::non_zero)
            {
                return Err(Code::RefundRefused.because(format!(
  "The store has refunded {since} since this was asked for, so nothing was refunded. Reject it; or, if \
                     it is still due, ask for the refund again and then approve it."
 )));
            }
            let reason = escalation.reason.clone();
            let closed = Some((escalation, EscalationStatus::Approved));
            ledger.add_refund(self, &mut transaction, amount, [&reason, actor], closed).await
        };
        let refund = approving.await;
        self.pay(transaction.finish(refund).await?).await
    }

    /// Closes the escalation `id`. The same wish is then answered with the rejection.
    pub async fn reject(&self, id: &str, actor: &str) -> Result<Escalation, OpsError> {
        let escalation = self.escalation(id).await?;
        let order = self
            .desk
            .find(&escalation.order_id, Some(escalation.store.as_str()))
            .await?
            .value
            .record;
        let mut transaction = self.storage.begin().await?;
        let rejecting = async {
            let (ledger, escalation) = self.locked(&mut transaction, order, escalation).await?;
            ensure_open(&escalation)?;
            let decided = Some((actor.into(), ledger.now));
            let rejected = Escalation { status: EscalationStatus::Rejected, decided, ..escalation };
            ledger.put_escalation(&mut transaction, &rejected, actor).await.map(|()| rejected)
        };
        let rejected = rejecting.await;
        transaction.finish(rejected).await
    }

    async fn escalation(&self, typed: &str) -> Result<Escalation, OpsError> {
        let id = format!("ESC-{}", typed.trim().to_lowercase().trim_start_matches("esc-"));
        let found = self.storage.connect().await?.escalation(&id).await?;
        found.ok_or_else(|| {
            Code::NotFound.because(format!("There is no escalation {}.", quoted(typed)))
        })
    }

    /// The order's ledger and the escalation as they stand once nobody else can change them.
    async fn locked(
        &self,
        transaction: &mut Transaction,
        order: OrderRecord,
        escalation: Escalation,
    ) -> Result<(Ledger, Escalation), OpsError> {
        transaction.lock_stock().await?;
        let ledger = Ledger::read(transaction, self.desk.store(&escalation.store)?, order).await?;
        let escalation = transaction.escalation(&escalation.id).await?.unwrap_or(escalation);
        Ok((ledger, escalation))
    }
}

fn ensure_open(escalation: &Escalation) -> Result<(), OpsError> {
    match escalation.status {
        EscalationStatus::PendingApproval => Ok(()),
        status => {
            Err(Code::RefundRefused.because(format!("{} is {status} already.", escalation.id)))
        }
    }
}
