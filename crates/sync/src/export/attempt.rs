//! One attempt at handing an order to its store.

use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use shopwright_domain::{
    ExportState, OrderStatus, StoreOrder,
    ports::{Checkpoint, Export, ExportError, Journal},
};
use shopwright_storage::{ExportJob, StorageError};
use tokio::sync::Mutex;

use super::work::{ACTOR, Work};
use crate::after;

const LONGEST_RETRY: Duration = Duration::from_mins(10);

struct Notes<'a> {
    work: &'a Work<'a>,
    job: Mutex<ExportJob>,
}

#[async_trait]
impl Journal for Notes<'_> {
    async fn begin(&self, step: &str) -> Result<(), ExportError> {
        let mut job = self.job.lock().await;
        let mut noted = ExportJob { state: ExportState::Unknown, ..job.clone() };
        noted.progress.checkpoint = Some(Checkpoint { step: step.into(), at: Timestamp::now() });
        let saving =
            async { self.work.storage.connect().await?.save_export(&noted, self.work.lease).await };
        if !saving.await.map_err(|error| ExportError::Later(error.to_string()))? {
            return Err(ExportError::Later("another process has taken the export over".into()));
        }
        *job = noted;
        Ok(())
    }
}

impl Work<'_> {
    /// Returns the job as it then stands.
    pub(super) async fn attempt(&self) -> Result<ExportJob, StorageError> {
        let (mut job, mut in_store) = (self.job.clone(), None);
        let placed = self.storage.connect().await?.order(job.order).await?;
        let is_cancelled = placed.is_some_and(|it| it.record.status == OrderStatus::Cancelled);
        match (&self.store.sink, &job.progress.checkpoint) {
            (_, None) if is_cancelled => (job.state, job.due_at) = (ExportState::Cancelled, None),
            (None, None) => (job.state, job.due_at) = (ExportState::Kept, None),
            (Some(sink), checkpoint) if !is_cancelled => {
                let notes = Notes { work: self, job: Mutex::new(job.clone()) };
                let export = Export {
                    order: &self.order,
                    key: &self.job.progress.key,
                    checkpoint: checkpoint.clone(),
                    journal: &notes,
                    settling_time: self.plan.settling_time,
                };
                let outcome = sink.send(export).await;
                job = notes.job.into_inner();
                in_store = self.judge(&mut job, outcome);
            }
            _ => {
                let cause = "sending had begun when the order was cancelled, or when the store's \
                             settings changed; see whether the store has it";
                self.judge(&mut job, Err(ExportError::Stuck(cause.into())));
            }
        }
        self.conclude(&job, ACTOR, |record| record.in_store = in_store.or(record.in_store.take()))
            .await?;
        Ok(job)
    }

    /// Moves `job` on by `outcome`, and returns what the store calls the order.
    fn judge(
        &self,
        job: &mut ExportJob,
        outcome: Result<Option<StoreOrder>, ExportError>,
    ) -> Option<StoreOrder> {
        let (store, order, now) = (&self.store.store.id, job.order, Timestamp::now());
        let error = match outcome {
            Ok(in_store) => {
                tracing::info!("{store}: exported {order}");
                (job.state, job.due_at) = (ExportState::Exported, Some(now));
                (job.progress.exported_at, job.progress.failure) = (Some(now), None);
                return in_store;
            }
            Err(error) => error,
        };
        let progress = &mut job.progress;
        let deadline = after(*progress.failing_since.get_or_insert(now), self.plan.give_up_after);
        job.due_at = match error {
            ExportError::Unsettled(until) => Some(until),
            ExportError::Later(_) if now < deadline => {
                let wait = self.plan.first_retry.saturating_mul(1 << progress.attempts.min(20));
                // The jitter keeps a backlog from reaching a store all at once.
                Some(after(now, wait.min(LONGEST_RETRY).mul_f64(rand::random_range(0.75..=1.0))))
            }
            _ => None,
        };
        progress.attempts = progress.attempts.saturating_add(1);
        progress.failure = Some(error.to_string());
        if job.due_at.is_some() {
            tracing::warn!("{store}: {order} is not exported yet: {error}");
        } else {
            job.state = ExportState::Stuck;
            tracing::error!("{store}: {order} is stuck and needs a person (see `status`): {error}");
        }
        None
    }
}
