//! Asks a store what has become of an exported order.

use std::time::Duration;

use jiff::Timestamp;
use shopwright_domain::{CarrierStatus, OrderStatus, ProductId};
use shopwright_storage::{ChangedProduct, ExportJob, StorageError};

use super::work::Work;
use crate::after;

/// The wait between looks is a tenth of the order's age, within these bounds.
const SHORTEST_WAIT: Duration = Duration::from_mins(1);
const LONGEST_WAIT: Duration = Duration::from_hours(6);
/// After this, the store is asked only when the shopper asks.
const FOLLOWED_FOR: Duration = Duration::from_hours(60 * 24);

impl Work<'_> {
    pub(super) async fn follow_up(&self, mut job: ExportJob) -> Result<(), StorageError> {
        let placed = self.storage.connect().await?.order(job.order).await?;
        let in_store = placed.and_then(|placed| placed.record.in_store);
        let (mut latest, now) = (None, Timestamp::now());
        job.due_at = None;
        if let Some((reader, in_store)) = self.store.reader.as_ref().zip(in_store) {
            let answer = reader.order(&in_store.id).await;
            let is_over = answer.as_ref().is_ok_and(|answer| {
                answer.as_ref().is_none_or(|order| {
                    matches!(order.status, OrderStatus::Delivered | OrderStatus::Cancelled)
                })
            });
            let age = now.duration_since(self.order.placed_at).unsigned_abs();
            let wait = (age / 10).clamp(SHORTEST_WAIT, LONGEST_WAIT);
            job.due_at = (!is_over && age < FOLLOWED_FOR).then(|| after(now, wait));
            job.progress.checked_at = Some(now);
            let store = &self.store.store.id;
            match answer {
                Ok(Some(order)) => latest = Some(order),
                Ok(None) => tracing::warn!("{store}: {} has been deleted there", job.order),
                Err(error) => tracing::warn!("{store}: no news of {}: {error}", job.order),
            }
        }
        let is_counted = latest.as_ref().is_some_and(|order| order.is_counted_in_stock);
        self.conclude(&job, "store", |record| {
            if let Some(mut latest) = latest {
                // A copy of what decides a refund would outlive a correction in the store.
                latest.risk_score = None;
                latest.shipment.status.take_if(|status| *status == CarrierStatus::Exception);
                *record = latest.completed_from(record);
            }
        })
        .await?;
        if is_counted && self.storage.connect().await?.holds_stock(job.order).await? {
            self.take_over_count().await?;
        }
        Ok(())
    }

    /// Stores the store's new count and ends the reservations, together. If the store does not
    /// answer, the next full sync does both.
    async fn take_over_count(&self) -> Result<(), StorageError> {
        let ids: Vec<ProductId> = self.order.purchase.lines.iter().map(|l| l.product).collect();
        let stored = self.storage.connect().await?.products(&ids).await?;
        let stored: Vec<_> = stored.into_values().collect();
        let Some(live) = &self.store.live else { return Ok(()) };
        let Ok(current) = live.current(&stored).await else { return Ok(()) };
        let changed = ChangedProduct::differing(&current, &stored)?;
        let mut transaction = self.storage.begin().await?;
        let writing = async {
            transaction.end_reservations(self.order.number, Timestamp::now()).await?;
            transaction.change_catalog(&self.store.store.id, changed, &[]).await
        };
        let written = writing.await;
        transaction.finish(written).await
    }
}
