//! Takes orders to their stores, and brings their status back.

mod attempt;
mod decision;
mod follow_up;
mod work;

use std::{collections::HashMap, sync::Arc, time::Duration};

use async_trait::async_trait;
use futures_util::{StreamExt, future::join_all, stream};
use jiff::Timestamp;
use shopwright_domain::{
    ExportPlan, ExportState, OrderNumber, StoreId,
    ports::{ConnectedStore, OrderDispatch},
};
use shopwright_storage::{Storage, StorageError};

pub use self::decision::{Decision, DecisionError};
use self::work::Work;

const POLL: Duration = Duration::from_secs(1);
const RETRY_AFTER_FAULT: Duration = Duration::from_secs(5);
const JOBS_PER_ROUND: u32 = 50;
const JOBS_AT_ONCE: usize = 4;
/// However often a shopper asks, the store is asked about an order no more often than this.
const STATUS_FRESHNESS: Duration = Duration::from_secs(3);

/// Works on the export jobs of one tenant's stores. Any number of processes may.
#[derive(Clone)]
pub struct Exporter {
    storage: Storage,
    stores: Arc<HashMap<StoreId, (ConnectedStore, ExportPlan)>>,
}

impl Exporter {
    /// An exporter for `stores`. Jobs of other stores are left alone.
    pub fn new(
        storage: Storage,
        stores: impl IntoIterator<Item = (ConnectedStore, ExportPlan)>,
    ) -> Self {
        let stores = stores.into_iter().map(|entry| (entry.0.store.id.clone(), entry));
        Self { storage, stores: Arc::new(stores.collect()) }
    }

    /// Works on jobs as they fall due, and never returns. A store that hangs delays only its own.
    pub async fn keep_exporting(self) {
        let exporter = &self;
        let of_store = |store| async move {
            loop {
                let wait = match exporter.round(store, Timestamp::now(), JOBS_PER_ROUND).await {
                    Ok(jobs) if jobs < JOBS_PER_ROUND as usize => POLL,
                    Ok(_) => Duration::ZERO,
                    Err(error) => {
                        tracing::error!("{store}: exports wait for the database: {error}");
                        RETRY_AFTER_FAULT
                    }
                };
                tokio::time::sleep(wait).await;
            }
        };
        join_all(self.stores.keys().map(of_store)).await;
    }

    /// Tries every waiting export once, due or not, and asks about every open order.
    pub async fn flush(&self) -> Result<(), StorageError> {
        let rounds = self.stores.keys().map(|store| self.round(store, Timestamp::MAX, u32::MAX));
        join_all(rounds).await.into_iter().try_for_each(|jobs| jobs.map(drop))
    }

    async fn round(
        &self,
        store: &StoreId,
        due_by: Timestamp,
        limit: u32,
    ) -> Result<usize, StorageError> {
        let mut connection = self.storage.connect().await?;
        let due = connection.due_exports(store, due_by, Timestamp::now(), limit).await?;
        drop(connection);
        let working = stream::iter(due).map(|order| self.advance(order, Duration::ZERO));
        // Stopping at the first error would cut the other attempts short.
        let outcomes: Vec<_> = working.buffer_unordered(JOBS_AT_ONCE).collect().await;
        outcomes.into_iter().try_fold(0, |jobs, outcome| outcome.map(|_| jobs + 1))
    }

    /// Takes the job's next step. Says whether the job was free.
    async fn advance(&self, order: OrderNumber, freshness: Duration) -> Result<bool, StorageError> {
        let Some(work) = Work::take(self, order).await? else { return Ok(false) };
        work.holding_the_lease(async {
            let mut job = work.job.clone();
            if job.state.is_under_way() {
                job = work.attempt().await?;
            }
            let fresh_until = job.progress.checked_at.map(|last| crate::after(last, freshness));
            if job.state == ExportState::Exported && fresh_until <= Some(Timestamp::now()) {
                work.follow_up(job).await?;
            }
            Ok(true)
        })
        .await
    }
}

#[async_trait]
impl OrderDispatch for Exporter {
    async fn attend(&self, order: OrderNumber) {
        let exporter = self.clone();
        // On a task of its own, so that a caller who stops waiting does not cut a request short.
        let attending = tokio::spawn(async move {
            // Whoever holds the job is doing the same, and the caller wants the outcome.
            for _ in 0..100 {
                match exporter.advance(order, STATUS_FRESHNESS).await {
                    Ok(false) => tokio::time::sleep(Duration::from_millis(100)).await,
                    Ok(true) => return,
                    Err(error) => return tracing::warn!("{order} is left for later: {error}"),
                }
            }
        });
        let _ = attending.await;
    }
}
