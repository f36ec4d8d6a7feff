//! Keeps what search reads in step with the database: the index, its vectors and the reservations.

mod indexing;
mod vectors;

use std::{collections::HashMap, sync::Arc, time::Duration};

use shopwright_domain::{Store, StoreId, VariantId};
use shopwright_search::{Index, Vectors};
use shopwright_storage::StoreState;
use tokio::{
    sync::{Mutex, watch},
    time::{Instant, sleep, timeout, timeout_at},
};

pub use self::vectors::EmbedProgress;
use crate::{Code, Message, Shop, ShopError, message::list};

/// How soon a change made by another process shows in search.
const POLL: Duration = Duration::from_secs(1);
const RETRY_AFTER_FAULT: Duration = Duration::from_secs(3);
/// How long after a start browsing waits for the first sync, if there is a catalog from before.
const BROWSING_GRACE: Duration = Duration::from_millis(250);
/// A larger catalog is not read within that time, so browsing does not wait.
const LARGEST_AWAITED_CATALOG: usize = 2_000;
/// How long anything else waits for it.
const LOADING_WAIT: Duration = Duration::from_secs(20);

pub(crate) struct Catalog {
    state: watch::Sender<State>,
    opened_at: Instant,
    /// One refresh at a time, so that an older one cannot overwrite a newer.
    refreshing: Mutex<()>,
}

#[derive(Default)]
struct State {
    snapshot: Option<Snapshot>,
    syncs_awaited: usize,
}

/// What one search sees.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub(crate) index: Arc<Index>,
    /// `None` until nearly every text has its vector.
    pub(crate) vectors: Option<Arc<Vectors>>,
    /// The last attempt to make vectors failed.
    pub(crate) embedder_is_down: bool,
    pub(crate) reserved: Arc<HashMap<VariantId, u32>>,
    pub(crate) states: Arc<HashMap<StoreId, StoreState>>,
    /// The catalog versions that the index was built from.
    stamp: u64,
    /// The state of the reservations that `reserved` was read at.
    stock_revision: i64,
    /// The database has a newer catalog, which could not be indexed.
    is_behind: bool,
}

/// Tells a [`Shop`] that a store's first sync is under way, until it is dropped.
pub struct SyncHold(watch::Sender<State>);

impl Drop for SyncHold {
    fn drop(&mut self) {
        self.0.send_modify(|state| state.syncs_awaited -= 1);
    }
}

impl Catalog {
    pub(crate) fn new() -> Self {
        Self {
            state: watch::Sender::default(),
            opened_at: Instant::now(),
            refreshing: Mutex::new(()),
        }
    }

    fn current(&self) -> Option<Snapshot> {
        self.state.borrow().snapshot.clone()
    }

    pub(crate) fn completed(&self, configured: &Store) -> Store {
        let state = self.state.borrow();
        let synced = state.snapshot.as_ref().and_then(|now| now.states.get(&configured.id));
        synced.map_or_else(|| configured.clone(), |state| state.sync.complete(configured))
    }

    fn update(&self, change: impl FnOnce(&mut Snapshot)) {
        self.state.send_modify(|state| {
            if let Some(snapshot) = &mut state.snapshot {
                change(snapshot);
            }
        });
    }

    /// Waits for the syncs that run at start, so that nothing is sold at last session's price.
    pub(crate) async fn first_syncs(&self) {
        self.first_syncs_within(LOADING_WAIT).await;
    }

    async fn first_syncs_within(&self, of_start: Duration) {
        if self.state.borrow().syncs_awaited > 0 {
            let mut state = self.state.subscribe();
            let done = state.wait_for(|state| state.syncs_awaited == 0);
            let _ = timeout_at(self.opened_at + of_start, done).await;
        }
    }
}

impl Shop {
    /// Makes calls wait, briefly, for a sync that the caller is about to run.
    pub fn hold_for_sync(&self) -> SyncHold {
        self.catalog.state.send_modify(|state| state.syncs_awaited += 1);
        SyncHold(self.catalog.state.clone())
    }

    /// Whether searches can be answered.
    pub fn is_ready(&self) -> bool {
        self.catalog.state.borrow().snapshot.as_ref().is_some_and(|now| !now.index.is_empty())
    }

