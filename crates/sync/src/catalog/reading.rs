//! Compares a catalog with the stored one as it is read. Nothing is stored before all of it is.

use std::{
    collections::{HashMap, HashSet},
    io::{self, BufReader, BufWriter, Read, Seek, Write},
};

use futures_util::{StreamExt, TryStreamExt};
use shopwright_domain::{
    CatalogEntry, DeliveryMethod, Product, ProductId, RowProblem, StoreId,
    ports::{CatalogStream, SourceError},
};
use shopwright_storage::{ChangedProduct, Storage, StorageError};
use tempfile::SpooledTempFile;

use super::{Removals, SyncError, SyncReport};

/// A loss of over a fifth of a catalog, and of over this many products, may be a broken export.
const UNQUESTIONED_REMOVALS: usize = 20;
const ENTRIES_PER_BATCH: usize = 1_000;
const CHANGES_IN_MEMORY: usize = 8 << 20;
const RUN_BYTES: usize = 32 << 20;

/// How much of a catalog a pass reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Whole,
    Changes,
}

pub(super) struct Reading {
    store: StoreId,
    extent: Extent,
    stored: HashMap<ProductId, i64>,
    seen: HashSet<ProductId>,
    withdrawn: HashSet<ProductId>,
    /// The products that differ from the stored ones, in batches of `batch_sizes` bytes.
    changed: BufWriter<SpooledTempFile>,
    batch_sizes: Vec<usize>,
    delivery: Option<Vec<DeliveryMethod>>,
    /// The stored product of a last row that may be cut off.
    doubted: Option<(Product, RowProblem)>,
    pub(super) report: SyncReport,
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, SyncError> + Send + 'static,
) -> Result<T, SyncError> {
    tokio::task::spawn_blocking(work).await.map_err(io::Error::other)?
}

/// The next batches of `changes`, by id. Ids are hashes, so in the order of the catalog each
/// transaction would rewrite pages all over the database's indexes.
fn sorted_run(
    changes: &mut impl Read,
    sizes: &mut impl Iterator<Item = usize>,
) -> io::Result<Vec<ChangedProduct>> {
    let (mut run, mut taken) = (Vec::new(), 0);
    while taken < RUN_BYTES
        && let Some(size) = sizes.next()
    {
        let mut bytes = vec![0; size];
        changes.read_exact(&mut bytes)?;
        run.extend(postcard::from_bytes::<Vec<_>>(&bytes).map_err(io::Error::other)?);
        taken += size;
    }
    run.sort_unstable_by_key(ChangedProduct::id);
    Ok(run)
}

impl Reading {
    pub(super) fn new(store: StoreId, extent: Extent, stored: HashMap<ProductId, i64>) -> Self {
        Self {
            store,
            extent,
            stored,
            seen: HashSet::new(),
            withdrawn: HashSet::new(),
            changed: BufWriter::new(SpooledTempFile::new(CHANGES_IN_MEMORY)),
            batch_sizes: Vec::new(),
            delivery: None,
            doubted: None,
            report: SyncReport::default(),
        }
    }

