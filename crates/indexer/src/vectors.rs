//! Loads an index's vectors from the database, and makes the ones that are not there. A whole
//! table is also kept beside the index, where the next start finds it.

use std::{collections::HashMap, fs, io, path::Path, time::Duration};

use shopwright_domain::ports::{EmbedError, Embedder};
use shopwright_search::Vector;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    contents::{Contents, Shared},
    copy::SearchCopy,
    error::CopyError,
    folder::vectors_folder,
};

const TEXTS_PER_LOAD: usize = 5_000;
/// Also the most work that is lost when the process ends.
pub(crate) const TEXTS_PER_BATCH: usize = 128;
/// After this long, vectors are made here too, beside another process that is making them.
const TURN_PATIENCE: Duration = Duration::from_mins(30);

/// How far [`SearchCopy::embed_missing`] has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EmbedProgress {
    /// Texts that have been given a vector.
    pub done: usize,
    /// Texts that lacked one.
    pub total: usize,
}

pub(crate) fn digest(text: &str) -> i64 {
    xxh3_64(text.as_bytes()).cast_signed()
}

impl SearchCopy {
    /// Makes and stores the vectors that the catalog lacks, and says how many that was. Changes in
    /// place do not disturb it.
    pub async fn embed_missing(
        &self,
        progress: &(dyn Fn(EmbedProgress) + Sync),
    ) -> Result<usize, CopyError> {
        let (Some(embedder), Some(contents)) = (self.embedder.as_deref(), self.contents()) else {
            return Ok(0);
        };
        embedder.prepare().await?;
        if contents.read(|it| it.gaps).await? == 0 {
            return Ok(0);
        }
        let mut _turn = None;
        if let Some(folder) = &self.folder {
            _turn = folder.lock("vectors.lock", TURN_PATIENCE).await.ok();
        }
        self.load_vectors(&contents).await?;
        let missing = contents.read(Contents::texts_without_vector).await?;
        let mut done = 0;
        for batch in missing.chunks(TEXTS_PER_BATCH) {
            if !self.contents().is_some_and(|current| current.is(&contents)) {
                return Ok(done);
            }
            progress(EmbedProgress { done, total: missing.len() });
            self.embed(embedder, &contents, batch.to_vec()).await?;
            done += batch.len();
        }
        let is_refused = move |it: &Contents| missing.iter().any(|text| !it.vectors.has(*text));
        if contents.read(is_refused).await? {
            return Err(EmbedError("the embedder's vectors differ in length".into()).into());
        }
        self.save_vectors(&contents).await;
        Ok(done)
    }

    async fn embed(
        &self,
        embedder: &dyn Embedder,
        contents: &Shared,
        batch: Vec<usize>,
    ) -> Result<(), CopyError> {
        let numbers = batch.clone();
        let texts = contents
            .read(move |it| Vec::from_iter(numbers.iter().map(|n| it.index.text(*n))))
            .await?;
        let digests = Vec::from_iter(texts.iter().map(|text| digest(text)));
        let made = embedder.embed_all(texts).await?;
        let made = Vec::from_iter(made.iter().map(|floats| Vector::from_floats(floats)));
        let rows = Vec::from_iter(digests.into_iter().zip(made.iter().map(Vector::to_bytes)));
        let model = embedder.model();
        self.storage.unflushed_transaction(async |it| it.save_vectors(model, &rows).await).await?;
        self.set_vectors(contents, batch.into_iter().zip(made).collect()).await
    }

    /// Fills the gaps that the database has vectors for.
    pub(crate) async fn load_vectors(&self, contents: &Shared) -> Result<(), CopyError> {
        let Some(embedder) = &self.embedder else { return Ok(()) };
        let missing = contents.read(|it| {
            let texts = it.texts_without_vector().into_iter();
            let mut missing =
                Vec::from_iter(texts.map(|text| (digest(&it.index.text(text)), text)));
            // In the table's own order, the look-ups touch each page once.
            missing.sort_unstable();
            missing
        });
        for batch in missing.await?.chunks(TEXTS_PER_LOAD) {
            let digests = Vec::from_iter(batch.iter().map(|(digest, _)| *digest));
            let stored = self.storage.connect().await?.vectors(embedder.model(), &digests).await?;
            let stored: HashMap<i64, Vec<u8>> = stored.into_iter().collect();
            let found = batch.iter().filter_map(|(digest, text)| {
                Some((*text, Vector::from_bytes(stored.get(digest)?)))
            });
            self.set_vectors(contents, found.collect()).await?;
        }
        Ok(())
    }

    async fn set_vectors(
        &self,
        contents: &Shared,
        vectors: Vec<(usize, Vector)>,
    ) -> Result<(), CopyError> {
        let setting = contents.write(move |it| {
            for (text, vector) in vectors {
                if !it.vectors.has(text) {
                    it.vectors.set(text, &vector);
                    it.gaps -= usize::from(it.vectors.has(text));
                }
            }
            it.summary()
        });
        let summary = setting.await?;
        self.status.send_modify(|status| {
            if status.contents.as_ref().is_some_and(|current| current.is(contents)) {
                status.summary = summary;
            }
        });
        Ok(())
    }

    /// Keeps a whole table beside its index. A failure only makes the next start slower.
    pub(crate) async fn save_vectors(&self, contents: &Shared) {
        let Some(model) = self.embedder.as_ref().map(|it| it.model().to_owned()) else { return };
        let saving = contents.read(move |it| match &it.base.folder {
            Some(folder) if it.gaps == 0 && it.base.texts > 0 && !it.base.has_vectors => {
                save_table(it, folder, &model).map(|()| true)
            }
            _ => Ok(false),
        });
        match saving.await {
            Ok(Ok(true)) => _ = contents.write(|it| it.base.has_vectors = true).await,
            Ok(Err(error)) => {
                tracing::debug!("the vectors were not kept beside the index: {error}")
            }
            Ok(Ok(false)) | Err(_) => {}
        }
    }
}

/// Another process may have the old files mapped, so they are replaced and never written over.
fn save_table(contents: &Contents, index_folder: &Path, model: &str) -> io::Result<()> {
    let written = tempfile::tempdir_in(index_folder)?;
    contents.vectors.save(written.path(), contents.base.texts)?;
    let target = vectors_folder(index_folder, model);
    let _ = fs::remove_dir_all(&target);
    fs::rename(written.path(), target)
}
