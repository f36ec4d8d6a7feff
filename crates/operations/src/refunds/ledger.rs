//! One order's refunds and escalations, and the writes to them with their audit entries.

use jiff::Timestamp;
use serde_json::{Value, json};
use shopwright_domain::{Escalation, EscalationStatus, Money, OrderRecord, Refund, RefundState};
use shopwright_storage::{AuditEntry, Connection, Transaction};

use super::{Refunds, facts::customer_key, payout::job_for, refunded};
use crate::{OpsError, StaffStore};

pub(super) struct Ledger {
    pub(super) order: OrderRecord,
    pub(super) refunds: Vec<Refund>,
    pub(super) escalations: Vec<Escalation>,
    pub(super) refunded: Money,
    pub(super) now: Timestamp,
}

/// A refund that is to be recorded.
pub(super) struct NewRefund<'a> {
    pub(super) amount: Money,
    pub(super) reason: String,
    pub(super) actor: &'a str,
    pub(super) request_key: Option<String>,
    /// The escalation that it closes, and as what.
    pub(super) escalation: Option<(Escalation, EscalationStatus)>,
}

pub(super) fn new_id(prefix: &str) -> String {
    format!("{prefix}-{:012x}", rand::random::<u64>() >> 16)
}

impl Ledger {
    /// An order that only the database knows is read again, since an import may have changed it.
    pub(super) async fn read(
        connection: &mut Connection,
        store: &StaffStore,
        mut order: OrderRecord,
        now: Timestamp,
    ) -> Result<Self, OpsError> {
        let id = order.id();
        if store.lookups.is_none() {
            let mut stored =
                connection.orders_numbered(&id).await?.into_iter().map(|known| known.record);
            order = stored.find(|it| it.store == order.store && it.id() == id).unwrap_or(order);
        }
        let refunds = connection.refunds_of(&order.store, &id).await?;
        let escalations = connection.escalations_of(&order.store, &id).await?;
        Ok(Self { refunded: refunded(&order, &refunds)?, order, refunds, escalations, now })
    }

    /// Those whose money has moved, or may.
    pub(super) fn standing(&self) -> impl Iterator<Item = &Refund> {
        self.refunds.iter().filter(|refund| refund.state != RefundState::Failed)
    }

    /// What the store has refunded by itself.
    pub(super) fn refunded_by_store(&self) -> Result<Money, OpsError> {
        let ours =
            Money::sum(self.standing().map(|refund| refund.amount), self.refunded.currency())?;
        Ok(self.refunded.minus(ours)?)
    }

    fn snapshot(&self, refunded: Money, escalation: Option<EscalationStatus>) -> Value {
        let mut snapshot = AuditEntry::snapshot(&self.order);
        snapshot["refunded"] = json!(refunded.to_f64());
        snapshot["escalation"] = json!(escalation);
        snapshot
    }

    /// Records the intent to refund, with the job that takes it to the store.
    pub(super) async fn add_refund(
        &self,
        refunds: &Refunds,
        transaction: &mut Transaction,
        NewRefund { amount, reason, actor, request_key, escalation }: NewRefund<'_>,
    ) -> Result<Refund, OpsError> {
        let approved =
            escalation.as_ref().filter(|(_, status)| *status == EscalationStatus::Approved);
        let state = match refunds.sinks.get(&self.order.store).map(|sink| sink.moves_money()) {
            Some(true) if self.order.in_store.is_some() => RefundState::Paying,
            Some(false) => RefundState::Announcing,
            _ => RefundState::Owed,
        };
        let refund = Refund {
            id: new_id("REF"),
            store: self.order.store.clone(),
            order_id: self.order.id(),
            in_store: self.order.in_store.clone(),
            amount,
            reported_before: self.order.payment.refunded(amount.currency())?,
            reason: reason.clone(),
            actor: actor.into(),
            made_at: self.now,
            escalation: approved.map(|(escalation, _)| escalation.id.clone()),
            request_key,
            state,
            failure: None,
        };
        transaction.save_refund(&refund, customer_key(&self.order)).await?;
        if state.is_under_way() {
            transaction.schedule(&job_for(&refund), self.now).await?;
        }
        let mut after = self
            .snapshot(self.refunded.plus(amount)?, escalation.as_ref().map(|(_, status)| *status));
        after["refundId"] = json!(refund.id);
        let entry = AuditEntry {
            reason: Some(reason),
            before: Some(
                self.snapshot(self.refunded, escalation.as_ref().map(|(it, _)| it.status)),
            ),
            after: Some(after),
            outcome: if approved.is_some() { "approved" } else { "automatic" }.into(),
            ..AuditEntry::new(&self.order, "refund", actor, self.now)
        };
        transaction.audit(&[entry]).await?;
        if let Some((escalation, status)) = escalation {
            transaction
                .save_escalation(&Escalation {
                    status,
                    decided: Some((actor.into(), self.now)),
                    ..escalation
                })
                .await?;
        }
        tracing::info!("{}: {} refunds {amount} of {}", refund.store, refund.id, refund.order_id);
        Ok(refund)
    }

    /// Saves `escalation`, which `actor` has made or changed.
    pub(super) async fn put_escalation(
        &self,
        transaction: &mut Transaction,
        escalation: &Escalation,
        actor: &str,
    ) -> Result<(), OpsError> {
        let earlier = self.escalations.iter().find(|it| it.id == escalation.id).map(|it| it.status);
        let mut after = self.snapshot(self.refunded, Some(escalation.status));
        after["escalationId"] = json!(escalation.id);
        after["failedRules"] =
            escalation.failed.iter().map(|failed| <&str>::from(failed.rule)).collect();
        let entry = AuditEntry {
            reason: Some(escalation.reason.clone()),
            before: Some(self.snapshot(self.refunded, earlier)),
            after: Some(after),
            outcome: escalation.status.to_string(),
            ..AuditEntry::new(&self.order, "escalation", actor, self.now)
        };
        transaction.save_escalation(escalation).await?;
        Ok(transaction.audit(&[entry]).await?)
    }
}
