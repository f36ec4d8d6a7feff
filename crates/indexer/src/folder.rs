//! Where indexes are kept on disk. Each is a folder named by the last change that it was built
//! from, and the processes that share a data folder share it.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use jiff::Timestamp;
use shopwright_domain::StoreId;
use shopwright_search::Index;
use shopwright_storage::{CatalogChange, Storage};
use tokio::time::{Instant, sleep};
use xxhash_rust::xxh3::xxh3_64;

const LOCK_POLL: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub(crate) struct IndexFolder(PathBuf);

impl IndexFolder {
    /// One for each tenant and set of stores, so that differently configured processes do not
    /// replace each other's index.
    pub(crate) fn new(parent: &Path, storage: &Storage, stores: &[StoreId]) -> Self {
        let stores = Vec::from_iter(stores.iter().map(StoreId::as_str)).join(", ");
        let name = xxh3_64(&[storage.secret(), stores.as_bytes()].concat());
        Self(parent.join(format!("{name:016x}")))
    }

    pub(crate) fn of(&self, change: CatalogChange) -> PathBuf {
        let CatalogChange { sequence, version, published_at } = change;
        self.0.join(format!(
            "{:016x}_{sequence}_{version}_{}",
            Index::format(),
            published_at.as_microsecond()
        ))
    }

    /// The changes for which there is an index of this format, the latest first.
    pub(crate) fn saved(&self) -> Vec<CatalogChange> {
        let change_of = |path: PathBuf| {
            let mut numbers = path.file_name()?.to_str()?.split('_').skip(1).map(str::parse);
            let change = CatalogChange {
                sequence: numbers.next()?.ok()?,
                version: numbers.next()?.ok()?,
                published_at: Timestamp::from_microsecond(numbers.next()?.ok()?).ok()?,
            };
            (self.of(change) == path).then_some(change)
        };
        let mut saved = Vec::from_iter(self.subfolders().filter_map(change_of));
        saved.sort_by_key(|change| std::cmp::Reverse(change.sequence));
        saved
    }

    /// A process that has one open goes on reading it. Where the system refuses to remove an open
    /// one, it goes after a later build.
    pub(crate) fn remove_all_but(&self, kept: &Path) {
        for folder in self.subfolders().filter(|folder| folder != kept) {
            let _ = fs::remove_dir_all(folder);
        }
    }

    /// Waits up to `patience` for the file lock `name`, which ends with the file or the process.
    pub(crate) async fn lock(&self, name: &str, patience: Duration) -> io::Result<File> {
        tokio::fs::create_dir_all(&self.0).await?;
        let lock = tokio::fs::File::create(self.0.join(name)).await?.into_std().await;
        let deadline = Instant::now() + patience;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                    sleep(LOCK_POLL).await
                }
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn subfolders(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| path.is_dir())
    }
}

pub(crate) fn vectors_folder(index_folder: &Path, model: &str) -> PathBuf {
    index_folder.join(format!("vectors-{:016x}", xxh3_64(model.as_bytes())))
}