    /// Brings search up to date with the database. It is cheap when nothing has changed.
    pub async fn refresh(&self) -> Result<(), ShopError> {
        let _turn = self.catalog.refreshing.lock().await;
        let states = Arc::new(self.storage.connect().await?.store_states().await?);
        let (stamp, old) = (self.stamp(&states), self.catalog.current());
        if old.as_ref().is_some_and(|old| old.stamp == stamp) {
            self.catalog.update(|snapshot| snapshot.states = states);
            return self.refresh_reservations().await;
        }
        let index = self.open_index(stamp).await;
        let index =
            Arc::new(index.inspect_err(|_| self.catalog.update(|old| old.is_behind = true))?);
        let vectors = self.usable_vectors(&index, stamp).await?;
        let mut connection = self.storage.connect().await?;
        let stock_revision = connection.stock_revision().await?;
        let reserved = Arc::new(connection.all_reserved().await?);
        let embedder_is_down = self.catalog.current().is_some_and(|old| old.embedder_is_down);
        let snapshot = Snapshot {
            index,
            vectors,
            embedder_is_down,
            reserved,
            states,
            stamp,
            stock_revision,
            is_behind: false,
        };
        self.catalog.state.send_modify(|state| state.snapshot = Some(snapshot));
        Ok(())
    }

    /// Takes in the reservations that began or ended since the last time.
    pub(crate) async fn refresh_reservations(&self) -> Result<(), ShopError> {
        let mut connection = self.storage.connect().await?;
        let stock_revision = connection.stock_revision().await?;
        if self.catalog.current().is_some_and(|now| now.stock_revision < stock_revision) {
            let reserved = Arc::new(connection.all_reserved().await?);
            self.catalog.update(|snapshot| {
                if snapshot.stock_revision < stock_revision {
                    (snapshot.reserved, snapshot.stock_revision) = (reserved, stock_revision);
                }
            });
        }
        Ok(())
    }

    /// Refreshes every second, makes missing vectors and prunes old rows. It never returns.
    pub async fn keep_fresh(&self) {
        let refreshing = async {
            loop {
                let outcome = self.refresh().await;
                let outcome = outcome
                    .inspect_err(|error| tracing::error!("search is not up to date: {error}"));
                sleep(if outcome.is_ok() { POLL } else { RETRY_AFTER_FAULT }).await;
            }
        };
        tokio::join!(refreshing, self.keep_embedding(), self.keep_pruning());
    }

    /// What search reads now. Just after a start, it waits for there to be something.
    pub(crate) async fn snapshot(&self) -> Result<Snapshot, ShopError> {
        if let State { snapshot: Some(now), syncs_awaited: 0 } = &*self.catalog.state.borrow()
            && !now.index.is_empty()
        {
            return Ok(now.clone());
        }
        // Boxed, so that its size is not copied about in every call.
        Box::pin(self.first_snapshot()).await
    }

    async fn first_snapshot(&self) -> Result<Snapshot, ShopError> {
        let loading = || Code::CatalogUnavailable.because(message!("catalog_loading"));
        let mut state = self.catalog.state.subscribe();
        let opened = timeout(LOADING_WAIT, state.wait_for(|state| state.snapshot.is_some())).await;
        let patience = |now: &Snapshot| {
            let is_loaded =
                |store| now.states.get(store).is_some_and(|it| it.sync.synced_at.is_some());
            match (self.stores.keys().all(is_loaded), now.index.len()) {
                (false, _) => LOADING_WAIT,
                (true, 0..=LARGEST_AWAITED_CATALOG) => BROWSING_GRACE,
                (true, _) => Duration::ZERO,
            }
        };
        let patience = opened
            .map_err(|_| loading())?
            .ok()
            .and_then(|state| state.snapshot.as_ref().map(patience));
        self.catalog.first_syncs_within(patience.unwrap_or(LOADING_WAIT)).await;
        match self.catalog.current() {
            Some(now) if !now.index.is_empty() => Ok(now),
            _ if state.borrow().syncs_awaited > 0 => Err(loading()),
            _ => {
                let stores = list(self.stores.keys());
                Err(Code::CatalogUnavailable
                    .because(message!("catalog_unavailable", stores = stores)))
            }
        }
    }
}

impl Snapshot {
    /// What a shopper should know about how current the catalogs of `stores` are.
    pub(crate) fn staleness<'a>(&self, stores: impl Iterator<Item = &'a StoreId>) -> Vec<Message> {
        let of_store = |store: &StoreId| {
            let state = self.states.get(store);
            match state.and_then(|state| state.sync.synced_at) {
                None => Some(message!("store_not_loaded", store = store)),
                Some(time) => state?.sync.failure.as_ref().map(|_| {
                    message!("store_stale", store = store, time = time.strftime("%F %R UTC"))
                }),
            }
        };
        stores.filter_map(of_store).chain(self.is_behind.then(|| message!("index_stale"))).collect()
    }
}
