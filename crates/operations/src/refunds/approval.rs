//! A person's say on an escalation. No tool may lead here.

use shopwright_domain::{Escalation, EscalationStatus, Money, OrderRecord, Refund};
use shopwright_storage::Transaction;

use super::{
    Refunds,
    ledger::{Ledger, NewRefund},
};
use crate::{Code, OpsError, error::quoted};

impl Refunds {
    /// Refunds what the escalation `id` asks for, unless that is more than is left of the payment.
    /// A repeat takes up the same refund again.
    pub async fn approve(&self, id: &str, actor: &str) -> Result<Refund, OpsError> {
        let escalation = self.escalation(id).await?;
        let order = self.fresh_order(&escalation.order_id, Some(escalation.store.as_str())).await?;
        let approving = self.storage.transaction(async |transaction| {
            let (ledger, escalation) = self.locked(transaction, order, escalation).await?;
            if let Some(refund) =
                ledger.standing().find(|it| it.escalation.as_ref() == Some(&escalation.id))
            {
                return Ok(refund.clone());
            }
            ensure_open(&escalation)?;
            let amount = escalation.amount;
            let captured = ledger.order.payment.captured.unwrap_or(Money::zero(amount.currency()));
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
            let refund = NewRefund {
                amount,
                reason: escalation.reason.clone(),
                actor,
                request_key: escalation.request_key.clone(),
                escalation: Some((escalation, EscalationStatus::Approved)),
            };
            ledger.add_refund(self, transaction, refund).await
        });
        self.pay(approving.await?).await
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
        let rejecting = self.storage.transaction(async |transaction| {
            let (ledger, escalation) = self.locked(transaction, order, escalation).await?;
            ensure_open(&escalation)?;
            let decided = Some((actor.into(), ledger.now));
            let rejected = Escalation { status: EscalationStatus::Rejected, decided, ..escalation };
            ledger.put_escalation(transaction, &rejected, actor).await.map(|()| rejected)
        });
        rejecting.await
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
        transaction.lock_orders_and_stock().await?;
        let ledger = Ledger::read(
            transaction,
            self.desk.store(&escalation.store)?,
            order,
            self.storage.now(),
        )
        .await?;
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
