//! Opens the index on disk, or builds one from the stored catalog.

use std::{fs, time::Duration};

use shopwright_search::{Index, IndexBuilder, Vectors};
use shopwright_storage::{CatalogChange, EncodedProduct};

use crate::{
    contents::{Contents, Shared},
    copy::SearchCopy,
    error::{CopyError, blocking},
    folder::{IndexFolder, vectors_folder},
};

const PRODUCTS_PER_BATCH: u32 = 2_000;
/// How long another process may take over the build that this one needs too.
const BUILD_PATIENCE: Duration = Duration::from_mins(1);

impl SearchCopy {
    /// The latest index on disk that is whole.
    pub(crate) async fn open_latest(&self) -> Result<Option<Shared>, CopyError> {
        let Some(folder) = self.folder.clone() else { return Ok(None) };
        let listing = folder.clone();
        for change in blocking(move || listing.saved()).await? {
            if let Some(contents) = self.open(&folder, change).await? {
                return Ok(Some(contents));
            }
        }
        Ok(None)
    }

    /// An index of the catalog as it is now. If the disk cannot take it, it is held in memory.
    pub(crate) async fn build(&self) -> Result<Shared, CopyError> {
        if let Some(folder) = &self.folder {
            match self.build_on_disk(folder).await {
                Err(CopyError::Index(error)) => tracing::warn!("{error}; it is built in memory"),
                built => return built,
            }
        }
        let change = self.last_change().await?;
        let index = self.fill(blocking(IndexBuilder::in_memory).await??).await?;
        self.with_stored_vectors(Contents::new(index, change, None, None)).await
    }

    async fn build_on_disk(&self, folder: &IndexFolder) -> Result<Shared, CopyError> {
        let _turn = folder.lock("index.lock", BUILD_PATIENCE).await?;
        let change = self.last_change().await?;
        if let Some(contents) = self.open(folder, change).await? {
            return Ok(contents);
        }
        let path = folder.of(change);
        let target = path.clone();
        let starting = blocking(move || {
            let _ = fs::remove_dir_all(&target);
            fs::create_dir_all(&target)?;
            IndexBuilder::in_folder(&target)
        });
        let index = self.fill(starting.await??).await?;
        let folder = folder.clone();
        let kept = path.clone();
        blocking(move || folder.remove_all_but(&kept)).await?;
        self.with_stored_vectors(Contents::new(index, change, Some(path), None)).await
    }

    /// `None` if it is not there, half written or damaged.
    async fn open(
        &self,
        folder: &IndexFolder,
        change: CatalogChange,
    ) -> Result<Option<Shared>, CopyError> {
        let path = folder.of(change);
        let of_index = path.clone();
        let of_vectors = self.embedder.as_ref().map(|it| vectors_folder(&path, it.model()));
        let (index, vectors) = tokio::try_join!(
            blocking(move || Index::open(&of_index)),
            blocking(move || Vectors::open(&of_vectors?).ok()),
        )?;
        match index {
            Ok(index) => self
                .with_stored_vectors(Contents::new(index, change, Some(path), vectors))
                .await
                .map(Some),
            Err(error) => {
                if error.is_damage() {
                    tracing::warn!("{error}; it is built again");
                }
                Ok(None)
            }
        }
    }

    async fn with_stored_vectors(&self, contents: Contents) -> Result<Shared, CopyError> {
        let has_gaps = contents.gaps > 0;
        let contents = Shared::new(contents);
        if has_gaps {
            self.load_vectors(&contents).await?;
            self.save_vectors(&contents).await;
        }
        Ok(contents)
    }

    async fn last_change(&self) -> Result<CatalogChange, CopyError> {
        Ok(self.storage.connect().await?.last_change().await?.unwrap_or_default())
    }

    async fn fill(&self, mut builder: IndexBuilder) -> Result<Index, CopyError> {
        for store in &self.stores {
            let mut after = None;
            loop {
                let batch = self
                    .storage
                    .connect()
                    .await?
                    .products_after(store, after, PRODUCTS_PER_BATCH)
                    .await?;
                let Some(last) = batch.last() else { break };
                after = Some(last.id());
                let adding = blocking(move || {
                    let products: Result<Vec<_>, _> =
                        batch.iter().map(EncodedProduct::decode).collect();
                    builder.add(&products?)?;
                    Ok::<_, CopyError>(builder)
                });
                builder = adding.await??;
            }
        }
        Ok(blocking(move || builder.finish()).await??)
    }
}
