//! What a person may decide about an export.

use std::time::Duration;

use jiff::Timestamp;
use shopwright_domain::{ExportState, OrderNumber, OrderStatus};
use shopwright_storage::{ExportJob, StorageError};

use super::{Exporter, work::Work};

/// How long a decision waits for an attempt that is under way, in tenths of a second.
const PATIENCE: u32 = 300;

/// What a person decides about an export.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    /// Try again now. What the store has is still looked at first.
    Retry,
    /// Cancel the order here, and free its stock. The store is not told.
    Cancel,
    /// The order was entered or mended in the store by hand.
    Done,
}

/// Why a decision changed nothing.
#[derive(Debug, thiserror::Error)]
pub enum DecisionError {
    /// It makes no sense for this order.
    #[error("{0} {1}")]
    Refused(OrderNumber, &'static str),
    /// The database failed.
    #[error(transparent)]
    Storage(#[from] StorageError),
}

impl Exporter {
    /// Carries out what `actor` has decided, and returns the job as it then stands.
    pub async fn decide(
        &self,
        order: OrderNumber,
        decision: Decision,
        actor: &str,
    ) -> Result<ExportJob, DecisionError> {
        let refused = |why| DecisionError::Refused(order, why);
        let placed = self.storage.connect().await?.order(order).await?;
        if !placed.is_some_and(|placed| self.stores.contains_key(&placed.order.purchase.store)) {
            return Err(refused("is not an order of the stores that are configured"));
        }
        let mut work = self.wait_for(order).await?;
        let mut job = work.holding_the_lease(work.apply(decision, actor)).await?;
        if job.state.is_under_way() {
            work = self.wait_for(order).await?;
            job = work.job.clone();
            // A running server may have got there first.
            let attempt =
                async { if job.state.is_under_way() { work.attempt().await } else { Ok(job) } };
            job = work.holding_the_lease(attempt).await?;
        }
        Ok(job)
    }

    async fn wait_for(&self, order: OrderNumber) -> Result<Work<'_>, DecisionError> {
        for _ in 0..PATIENCE {
            if let Some(work) = Work::take(self, order).await? {
                return Ok(work);
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Err(DecisionError::Refused(order, "is being sent right now; try again in a minute"))
    }
}

impl Work<'_> {
    async fn apply(&self, decision: Decision, actor: &str) -> Result<ExportJob, DecisionError> {
        let refused = |why| Err(DecisionError::Refused(self.job.order, why));
        let (mut job, now) = (ExportJob { due_at: None, ..self.job.clone() }, Timestamp::now());
        let placed = self.storage.connect().await?.order(job.order).await?;
        let has_left = placed.is_some_and(|it| {
            matches!(it.record.status, OrderStatus::Shipped | OrderStatus::Delivered)
        });
        job.state = match (decision, job.state) {
            (_, ExportState::Cancelled) => return refused("is cancelled already"),
            (Decision::Cancel, ExportState::Exported) if self.store.reader.is_some() => {
                return refused("is in the store's own system; cancel it there");
            }
            (Decision::Cancel, _) if has_left => return refused("has been shipped already"),
            (Decision::Cancel, _) => ExportState::Cancelled,
            (_, ExportState::Exported) => return refused("is exported already"),
            (Decision::Done, _) => {
                job.progress.exported_at = Some(now);
                ExportState::Exported
            }
            (Decision::Retry, _) if self.store.sink.is_none() => {
                return refused("has nowhere to go; give its store a `webhook`");
            }
            (Decision::Retry, _) => {
                (job.progress.attempts, job.progress.failing_since) = (0, None);
                job.due_at = Some(now);
                let has_begun = job.progress.checkpoint.is_some();
                if has_begun { ExportState::Unknown } else { ExportState::Pending }
            }
        };
        job.progress.failure = None;
        self.conclude(&job, actor, |record| match decision {
            Decision::Cancel => record.status = OrderStatus::Cancelled,
            Decision::Done => record.is_counted_in_stock = true,
            Decision::Retry => {}
        })
        .await?;
        Ok(job)
    }
}
