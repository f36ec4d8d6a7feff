//! Takes a recorded refund to its store, until the store has answered for good.

use std::{collections::HashMap, time::Duration};

use jiff::Timestamp;
use serde_json::json;
use shopwright_domain::{Refund, RefundState, ports::ExportError};
use shopwright_storage::{AuditEntry, Lock};
use tokio::time::Instant;

use super::Refunds;
use crate::{Code, OpsError};

const LOCK_POLL: Duration = Duration::from_millis(200);
const LOCK_PATIENCE: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_mins(10);
const REFUNDS_PER_ROUND: u32 = 100;

impl Refunds {
    /// Takes up the refunds that a lost reply or a killed process left open, and never returns.
    pub async fn keep_paying(self) {
        let mut waits: HashMap<String, (Instant, Duration)> = HashMap::new();
        loop {
            let mut open = Vec::new();
            for store in self.sinks.keys() {
                for state in [RefundState::Paying, RefundState::Announcing] {
                    let reading = async {
                        self.storage
                            .connect()
                            .await?
                            .refunds_in(store, state, REFUNDS_PER_ROUND)
                            .await
                    };
                    open.extend(reading.await.unwrap_or_default());
                }
            }
            waits.retain(|id, _| open.iter().any(|refund| refund.id == *id));
            for refund in open {
                let (due, wait) = waits.entry(refund.id.clone()).or_insert((Instant::now(), POLL));
                if *due <= Instant::now() {
                    // `pay` has logged and recorded why, if it fails.
                    let _ = self.pay(refund).await;
                    (*due, *wait) = (Instant::now() + *wait, LONGEST_RETRY.min(*wait * 2));
                }
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// The refund as it then stands. It is an error if its money should have moved and has not.
    pub(super) async fn pay(&self, refund: Refund) -> Result<Refund, OpsError> {
        let refund = self.attempt(refund).await?;
        let (id, cause) =
            (&refund.id, refund.failure.as_deref().unwrap_or("it is still being asked"));
        match refund.state {
            RefundState::Paying => Err(Code::RefundUnconfirmed.because(format!(
                "{id} is recorded, but the store has not confirmed it: {cause}. It is tried again by itself and \
                 paid at most once; check get_refund_status later, and do not ask for another amount."
            ))),
            RefundState::Failed => Err(Code::RefundRefused.because(format!("{id} was refused, and no money moved: {cause}."))),
            _ => Ok(refund),
        }
    }

    async fn attempt(&self, mut refund: Refund) -> Result<Refund, OpsError> {
        let Some(sink) = self.sinks.get(&refund.store).filter(|_| refund.state.is_under_way())
        else {
            return Ok(refund);
        };
        let turn = self.take_turn(&refund).await?;
        let mut stored = self
            .storage
            .connect()
            .await?
            .refunds_of(&refund.store, &refund.order_id)
            .await?
            .into_iter();
        refund = stored.find(|stored| stored.id == refund.id).unwrap_or(refund);
        if turn.is_none() || !refund.state.is_under_way() {
            return Ok(refund);
        }
        let (before, outcome) = (refund.state, sink.settle(&refund).await);
        refund.state = match (before, &outcome) {
            (RefundState::Paying, Ok(())) => RefundState::Paid,
            (RefundState::Paying, Err(ExportError::Stuck(_))) => RefundState::Failed,
            (_, Ok(()) | Err(ExportError::Stuck(_))) => RefundState::Owed,
            (_, Err(_)) => before,
        };
        refund.failure = outcome.err().map(|error| error.to_string());
        refund.failure.iter().for_each(|cause| {
            tracing::warn!("{}: {} is {}: {cause}", refund.store, refund.id, refund.state)
        });
        let mut transaction = self.storage.begin().await?;
        let saving = async {
            transaction.save_refund(&refund, None).await?;
            if before == RefundState::Paying && refund.state != before {
                transaction.audit(&[payout_entry(&refund)]).await?;
            }
            Ok::<_, OpsError>(())
        };
        let saved = saving.await;
        transaction.finish(saved).await.map(|()| refund)
    }

    /// Medusa miscounts refunds of one order that reach it at once.
    async fn take_turn(&self, refund: &Refund) -> Result<Option<Lock>, OpsError> {
        let (name, deadline) = (format!("refund/{}", refund.store), Instant::now() + LOCK_PATIENCE);
        loop {
            let lock = self.storage.try_lock(&name).await?;
            if lock.is_some() || Instant::now() >= deadline {
                return Ok(lock);
            }
            tokio::time::sleep(LOCK_POLL).await;
        }
    }
}

fn payout_entry(refund: &Refund) -> AuditEntry {
    let snapshot = |state: RefundState| Some(json!({ "refundId": refund.id, "state": state }));
    AuditEntry {
        store: refund.store.clone(),
        order_id: refund.order_id.clone(),
        made_at: Timestamp::now(),
        action: "payout".into(),
        actor: "store".into(),
        reason: refund.failure.clone(),
        before: snapshot(RefundState::Paying),
        after: snapshot(refund.state),
        outcome: refund.state.to_string(),
    }
}