    /// Amendments are laid over the products in `storage`, if there is one.
    pub(super) async fn take_in(
        mut self,
        entries: CatalogStream<'_>,
        storage: Option<&Storage>,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Self, SyncError> {
        let mut batches = entries.try_chunks(ENTRIES_PER_BATCH);
        while let Some(batch) = batches.next().await {
            let batch = self.amended(batch.map_err(|failure| failure.1)?, storage).await?;
            self = blocking(move || self.with(batch)).await?;
            progress(self.seen.len());
        }
        self.report.products = self.seen.len();
        if self.seen.is_empty() && (self.extent == Extent::Whole || self.stored.is_empty()) {
            let cause = match self.report.problems.as_slice() {
                [] => "the catalog is empty".to_owned(),
                all @ [first, ..] => format!("none of its {} rows can be read; {first}", all.len()),
            };
            return Err(SourceError(cause).into());
        }
        Ok(self)
    }

    async fn amended(
        &mut self,
        entries: Vec<CatalogEntry>,
        storage: Option<&Storage>,
    ) -> Result<Vec<CatalogEntry>, StorageError> {
        let id_of = |entry: &CatalogEntry| match entry {
            CatalogEntry::Amendment(part) => Some(ProductId::of(&self.store, &part.source_id)),
            CatalogEntry::Unterminated(row) => {
                Some(ProductId::of(&self.store, row.source_id.as_ref()?))
            }
            _ => None,
        };
        let ids: Vec<ProductId> = entries.iter().filter_map(id_of).collect();
        let mut stored = match storage.filter(|_| !ids.is_empty()) {
            Some(storage) => storage.connect().await?.products(&ids).await?,
            None => HashMap::new(),
        };
        let whole = entries.into_iter().filter_map(|entry| match (id_of(&entry), entry) {
            (Some(id), CatalogEntry::Amendment(part)) => part.applied_to(stored.remove(&id)),
            (Some(id), CatalogEntry::Unterminated(row)) => {
                self.doubted = stored.remove(&id).map(|stored| (stored, row));
                None
            }
            (_, CatalogEntry::Product(product)) => {
                let doubted = self.doubted.take_if(|(stored, _)| {
                    product.source_id == stored.source_id && product.is_truncation_of(stored)
                });
                // With no id, the problem also holds back the removal of whatever followed the cut.
                Some(doubted.map_or(CatalogEntry::Product(product), |(_, row)| {
                    CatalogEntry::Problem(RowProblem { source_id: None, ..row })
                }))
            }
            (_, entry) => Some(entry),
        });
        Ok(whole.collect())
    }

    fn with(mut self, entries: Vec<CatalogEntry>) -> Result<Self, SyncError> {
        let mut changed = Vec::new();
        for entry in entries {
            match entry {
                CatalogEntry::Product(product) if self.seen.insert(product.id()) => {
                    self.report.currency.get_or_insert(product.currency);
                    changed.extend(ChangedProduct::new(
                        &product,
                        self.stored.get(&product.id()).copied(),
                    )?);
                }
                // A list that shifts while it is paged repeats one product and drops another.
                CatalogEntry::Product(product) => self.report.problems.push(RowProblem {
                    place: format!("product {:?}", product.source_id),
                    source_id: None,
                    cause: "it is listed twice".into(),
                }),
                CatalogEntry::Withdrawn(id) => {
                    self.withdrawn.insert(ProductId::of(&self.store, &id));
                }
                CatalogEntry::Problem(problem) => self.report.problems.push(problem),
                CatalogEntry::Delivery(methods) => self.delivery = Some(methods),
                CatalogEntry::Partial | CatalogEntry::Amendment(_) => self.extent = Extent::Changes,
                CatalogEntry::Unterminated(_) => {}
                CatalogEntry::Stale(cause) => self.report.stale = Some(cause),
            }
        }
        if !changed.is_empty() {
            let bytes = postcard::to_stdvec(&changed).map_err(io::Error::other)?;
            self.changed.write_all(&bytes)?;
            self.batch_sizes.push(bytes.len());
        }
        Ok(self)
    }

    /// Stores what has changed, and hides what is gone.
    pub(super) async fn store(
        mut self,
        storage: &Storage,
        removals: Removals,
        delivery: &mut Vec<DeliveryMethod>,
    ) -> Result<SyncReport, SyncError> {
        let named = self.report.problems.iter().filter_map(|problem| problem.source_id.as_ref());
        let named = named.map(|id| ProductId::of(&self.store, id));
        let kept: HashSet<ProductId> = named.filter(|id| self.stored.contains_key(id)).collect();
        let gone = self.gone(&kept, removals);

        let mut changes = blocking(move || {
            let mut file = self.changed.into_inner().map_err(io::IntoInnerError::into_error)?;
            file.rewind()?;
            Ok(BufReader::new(file))
        })
        .await?;
        let mut sizes = self.batch_sizes.into_iter();
        while sizes.len() > 0 {
            let mut run;
            (changes, sizes, run) = blocking(move || {
                let run = sorted_run(&mut changes, &mut sizes)?;
                Ok((changes, sizes, run.into_iter()))
            })
            .await?;
            while run.len() > 0 {
                let batch =
                    run.by_ref().take(ENTRIES_PER_BATCH).filter(|it| !kept.contains(&it.id()));
                let batch = Vec::from_iter(batch);
                self.report.changed += batch.len();
                storage.stage_products(&self.store, batch, &[]).await?;
            }
        }
        for batch in gone.chunks(ENTRIES_PER_BATCH) {
            storage.stage_products(&self.store, Vec::new(), batch).await?;
        }
        if self.extent == Extent::Whole || self.delivery.is_some() {
            *delivery = self.delivery.unwrap_or_default();
        }
        Ok(SyncReport { hidden: gone.len(), ..self.report })
    }

    fn gone(&mut self, kept: &HashSet<ProductId>, removals: Removals) -> Vec<ProductId> {
        let is_gone = |id: &ProductId| {
            (self.extent == Extent::Whole || self.withdrawn.contains(id))
                && !self.seen.contains(id)
                && !kept.contains(id)
        };
        let gone: Vec<ProductId> = self.stored.keys().copied().filter(is_gone).collect();
        // A missing product may be the very row that could not be read.
        let in_doubt = self.report.problems.iter().any(|problem| problem.source_id.is_none());
        let is_drastic = gone.len() > UNQUESTIONED_REMOVALS && gone.len() * 5 > self.stored.len();
        if self.report.stale.is_some()
            || (removals == Removals::Guarded && (in_doubt || is_drastic))
        {
            self.report.held = gone.len();
            return Vec::new();
        }
        gone
    }
}
