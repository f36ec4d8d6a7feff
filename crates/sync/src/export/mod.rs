//! Takes orders to their stores, and brings their status back.

mod attempt;
mod decision;
mod follow_up;
mod outcome;

use std::{collections::HashMap, sync::Arc, time::Duration};

use async_trait::async_trait;
use shopwright_domain::{
    ExportPlan, ExportState, JobKind, OrderNumber, OrderState, StoreId,
    ports::{ConnectedStore, OrderDispatch, after},
};
use shopwright_jobs::{Queue, Runner};
use shopwright_storage::{JobKey, Storage, StorageError};

pub use self::decision::{Decision, DecisionError};
use self::{attempt::ExportWorker, follow_up::FollowUpWorker};

/// However often a shopper asks, the store is asked about an order no more often than this.
const STATUS_FRESHNESS: Duration = Duration::from_secs(3);
/// How long a caller waits for an attempt that another process is making.
const PATIENCE: Duration = Duration::from_secs(30);

/// Exports the orders of one tenant's stores. Any number of processes may.
#[derive(Clone)]
pub struct Exporter {
    storage: Storage,
    stores: Arc<HashMap<StoreId, ConnectedStore>>,
    runner: Runner,
}

fn job_for(order: &OrderState, kind: JobKind) -> JobKey {
    JobKey { store: order.record.store.clone(), kind, subject: order.record.id() }
}

impl Exporter {
    /// An exporter for `stores`. Jobs of other stores are left alone.
    pub fn new(
        storage: Storage,
        stores: impl IntoIterator<Item = (ConnectedStore, ExportPlan)>,
    ) -> Self {
        let mut by_id = HashMap::new();
        let mut queues = Vec::new();
        for (connected, plan) in stores {
            let store = connected.store.id.clone();
            let worker = Arc::new(ExportWorker(connected.clone()));
            queues.push(Queue { store: store.clone(), kind: JobKind::Export, plan, worker });
            if connected.reader.is_some() {
                let worker = Arc::new(FollowUpWorker(connected.clone()));
                queues.push(Queue { store: store.clone(), kind: JobKind::FollowUp, plan, worker });
            }
            by_id.insert(store, connected);
        }
        Self { runner: Runner::new(storage.clone(), queues), storage, stores: Arc::new(by_id) }
    }

    /// Works on jobs as they fall due, and never returns. A store that hangs delays only its own.
    pub async fn keep_exporting(self) {
        self.runner.keep_running().await;
    }

    /// Tries every waiting export once, due or not, and asks about every open order.
    pub async fn flush(&self) -> Result<(), StorageError> {
        self.runner.flush(JobKind::Export).await?;
        self.runner.flush(JobKind::FollowUp).await
    }

    async fn order(&self, number: OrderNumber) -> Result<Option<OrderState>, StorageError> {
        let order = self.storage.connect().await?.order(number).await?;
        Ok(order.filter(|order| self.stores.contains_key(&order.record.store)))
    }

    async fn export_now(&self, number: OrderNumber) -> Result<(), StorageError> {
        let Some(order) = self.order(number).await? else { return Ok(()) };
        if order.placement.as_ref().is_some_and(|it| it.export.is_under_way()) {
            self.runner.run_now(job_for(&order, JobKind::Export), PATIENCE).await?;
        }
        Ok(())
    }

    async fn ask_now(&self, number: OrderNumber) -> Result<(), StorageError> {
        let Some(order) = self.order(number).await?.filter(|it| it.is_mirror) else {
            return Ok(());
        };
        let now = self.storage.now();
        let is_due = order.placement.as_ref().is_some_and(|placement| {
            placement.export == ExportState::Exported
                && placement
                    .progress
                    .checked_at
                    .is_none_or(|last| after(last, STATUS_FRESHNESS) <= now)
        });
        if is_due {
            // An old order has no job any more.
            let job = job_for(&order, JobKind::FollowUp);
            self.storage.unflushed_transaction(async |it| it.schedule(&job, now).await).await?;
            self.runner.run_now(job, PATIENCE).await?;
        }
        Ok(())
    }
}

#[async_trait]
impl OrderDispatch for Exporter {
    async fn advance(&self, order: OrderNumber) {
        let advancing = async {
            self.export_now(order).await?;
            self.ask_now(order).await
        };
        if let Err(error) = advancing.await {
            tracing::warn!("{order} is left for later: {error}");
        }
    }
}
