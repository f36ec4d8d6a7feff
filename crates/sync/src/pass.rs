//! One pass over one store's catalog.

use std::collections::{HashMap, HashSet};

use futures_util::{StreamExt, TryStreamExt};
use jiff::Timestamp;
use shopwright_domain::{
    CatalogEntry, ProductId, RowProblem, StoreId,
    ports::{ConnectedStore, SourceError},
};
use shopwright_storage::{EncodedProduct, Storage, StorageError};

/// A loss of over a fifth of a catalog, and of over this many products, may be a broken export.
const UNQUESTIONED_REMOVALS: usize = 20;
const ENTRIES_PER_BATCH: usize = 1_000;

/// What to do when much of a catalog is missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Removals {
    /// Keep it on sale until a person agrees.
    Guarded,
    /// A person has agreed.
    Accepted,
}

/// What a pass did.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SyncReport {
    /// Products read.
    pub products: usize,
    /// Products that are new, changed or back.
    pub changed: usize,
    /// Products that were gone and are now hidden.
    pub hidden: usize,
    /// Products that are missing but stay on sale until the removal is accepted.
    pub held: usize,
    /// Rows that were skipped. Their stored products stay as they were.
    pub problems: Vec<RowProblem>,
    /// Why some of the catalog came from an earlier reply, if it did.
    pub stale: Option<String>,
}

/// Why a pass changed no product.
#[derive(Debug, thiserror::Error)]
pub enum SyncError {
    /// The store could not be read.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// The database could not be read or written.
    #[error(transparent)]
    Storage(#[from] StorageError),
}

/// Brings the stored catalog of `source` up to date, in one transaction. `progress` is told how
/// many products have been read.
pub async fn sync_catalog(
    storage: &Storage,
    source: &ConnectedStore,
    removals: Removals,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<SyncReport, SyncError> {
    let store = &source.store.id;
    let stored = storage.connect().await?.product_digests(store).await?;
    let outcome = read(source, stored, progress).await;
    let mut transaction = storage.begin().await?;
    match outcome {
        Ok(reading) => {
            let (report, changed, gone) = reading.decide(store, removals);
            let written = async {
                transaction.change_catalog(store, changed, &gone).await?;
                let outcome = report.stale.as_deref().map_or(Ok(Timestamp::now()), Err);
                transaction.record_sync(store, outcome).await
            };
            let written = written.await;
            transaction.finish(written).await?;
            Ok(report)
        }
        Err(error) => {
            let recorded = transaction.record_sync(store, Err(&error.to_string())).await;
            transaction.finish(recorded).await?;
            Err(error)
        }
    }
}

/// A catalog as far as it has been read. Only products that differ from the stored ones are kept.
#[derive(Default)]
struct Reading {
    stored: HashMap<ProductId, i64>,
    seen: HashSet<ProductId>,
    changed: Vec<EncodedProduct>,
    report: SyncReport,
}

async fn read(
    source: &ConnectedStore,
    stored: HashMap<ProductId, i64>,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Reading, SyncError> {
    let mut reading = Reading { stored, ..Reading::default() };
    let entries = source.catalog.read().await?;
    let mut batches = entries.try_chunks(ENTRIES_PER_BATCH);
    while let Some(batch) = batches.next().await {
        let batch = batch.map_err(|failure| failure.1)?;
        let encoding = tokio::task::spawn_blocking(move || reading.with(batch));
        reading = encoding.await.map_err(|error| SourceError(error.to_string()))??;
        progress(reading.seen.len());
    }
    if reading.seen.is_empty() {
        let cause = match reading.report.problems.as_slice() {
            [] => "the catalog is empty".to_owned(),
            all @ [first, ..] => format!("none of its {} rows can be read; {first}", all.len()),
        };
        return Err(SourceError(cause).into());
    }
    Ok(reading)
}

impl Reading {
    fn with(mut self, entries: Vec<CatalogEntry>) -> Result<Self, StorageError> {
        for entry in entries {
            match entry {
                CatalogEntry::Product(product) if self.seen.insert(product.id()) => {
                    let encoded = EncodedProduct::new(&product)?;
                    if self.stored.get(&encoded.id()) != Some(&encoded.digest()) {
                        self.changed.push(encoded);
                    }
                }
                // A list that shifts while it is paged repeats one product and drops another.
                CatalogEntry::Product(product) => self.report.problems.push(RowProblem {
                    place: format!("product {:?}", product.source_id),
                    source_id: None,
                    cause: "it is listed twice".into(),
                }),
                CatalogEntry::Problem(problem) => self.report.problems.push(problem),
                CatalogEntry::Stale(cause) => self.report.stale = Some(cause),
            }
        }
        Ok(self)
    }

    /// The report, the products to store and the ones to hide.
    fn decide(
        self,
        store: &StoreId,
        removals: Removals,
    ) -> (SyncReport, Vec<EncodedProduct>, Vec<ProductId>) {
        let Self { stored, seen, mut changed, mut report } = self;
        let named = report.problems.iter().filter_map(|problem| problem.source_id.as_ref());
        let kept: HashSet<ProductId> =
            named.map(|id| ProductId::of(store, id)).filter(|id| stored.contains_key(id)).collect();
        changed.retain(|product| !kept.contains(&product.id()));
        let missing = stored.keys().filter(|id| !seen.contains(id) && !kept.contains(id));
        let mut gone: Vec<ProductId> = missing.copied().collect();

        // A missing product may be the very row that could not be read.
        let in_doubt = report.problems.iter().any(|problem| problem.source_id.is_none());
        let is_drastic = gone.len() > UNQUESTIONED_REMOVALS && gone.len() * 5 > stored.len();
        if report.stale.is_some() || (removals == Removals::Guarded && (in_doubt || is_drastic)) {
            report.held = std::mem::take(&mut gone).len();
        }
        (report.products, report.changed, report.hidden) = (seen.len(), changed.len(), gone.len());
        (report, changed, gone)
    }
}
