//! Takes a recorded refund to its store, until the store has answered for good.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use jiff::Timestamp;
use serde_json::json;
use shopwright_domain::{
    JobKind, Refund, RefundState,
    ports::{ExportError, RefundSink},
};
use shopwright_jobs::{Attempt, Next, Worker};
use shopwright_storage::{AuditEntry, Connection, JobKey, StorageError};

use super::Refunds;
use crate::{Code, OpsError};

/// How long a caller waits for an attempt that another process is making.
const PATIENCE: Duration = Duration::from_secs(30);

/// One job pays all of an order's refunds in turn, since Medusa miscounts those that come at once.
pub(super) fn job_for(refund: &Refund) -> JobKey {
    JobKey { store: refund.store.clone(), kind: JobKind::Payout, subject: refund.order_id.clone() }
}

impl Refunds {
    /// Takes up the refunds that a lost reply or a killed process left open, for as long as it runs.
    pub async fn keep_paying(self) {
        self.runner.keep_running().await;
    }

    /// The refund as it then stands. It is an error if its money should have moved and has not.
    pub(super) async fn pay(&self, mut refund: Refund) -> Result<Refund, OpsError> {
        if refund.state.is_under_way() {
            self.runner.run_now(job_for(&refund), PATIENCE).await?;
            let stored =
                self.storage.connect().await?.refunds_of(&refund.store, &refund.order_id).await?;
            refund = stored.into_iter().find(|stored| stored.id == refund.id).unwrap_or(refund);
        }
        let id = &refund.id;
        let cause = refund.failure.as_deref().unwrap_or("it is still being asked");
        match refund.state {
            RefundState::Paying => Err(Code::RefundUnconfirmed.because(format!(
                "{id} is recorded, but the store has not confirmed it: {cause}. It is tried again by itself and \
                paid at most once; check get_refund_status later, and do not ask for another amount."
            ))),
            RefundState::Failed => Err(Code::RefundRefused.because(format!("{id} was refused, and no money moved: {cause}."))),
            _ => Ok(refund),
        }
    }
}

pub(super) struct PayoutWorker(pub(super) Arc<dyn RefundSink>);

#[async_trait]
impl Worker for PayoutWorker {
    async fn work(&self, attempt: &Attempt) -> Result<(), StorageError> {
        let storage = attempt.storage();
        let refunds = under_way(&mut storage.connect().await?, attempt.job()).await?;
        let mut delay = None;
        for refund in refunds {
            delay = self.try_once(attempt, refund).await?;
            if delay.is_some() {
                break;
            }
        }
        storage
            .transaction(async |transaction| {
                // Another refund of the order may have been recorded meanwhile.
                transaction.lock_orders_and_stock().await?;
                let next = match delay {
                    _ if under_way(transaction, attempt.job()).await?.is_empty() => Next::Done,
                    Some(error) => Next::Retry(error),
                    None => Next::At(storage.now()),
                };
                attempt.finish(transaction, next).await
            })
            .await
    }
}

impl PayoutWorker {
    /// Returns why `refund` is still under way, if it is.
    async fn try_once(
        &self,
        attempt: &Attempt,
        mut refund: Refund,
    ) -> Result<Option<ExportError>, StorageError> {
        let before = refund.state;
        let error = self.0.settle(&refund).await.err();
        refund.state = match (before, &error) {
            (RefundState::Paying, None) => RefundState::Paid,
            (RefundState::Paying, Some(ExportError::Stuck(_))) => RefundState::Failed,
            (_, None | Some(ExportError::Stuck(_))) => RefundState::Owed,
            (_, Some(_)) => before,
        };
        refund.failure = error.as_ref().map(ToString::to_string);
        if let Some(cause) = &refund.failure {
            tracing::warn!("{}: {} is {}: {cause}", refund.store, refund.id, refund.state);
        }
        let storage = attempt.storage();
        let saving = storage.transaction(async |transaction| {
            attempt.hold(transaction).await?;
            if before == RefundState::Paying && refund.state != before {
                transaction.audit(&[payout_entry(&refund, storage.now())]).await?;
            }
            transaction.save_refund(&refund, None).await
        });
        saving.await?;
        Ok(error.filter(|_| refund.state.is_under_way()))
    }
}

async fn under_way(connection: &mut Connection, job: &JobKey) -> Result<Vec<Refund>, StorageError> {
    let mut refunds = connection.refunds_of(&job.store, &job.subject).await?;
    refunds.retain(|refund| refund.state.is_under_way());
    Ok(refunds)
}

fn payout_entry(refund: &Refund, now: Timestamp) -> AuditEntry {
    let snapshot = |state: RefundState| Some(json!({ "refundId": refund.id, "state": state }));
    AuditEntry {
        store: refund.store.clone(),
        order_id: refund.order_id.clone(),
        made_at: now,
        action: "payout".into(),
        actor: "store".into(),
        reason: refund.failure.clone(),
        before: snapshot(RefundState::Paying),
        after: snapshot(refund.state),
        outcome: refund.state.to_string(),
    }
}
