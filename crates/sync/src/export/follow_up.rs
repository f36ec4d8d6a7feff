//! Asks a platform what has become of an exported order.

use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use shopwright_domain::{
    Fulfilment, Order, OrderEvent, OrderRecord, OrderState,
    ports::{ConnectedStore, SourceError, after},
};
use shopwright_jobs::{Attempt, Next, Worker};
use shopwright_orders::LiveReading;
use shopwright_storage::{Storage, StorageError};

use super::outcome::{apply, order_of};

/// The wait between looks is a tenth of the order's age, within these bounds.
const SHORTEST_WAIT: Duration = Duration::from_mins(1);
const LONGEST_WAIT: Duration = Duration::from_hours(6);
/// After this, the store is asked only when the shopper asks.
const FOLLOWED_FOR: Duration = Duration::from_hours(60 * 24);

pub(super) struct FollowUpWorker(pub(super) ConnectedStore);

#[async_trait]
impl Worker for FollowUpWorker {
    async fn work(&self, attempt: &Attempt) -> Result<(), StorageError> {
        let storage = attempt.storage();
        let order = order_of(attempt).await?;
        let (report, next) = match &order {
            Some(order) => self.ask(order, storage.now()).await,
            None => (None, Next::Done),
        };
        let is_counted = report.as_ref().is_some_and(|report| report.is_counted_in_stock);
        shopwright_orders::change(storage, async |book| {
            let event = OrderEvent::PlatformReported(report.map(Box::new));
            apply(book, attempt, event, Fulfilment::ByPlatform, "store").await?;
            attempt.finish(book.transaction(), next).await
        })
        .await?;
        match order.and_then(|order| order.placement) {
            Some(placement) if is_counted => self.read_counts(storage, &placement.order).await,
            _ => Ok(()),
        }
    }
}

impl FollowUpWorker {
    async fn ask(&self, order: &OrderState, now: Timestamp) -> (Option<OrderRecord>, Next) {
        let record = &order.record;
        let (Some(reader), Some(in_store)) = (&self.0.reader, &record.in_store) else {
            return (None, Next::Done);
        };
        let age = now.duration_since(record.created).unsigned_abs();
        let again = if age < FOLLOWED_FOR {
            Next::At(after(now, (age / 10).clamp(SHORTEST_WAIT, LONGEST_WAIT)))
        } else {
            Next::Done
        };
        match reader.order(&in_store.id).await {
            Ok(Some(report)) if report.status.is_final() => (Some(report), Next::Done),
            Ok(Some(report)) => (Some(report), again),
            Ok(None) => {
                tracing::warn!("{}: {} has been deleted there", record.store, record.id());
                (None, Next::Done)
            }
            Err(SourceError(cause)) => {
                tracing::warn!("{}: no news of {}: {cause}", record.store, record.id());
                (None, again)
            }
        }
    }

    /// Stores the counts that include `order`, which ends its reservations. If the store does not
    /// answer, the next full sync does that.
    async fn read_counts(&self, storage: &Storage, order: &Order) -> Result<(), StorageError> {
        let held = storage.connect().await?.reservations_of_order(order.number).await?;
        let Some(live) = self.0.live.as_ref().filter(|_| !held.is_empty()) else { return Ok(()) };
        let ids = Vec::from_iter(held.iter().map(|reservation| reservation.product));
        let reading = LiveReading::begin(storage, &order.purchase.store, &ids).await?;
        match live.current(&reading.stored()).await {
            Ok(current) => reading.finish(&current).await,
            Err(_) => Ok(()),
        }
    }
}
