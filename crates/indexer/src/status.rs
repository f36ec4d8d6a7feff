//! Whether the copy can be searched, and how current it is.

use std::{collections::HashMap, sync::Arc, time::Duration};

use jiff::Timestamp;
use shopwright_domain::{Store, StoreId};
use shopwright_storage::SyncState;
use tokio::{
    sync::watch,
    time::{timeout, timeout_at},
};

use crate::{
    contents::{Shared, Summary},
    copy::SearchCopy,
};

/// How long after a start browsing waits for the first sync, if there is a catalog from before.
const BROWSING_GRACE: Duration = Duration::from_millis(250);
/// A larger catalog is not read within that time, so browsing does not wait.
const LARGEST_AWAITED_CATALOG: usize = 2_000;
/// How long anything else waits for it.
const LOADING_WAIT: Duration = Duration::from_secs(20);

#[derive(Default)]
pub(crate) struct Status {
    pub(crate) contents: Option<Shared>,
    pub(crate) summary: Summary,
    pub(crate) syncs: Arc<HashMap<StoreId, SyncState>>,
    pub(crate) syncs_awaited: usize,
    /// The database has changes that could not be applied.
    pub(crate) is_behind: bool,
    /// The last attempt to make vectors failed.
    pub(crate) embedder_is_down: bool,
}

/// Tells a [`SearchCopy`] that a store's first sync is under way, until it is dropped.
pub struct SyncHold(watch::Sender<Status>);

impl Drop for SyncHold {
    fn drop(&mut self) {
        self.0.send_modify(|status| status.syncs_awaited -= 1);
    }
}

/// Why there is nothing to search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NotReady {
    /// The catalog is on its way.
    Loading,
    /// No store's catalog could be read.
    Empty,
}

/// Why what is shown may be out of date.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Staleness {
    /// This store's catalog has never been read.
    NotLoaded(StoreId),
    /// This store's catalog could not be read since this time.
    Since(StoreId, Timestamp),
    /// The database has a newer catalog, which could not be indexed.
    SearchBehind,
}

/// Whether search goes by meaning too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VectorState {
    /// It does.
    InUse,
    /// There is no embedder.
    Off,
    /// The vectors are being made.
    Preparing,
    /// They cannot be made.
    Unavailable,
}

impl SearchCopy {
    /// Makes calls wait, briefly, for a sync that the caller is about to run.
    pub fn hold_for_sync(&self) -> SyncHold {
        self.status.send_modify(|status| status.syncs_awaited += 1);
        SyncHold(self.status.clone())
    }

    /// Whether searches can be answered.
    pub fn is_ready(&self) -> bool {
        self.status.borrow().summary.products > 0
    }

    /// Just after a start, waits for there to be something to search.
    pub async fn ready(&self) -> Result<(), NotReady> {
        if self.status.borrow().syncs_awaited == 0 && self.is_ready() {
            return Ok(());
        }
        // Boxed, so that its size is not copied about in every call.
        Box::pin(self.wait_until_ready()).await
    }

    /// Waits for the syncs that run at start, so that nothing is sold at yesterday's price.
    pub async fn first_syncs(&self) {
        self.first_syncs_within(LOADING_WAIT).await;
    }

    /// `configured`, with what its platform has said about it.
    pub fn completed(&self, configured: &Store) -> Store {
        let status = self.status.borrow();
        status
            .syncs
            .get(&configured.id)
            .map_or_else(|| configured.clone(), |it| it.complete(configured))
    }

    /// What a shopper should know about how current the catalogs of `stores` are.
    pub fn staleness<'a>(&self, stores: impl IntoIterator<Item = &'a StoreId>) -> Vec<Staleness> {
        let now = self.storage.now();
        let status = self.status.borrow();
        let mut all = Vec::new();
        for store in stores {
            match status.syncs.get(store).and_then(|sync| Some((sync, sync.synced_at?))) {
                None => all.push(Staleness::NotLoaded(store.clone())),
                Some((sync, time)) if sync.is_stale(now) => {
                    all.push(Staleness::Since(store.clone(), time))
                }
                Some(_) => {}
            }
        }
        if status.is_behind {
            all.push(Staleness::SearchBehind);
        }
        all
    }

    /// Whether search goes by meaning too.
    pub fn vector_state(&self) -> VectorState {
        let status = self.status.borrow();
        match self.embedder {
            None => VectorState::Off,
            Some(_) if status.summary.uses_vectors => VectorState::InUse,
            Some(_) if status.embedder_is_down => VectorState::Unavailable,
            Some(_) => VectorState::Preparing,
        }
    }

    async fn wait_until_ready(&self) -> Result<(), NotReady> {
        let mut status = self.status.subscribe();
        let patience =
            match timeout(LOADING_WAIT, status.wait_for(|it| it.contents.is_some())).await {
                Ok(Ok(status)) => self.patience_for_syncs(&status),
                _ => return Err(NotReady::Loading),
            };
        self.first_syncs_within(patience).await;
        if self.is_ready() {
            Ok(())
        } else if status.borrow().syncs_awaited > 0 {
            Err(NotReady::Loading)
        } else {
            Err(NotReady::Empty)
        }
    }

    fn patience_for_syncs(&self, status: &Status) -> Duration {
        let is_loaded = |store| status.syncs.get(store).is_some_and(|it| it.synced_at.is_some());
        match (self.stores.iter().all(is_loaded), status.summary.products) {
            (false, _) => LOADING_WAIT,
            (true, 0..=LARGEST_AWAITED_CATALOG) => BROWSING_GRACE,
            (true, _) => Duration::ZERO,
        }
    }

    async fn first_syncs_within(&self, of_start: Duration) {
        if self.status.borrow().syncs_awaited > 0 {
            let mut status = self.status.subscribe();
            let done = status.wait_for(|status| status.syncs_awaited == 0);
            let _ = timeout_at(self.opened_at + of_start, done).await;
        }
    }
}
