//! Loads an index's vectors from the database, and makes the ones that are not there. A whole
//! table is also kept beside the index, where the next start reads it in one piece.

use std::{collections::HashMap, fs::File, io, path::PathBuf, sync::Arc, time::Duration};

use shopwright_domain::ports::Embedder;
use shopwright_search::{Index, Vector, Vectors};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Shop, ShopError, error::blocking};

const TEXTS_PER_LOAD: usize = 5_000;
/// Also the most work that is lost when the process ends.
const TEXTS_PER_BATCH: usize = 128;
/// Search uses vectors once no more than one text in this many lacks one.
const TOLERATED_GAPS: usize = 20;
const FIRST_RETRY: Duration = Duration::from_secs(10);
const LONGEST_RETRY: Duration = Duration::from_secs(30 * 60);

/// How far [`Shop::embed_missing`] has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EmbedProgress {
    /// Texts that have been given a vector.
    pub done: usize,
    /// Texts that lacked one.
    pub total: usize,
}

impl Shop {
    /// Makes and stores the vectors that the catalog lacks, and says how many that was.
    pub async fn embed_missing(
        &self,
        progress: &(dyn Fn(EmbedProgress) + Sync),
    ) -> Result<usize, ShopError> {
        let (Some(embedder), Some(start)) =
            (self.settings.embedder.as_deref(), self.catalog.current())
        else {
            return Ok(0);
        };
        embedder.prepare().await?;
        let index = &start.index;
        if start.vectors.as_ref().is_some_and(|vectors| missing(index, vectors).is_empty()) {
            return Ok(0);
        }
        let _turn = self.take_turn("vectors.lock").await?;
        let mut vectors = self.stored_vectors(embedder, index).await?;
        let places = missing(index, &vectors);
        let mut done = 0;
        for batch in places.chunks(TEXTS_PER_BATCH) {
            if self.catalog.current().is_none_or(|now| now.stamp != start.stamp) {
                return Ok(done);
            }
            progress(EmbedProgress { done, total: places.len() });
            let texts: Vec<String> = batch.iter().map(|place| index.text(*place)).collect();
            let digests: Vec<i64> = texts.iter().map(|text| digest(text)).collect();
            let made = embedder.embed_all(texts).await?;
            let made: Vec<Vector> = made.iter().map(|floats| Vector::from_floats(floats)).collect();
            let rows: Vec<_> = digests.into_iter().zip(made.iter().map(Vector::to_bytes)).collect();
            self.storage.connect().await?.save_vectors(embedder.model(), &rows).await?;
            batch.iter().zip(&made).for_each(|(place, vector)| vectors.set(*place, vector));
            done += batch.len();
        }
        let vectors = Arc::new(vectors);
        self.keep_table(embedder, start.stamp, &vectors).await;
        self.catalog.update(|snapshot| {
            if snapshot.stamp == start.stamp {
                snapshot.vectors = Some(vectors);
            }
        });
        Ok(done)
    }

    pub(super) async fn keep_embedding(&self) {
        if self.settings.embedder.is_none() {
            return;
        }
        let (mut state, mut embedded, mut retry) =
            (self.catalog.state.subscribe(), None, FIRST_RETRY);
        loop {
            // The first syncs are about to replace the index, and want the CPU.
            let stamp_due = |state: &super::State| {
                let snapshot = state.snapshot.as_ref().filter(|_| state.syncs_awaited == 0);
                snapshot.map(|snapshot| snapshot.stamp).filter(|stamp| Some(*stamp) != embedded)
            };
            let due = state.wait_for(|state| stamp_due(state).is_some()).await;
            let Some(stamp) = due.ok().and_then(|state| stamp_due(&state)) else { return };
            let outcome = self.embed_missing(&log_progress).await;
            self.catalog.update(|snapshot| snapshot.embedder_is_down = outcome.is_err());
            match outcome {
                Ok(made) => {
                    if made > 0 {
                        tracing::info!("made {made} vectors; search now goes by meaning too");
                    }
                    (embedded, retry) = (Some(stamp), FIRST_RETRY);
                }
                Err(error) => {
                    tracing::warn!("search goes by keywords only for now: {error}");
                    tokio::time::sleep(retry).await;
                    retry = LONGEST_RETRY.min(retry * 2);
                }
            }
        }
    }

    /// The stored vectors of `index`, if there are enough of them to search by.
    pub(super) async fn usable_vectors(
        &self,
        index: &Arc<Index>,
        stamp: u64,
    ) -> Result<Option<Arc<Vectors>>, ShopError> {
        let Some(embedder) = self.settings.embedder.as_deref() else { return Ok(None) };
        let (path, texts) = (self.table_path(embedder, stamp), index.text_count());
        let kept = blocking(move || {
            Ok(path.and_then(|it| Vectors::read(File::open(it).ok()?, texts).ok()))
        });
        if let Some(table) = kept.await? {
            return Ok(Some(Arc::new(table)));
        }
        let vectors = Arc::new(self.stored_vectors(embedder, index).await?);
        let gaps = missing(index, &vectors).len();
        if gaps == 0 {
            self.keep_table(embedder, stamp, &vectors).await;
        }
        Ok((gaps * TOLERATED_GAPS <= texts).then_some(vectors))
    }

    fn table_path(&self, embedder: &dyn Embedder, stamp: u64) -> Option<PathBuf> {
        Some(self.index_folder(stamp)?.join(format!("vectors-{:016x}", digest(embedder.model()))))
    }

    /// A failure only makes the next start slower.
    async fn keep_table(&self, embedder: &dyn Embedder, stamp: u64, vectors: &Arc<Vectors>) {
        let (Some(path), vectors) = (self.table_path(embedder, stamp), Arc::clone(vectors)) else {
            return;
        };
        let writing = blocking(move || {
            let file = NamedTempFile::new_in(path.with_file_name(""))?;
            vectors.write(&file)?;
            file.as_file().sync_data()?;
            Ok(file.persist(path).map_err(io::Error::from)?)
        });
        if let Err(error) = writing.await {
            tracing::debug!("the vectors were not kept beside the index: {error}");
        }
    }

    async fn stored_vectors(
        &self,
        embedder: &dyn Embedder,
        index: &Arc<Index>,
    ) -> Result<Vectors, ShopError> {
        let mut vectors = Vectors::new(index.text_count());
        let index = Arc::clone(index);
        let places = blocking(move || {
            let mut places: Vec<(i64, usize)> =
                index.texts().map(|t| digest(&t)).zip(0..).collect();
            // In the table's own order, the look-ups touch each page once.
            places.sort_unstable();
            Ok(places)
        });
        for batch in places.await?.chunks(TEXTS_PER_LOAD) {
            let digests: Vec<i64> = batch.iter().map(|(digest, _)| *digest).collect();
            let stored = self.storage.connect().await?.vectors(embedder.model(), &digests).await?;
            let stored: HashMap<i64, Vec<u8>> = stored.into_iter().collect();
            for (digest, place) in batch {
                if let Some(bytes) = stored.get(digest) {
                    vectors.set(*place, &Vector::from_bytes(bytes));
                }
            }
        }
        Ok(vectors)
    }
}

fn digest(text: &str) -> i64 {
    xxh3_64(text.as_bytes()).cast_signed()
}

fn missing(index: &Index, vectors: &Vectors) -> Vec<usize> {
    (0..index.text_count()).filter(|place| !vectors.has(*place)).collect()
}

fn log_progress(EmbedProgress { done, total }: EmbedProgress) {
    if done % (40 * TEXTS_PER_BATCH) == 0 {
        tracing::info!("making vectors: {done} of {total}");
    }
}
