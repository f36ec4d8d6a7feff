//! Gets the index for the stored catalog. On disk, it is a folder named by its stamp: whoever needs
//! it first builds it under a file lock, and the other processes open it.

use std::{
    collections::HashMap,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use shopwright_domain::StoreId;
use shopwright_search::{Index, IndexBuilder};
use shopwright_storage::{EncodedProduct, StoreState};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::{Shop, ShopError, error::blocking, message::list};

const PRODUCTS_PER_BATCH: u32 = 2_000;
const LOCK_POLL: Duration = Duration::from_millis(50);

impl Shop {
    /// Catalog versions are random, so this also tells one database from another.
    pub(super) fn stamp(&self, states: &HashMap<StoreId, StoreState>) -> u64 {
        let mut stamp = Xxh3::new();
        for store in self.stores.keys() {
            stamp.update(&states.get(store).map_or(0, |state| state.catalog_version).to_le_bytes());
        }
        stamp.digest()
    }

    /// One folder for each tenant and set of stores, so that differently configured processes do
    /// not replace each other's index.
    fn own_folder(&self) -> Option<PathBuf> {
        let name = xxh3_64(&[self.storage.secret(), list(self.stores.keys()).as_bytes()].concat());
        Some(self.settings.index_folder.as_ref()?.join(format!("{name:016x}")))
    }

    pub(super) fn index_folder(&self, stamp: u64) -> Option<PathBuf> {
        Some(self.own_folder()?.join(format!("{:016x}-{stamp:016x}", Index::format())))
    }

    /// Waits for the file lock `name`. It is released when dropped, or when the process ends.
    pub(super) async fn take_turn(&self, name: &str) -> Result<Option<File>, ShopError> {
        let Some(folder) = self.own_folder() else { return Ok(None) };
        tokio::fs::create_dir_all(&folder).await?;
        let lock = tokio::fs::File::create(folder.join(name)).await?.into_std().await;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Some(lock)),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_POLL).await,
                Err(TryLockError::Error(error)) => return Err(error.into()),
            }
        }
    }

    pub(super) async fn open_index(&self, stamp: u64) -> Result<Index, ShopError> {
        let Some((parent, folder)) = self.own_folder().zip(self.index_folder(stamp)) else {
            return self.fill(blocking(|| Ok(IndexBuilder::in_memory()?)).await?).await;
        };
        let _turn = self.take_turn("index.lock").await?;

        // A folder that a crash left half written does not open, and is built again.
        let opening = blocking(move || match Index::open(&folder) {
            Ok(index) => Ok(Ok(index)),
            Err(_) => {
                remove_indexes(&parent)?;
                fs::create_dir_all(&folder)?;
                Ok(Err(IndexBuilder::in_folder(&folder)?))
            }
        });
        match opening.await? {
            Ok(index) => Ok(index),
            Err(builder) => self.fill(builder).await,
        }
    }

    async fn fill(&self, mut builder: IndexBuilder) -> Result<Index, ShopError> {
        for store in self.stores.keys() {
            let mut after = None;
            loop {
                let mut connection = self.storage.connect().await?;
                let batch = connection.products_after(store, after, PRODUCTS_PER_BATCH).await?;
                drop(connection);
                let Some(last) = batch.last() else { break };
                after = Some(last.id());
                builder = blocking(move || {
                    let products: Result<Vec<_>, _> =
                        batch.iter().map(EncodedProduct::decode).collect();
                    builder.add(&products?)?;
                    Ok(builder)
                })
                .await?;
            }
        }
        blocking(move || Ok(builder.finish()?)).await
    }
}

/// A process that has one open goes on reading it. Where the system refuses to remove an open
/// one, it goes at a later build.
fn remove_indexes(parent: &Path) -> io::Result<()> {
    for entry in fs::read_dir(parent)? {
        let path = entry?.path();
        if path.is_dir() {
            let _ = fs::remove_dir_all(path);
        }
    }
    Ok(())
}
