//! Passes over one store's catalog, by one process at a time.

mod reading;
mod report;
mod schedule;

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use shopwright_domain::{
    StoreId, SyncPlan,
    ports::{ConnectedStore, SourceError},
};
use shopwright_storage::{Lock, Storage, StorageError, SyncState};

use self::reading::{Extent, Reading};
pub use self::report::{SyncReport, log_outcome};
use crate::after;

const LOCK_POLL: Duration = Duration::from_millis(100);
const LONGEST_LOCK_POLL: Duration = Duration::from_secs(2);
/// Changes are asked for from this long before the last pass, in case the store's clock is behind.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(5);

/// What to do when much of a catalog is missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Removals {
    /// Keep it on sale until a person agrees.
    Guarded,
    /// A person has agreed.
    Accepted,
}

/// Why a pass did not finish.
#[derive(Debug, thiserror::Error)]
pub enum SyncError {
    /// The store could not be read.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// The database could not be read or written.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// The changes could not be set aside.
    #[error("a temporary file cannot be used: {0}")]
    Scratch(#[from] std::io::Error),
}

/// Keeps the stored catalog of one store up to date.
#[derive(Clone)]
pub struct Syncer {
    storage: Storage,
    source: ConnectedStore,
    plan: SyncPlan,
}

impl Syncer {
    /// A syncer of `source` into `storage`.
    pub fn new(storage: Storage, source: ConnectedStore, plan: SyncPlan) -> Self {
        Self { storage, source, plan }
    }

    /// The store that it syncs.
    pub fn store(&self) -> &StoreId {
        &self.source.store.id
    }

    /// Reads the whole catalog, after any pass that is under way. `progress` is told how many
    /// products have been read.
    pub async fn full_pass(
        &self,
        removals: Removals,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<SyncReport, SyncError> {
        let (_turn, state) = self.take_turn().await?;
        self.pass(state, None, removals, progress).await
    }

    /// Makes the stored catalog no older than `time`, with as little work as the plan allows.
    /// `None` if another pass has done so.
    pub async fn catch_up(&self, time: Timestamp) -> Result<Option<SyncReport>, SyncError> {
        let (_turn, state) = self.take_turn().await?;
        let is_comparable = state.source_digest == self.plan.source_digest;
        let last = state.synced_at.filter(|_| is_comparable);
        if last.is_some_and(|last| (time..=Timestamp::now()).contains(&last)) {
            return Ok(None);
        }
        let next_full = state.fully_synced_at.map(|last| after(last, self.plan.full_interval));
        let since = last.filter(|_| next_full > Some(Timestamp::now()));
        let since = since.and_then(|last| last.checked_sub(CLOCK_SKEW).ok());
        self.pass(state, since, Removals::Guarded, &drop).await.map(Some)
    }

    /// Reads the whole catalog and stores nothing.
    pub async fn dry_run(source: &ConnectedStore) -> Result<SyncReport, SyncError> {
        let reading = Reading::new(source.store.id.clone(), Extent::Whole, Default::default());
        Ok(reading.take_in(source.catalog.read().await?, None, &drop).await?.report)
    }

    async fn take_turn(&self) -> Result<(Lock, SyncState), StorageError> {
        let mut wait = LOCK_POLL;
        loop {
            if let Some(lock) = self.storage.try_lock(&format!("sync/{}", self.store())).await? {
                return Ok((lock, self.storage.connect().await?.sync_state(self.store()).await?));
            }
            tokio::time::sleep(wait).await;
            wait = LONGEST_LOCK_POLL.min(wait + wait / 2);
        }
    }

    async fn pass(
        &self,
        mut state: SyncState,
        since: Option<Timestamp>,
        removals: Removals,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<SyncReport, SyncError> {
        let (store, began) = (self.store(), Timestamp::now());
        let changes = self.source.changes.as_ref().zip(since);
        let outcome = async {
            let stored = self.storage.connect().await?.product_digests(store).await?;
            let (extent, entries) = match changes {
                Some((changes, since)) => (Extent::Changes, changes.since(since).await?),
                None => (Extent::Whole, self.source.catalog.read().await?),
            };
            let reading = Reading::new(store.clone(), extent, stored);
            let reading = reading.take_in(entries, Some(&self.storage), progress).await?;
            reading.store(&self.storage, removals, &mut state.delivery).await
        };
        let outcome: Result<SyncReport, SyncError> = outcome.await;
        state.failure = outcome.as_ref().map_or_else(|e| Some(e.to_string()), |r| r.stale.clone());
        let mut is_whole = false;
        if let (Ok(report), None) = (&outcome, &state.failure) {
            (state.synced_at, is_whole) = (Some(began), changes.is_none());
            if is_whole {
                (state.fully_synced_at, state.source_digest) =
                    (Some(began), self.plan.source_digest);
                state.currency = report.currency;
                (state.skipped, state.held) = (report.problems.len(), report.held);
            }
        }
        let mut transaction = self.storage.begin().await?;
        let recording = async {
            transaction.lock_stock().await?;
            let has_changed = transaction.publish_catalog(store).await?;
            // A feed that has not changed may not have been made anew since the order.
            if is_whole && (has_changed || self.source.reader.is_some()) {
                transaction.end_counted_reservations(store, began).await?;
            }
            transaction.record_sync(store, &state).await
        };
        let recorded = recording.await;
        transaction.finish(recorded).await?;
        outcome
    }
}
