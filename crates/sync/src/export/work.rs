//! One job, for as long as this process holds its lease.

use jiff::Timestamp;
use serde_json::json;
use shopwright_domain::{
    ExportPlan, ExportState, Order, OrderNumber, OrderRecord, OrderStatus, ports::ConnectedStore,
};
use shopwright_storage::{
    AuditEntry, Custody, ExportJob, Lease, Storage, StorageError, Transaction,
};

use super::Exporter;
use crate::after;

pub(super) const ACTOR: &str = "shopwright";

pub(super) struct Work<'a> {
    pub(super) storage: &'a Storage,
    pub(super) store: &'a ConnectedStore,
    pub(super) plan: &'a ExportPlan,
    pub(super) order: Order,
    /// The job as it was when the lease was taken.
    pub(super) job: ExportJob,
    pub(super) lease: Lease,
}

impl<'a> Work<'a> {
    /// `None` if the job is somebody else's, or not of a configured store.
    pub(super) async fn take(
        exporter: &'a Exporter,
        number: OrderNumber,
    ) -> Result<Option<Self>, StorageError> {
        let Exporter { storage, stores } = exporter;
        let mut connection = storage.connect().await?;
        let Some(placed) = connection.order(number).await? else { return Ok(None) };
        let Some((store, plan)) = stores.get(&placed.order.purchase.store) else { return Ok(None) };
        let now = Timestamp::now();
        let leased = connection.lease_export(number, now, after(now, plan.lease)).await?;
        Ok(leased.map(|(job, lease)| Self {
            storage,
            store,
            plan,
            order: placed.order,
            job,
            lease,
        }))
    }

    /// Renews the lease while `task` runs, and gives it up afterwards.
    pub(super) async fn holding_the_lease<T, E: From<StorageError>>(
        &self,
        task: impl Future<Output = Result<T, E>>,
    ) -> Result<T, E> {
        let move_lease =
            async |until| self.storage.connect().await?.move_lease(self.lease, until).await;
        let (finished, mut is_finished) = tokio::sync::oneshot::channel::<()>();
        let renewing = async {
            while tokio::time::timeout(self.plan.lease / 3, &mut is_finished).await.is_err() {
                // If the lease is lost, the task finds out at its next write.
                let _ = move_lease(after(Timestamp::now(), self.plan.lease)).await;
            }
        };
        let task = async {
            let outcome = task.await;
            drop(finished);
            outcome
        };
        let (outcome, ()) = tokio::join!(task, renewing);
        move_lease(Timestamp::UNIX_EPOCH).await?;
        outcome
    }

    /// Saves `job` and the change that `update` makes to the order's record, with what follows for
    /// the reservations and the audit log. Nothing is saved if the lease was lost.
    pub(super) async fn conclude(
        &self,
        job: &ExportJob,
        actor: &str,
        update: impl FnOnce(&mut OrderRecord) + Send,
    ) -> Result<(), StorageError> {
        let mut transaction = self.storage.begin().await?;
        let written = self.write(&mut transaction, job, actor, update).await;
        transaction.finish(written).await
    }

    async fn write(
        &self,
        transaction: &mut Transaction,
        job: &ExportJob,
        actor: &str,
        update: impl FnOnce(&mut OrderRecord) + Send,
    ) -> Result<(), StorageError> {
        transaction.lock_stock().await?;
        let Some(before) = transaction.order(job.order).await? else { return Ok(()) };
        if !transaction.save_export(job, self.lease).await? {
            return Ok(());
        }
        let (mut record, now) = (before.record.clone(), Timestamp::now());
        update(&mut record);
        let is_tracked = self.store.reader.is_some() && job.state == ExportState::Exported;
        if record != before.record || before.export != job.state {
            let custody = if is_tracked { Custody::Mirror } else { Custody::Own };
            transaction.save_records(&[(&record, custody)]).await?;
        }
        if record.status == OrderStatus::Cancelled {
            transaction.end_reservations(job.order, now).await?;
        } else if is_tracked && record.is_counted_in_stock {
            transaction.count_reservations(job.order, now).await?;
        } else if !is_tracked && matches!(job.state, ExportState::Exported | ExportState::Kept) {
            transaction
                .count_reservations(job.order, after(now, self.plan.reservation_hold))
                .await?;
        }

        let mut entry = AuditEntry::change(&before.record, &record, "status_changed", actor);
        // Passing through "unknown" is how every export goes, and no news.
        let was =
            if before.export == ExportState::Unknown { self.job.state } else { before.export };
        if was != job.state {
            entry.action = format!("export_{}", job.state);
            entry.outcome = job.state.to_string();
            entry.reason.clone_from(&job.progress.failure);
            for (snapshot, state) in [(&mut entry.before, was), (&mut entry.after, job.state)] {
                snapshot.iter_mut().for_each(|it| it["exportState"] = json!(<&str>::from(state)));
            }
        }
        if entry.before != entry.after {
            transaction.audit(&[entry]).await?;
        }
        Ok(())
    }
}
