//! The search copy, and bringing it up to date.

use std::{path::PathBuf, sync::Arc, time::Duration};

use shopwright_domain::{StoreId, ports::Embedder};
use shopwright_storage::{Storage, StorageError};
use tokio::{
    sync::{Mutex, watch},
    time::{Instant, timeout},
};

use crate::{
    changes::Advance,
    contents::{Contents, Shared},
    error::CopyError,
    folder::IndexFolder,
    status::Status,
};

/// A catalog that changes much during every build is given up on for this round.
const BUILDS_PER_ROUND: usize = 3;
/// How long a caller who has just ordered waits behind another update.
const ORDER_PATIENCE: Duration = Duration::from_millis(250);

/// What one process searches for one tenant.
pub struct SearchCopy {
    pub(crate) storage: Storage,
    pub(crate) stores: Vec<StoreId>,
    pub(crate) folder: Option<IndexFolder>,
    pub(crate) embedder: Option<Arc<dyn Embedder>>,
    pub(crate) status: watch::Sender<Status>,
    pub(crate) opened_at: Instant,
    /// The database's revision when it was last caught up with. One update at a time holds it.
    revision: Mutex<Option<i64>>,
    rebuilding: Mutex<()>,
}

impl SearchCopy {
    /// A copy of `stores`, which is kept in `folder` between starts, or else in memory. It can be
    /// read after [`Self::refresh`], which [`Self::keep_fresh`] does by itself.
    pub fn new(
        storage: Storage,
        stores: Vec<StoreId>,
        folder: Option<PathBuf>,
        embedder: Option<Arc<dyn Embedder>>,
    ) -> Self {
        Self {
            folder: folder.map(|parent| IndexFolder::new(&parent, &storage, &stores)),
            storage,
            stores,
            embedder,
            status: watch::Sender::default(),
            opened_at: Instant::now(),
            revision: Mutex::new(None),
            rebuilding: Mutex::new(()),
        }
    }

    /// Runs `work` on the copy, off the async runtime. Call [`Self::ready`] first.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Contents) -> T + Send + 'static,
    ) -> Result<T, CopyError> {
        let unopened = || std::io::Error::other("it has not been opened");
        self.contents().ok_or_else(unopened)?.read(work).await
    }

    /// Brings the copy up to date, and builds it anew if much has changed. It is cheap when nothing
    /// has.
    pub async fn refresh(&self) -> Result<(), CopyError> {
        self.catch_up().await?;
        self.rebuild_if_worn().await
    }

    /// Takes in an order's reservations at once, if that is quick. Otherwise they follow shortly.
    pub async fn note_order(&self) -> Result<(), CopyError> {
        let Ok(_turn) = timeout(ORDER_PATIENCE, self.revision.lock()).await else { return Ok(()) };
        if let Some(contents) = self.contents() {
            self.advance(&contents).await?;
        }
        Ok(())
    }

    /// Brings the copy up to date.
    pub async fn catch_up(&self) -> Result<(), CopyError> {
        let mut caught_up = self.revision.lock().await;
        let revision = self.storage.connect().await?.revision().await?;
        if *caught_up == Some(revision) {
            return Ok(());
        }
        let updating = async {
            let contents = match self.contents() {
                Some(contents) => Some(contents),
                None => self.open_latest().await?,
            };
            self.install(contents).await
        };
        let outcome = updating.await;
        match outcome {
            Ok(()) => *caught_up = Some(revision),
            Err(_) => self.status.send_modify(|status| status.is_behind = true),
        }
        outcome
    }

    /// Searches and changes go on in the old index meanwhile.
    pub(crate) async fn rebuild_if_worn(&self) -> Result<(), CopyError> {
        let Ok(_turn) = self.rebuilding.try_lock() else { return Ok(()) };
        let Some(old) = self.contents() else { return Ok(()) };
        let now = self.storage.now();
        if old.read(move |it| it.is_worn(now)).await? {
            let new = self.build().await?;
            let _updating = self.revision.lock().await;
            self.install(Some(new)).await?;
        }
        Ok(())
    }

    /// Brings `contents` up to date, or else new ones, and has searches read them.
    async fn install(&self, mut contents: Option<Shared>) -> Result<(), CopyError> {
        // Read first, so that it never speaks for a newer catalog than the one that is searched.
        let syncs = Arc::new(self.storage.connect().await?.sync_states().await?);
        for _ in 0..=BUILDS_PER_ROUND {
            let candidate = match contents.take() {
                Some(contents) => contents,
                None => self.build().await?,
            };
            if self.advance(&candidate).await? == Advance::Done {
                let summary = candidate.read(Contents::summary).await?;
                self.status.send_modify(|status| {
                    status.contents = Some(candidate);
                    status.summary = summary;
                    status.syncs = syncs;
                    status.is_behind = false;
                });
                return Ok(());
            }
        }
        Err(StorageError::Busy.into())
    }

    pub(crate) fn contents(&self) -> Option<Shared> {
        self.status.borrow().contents.clone()
    }
}
