//! Applies the database's change sequence to an index in place.

use std::collections::HashSet;

use shopwright_domain::{ProductId, StoreId};
use shopwright_search::{Change, Index};
use shopwright_storage::{CatalogChange, EncodedProduct, StorageError};

use crate::{
    contents::{Shared, WEAR},
    copy::SearchCopy,
    error::CopyError,
};

const PRODUCTS_PER_BATCH: usize = 2_000;
/// Searches wait while texts are indexed, so more than this are left to a new build.
const MOST_TEXT_CHANGES: usize = 2_000;

/// Whether an index could be brought up to date in place.
#[derive(PartialEq, Eq)]
pub(crate) enum Advance {
    Done,
    NeedsBuild,
}

impl SearchCopy {
    /// Applies the new changes and reservations, all at once.
    pub(crate) async fn advance(&self, contents: &Shared) -> Result<Advance, CopyError> {
        let (applied, size) = contents.read(|it| (it.applied, it.index.len())).await?;
        let mut connection = self.storage.connect().await?;
        // Read first, so that a reservation is never seen to end before the count has fallen.
        let reserved = connection.all_reserved().await?;
        let log = connection.changes_from(applied.sequence).await?;
        let Some(new) = after(applied, &log) else { return Ok(Advance::NeedsBuild) };
        let ids = connection.products_changed_by(new).await?;
        drop(connection);

        let mut changes = Vec::new();
        let mut text_changes = 0;
        for batch in ids.chunks(PRODUCTS_PER_BATCH) {
            let on_sale = self.storage.connect().await?.encoded_products(batch).await?;
            let batch = batch.to_vec();
            let stores = self.stores.clone();
            let more =
                contents.read(move |it| compare(&it.index, &stores, batch, on_sale)).await??;
            text_changes += more.iter().filter(|change| change.is_to_text()).count();
            if text_changes > MOST_TEXT_CHANGES.min(size / WEAR) {
                return Ok(Advance::NeedsBuild);
            }
            changes.extend(more);
        }
        let last = new.last().copied().unwrap_or(applied);
        let applying = contents.write(move |it| {
            let texts = it.index.text_count();
            it.index.apply(changes)?;
            it.gaps += it.index.text_count() - texts;
            it.changed.extend(ids);
            it.text_changes += text_changes;
            it.applied = last;
            it.reserved = reserved;
            Ok::<_, CopyError>(())
        });
        applying.await??;
        if text_changes > 0 {
            self.load_vectors(contents).await?;
        }
        Ok(Advance::Done)
    }
}

/// The part of `log` after `applied`. `None` if that has been pruned, or is of another history.
fn after(applied: CatalogChange, log: &[CatalogChange]) -> Option<&[CatalogChange]> {
    match log.split_first() {
        Some((first, later)) if *first == applied => Some(later),
        Some((first, _)) if applied.sequence == 0 && first.sequence == 1 => Some(log),
        None if applied.sequence == 0 => Some(log),
        _ => None,
    }
}

/// What has become of each of `ids`, of which those `on_sale` are given.
fn compare(
    index: &Index,
    stores: &[StoreId],
    ids: Vec<ProductId>,
    on_sale: Vec<EncodedProduct>,
) -> Result<Vec<Change>, StorageError> {
    let listed: HashSet<ProductId> = on_sale.iter().map(EncodedProduct::id).collect();
    let gone = ids.into_iter().filter(|id| !listed.contains(id) && index.has(*id));
    let mut changes = Vec::from_iter(gone.map(Change::gone));
    for product in on_sale {
        let product = product.decode()?;
        if stores.contains(&product.store) {
            changes.push(index.change_to(product));
        }
    }
    Ok(changes)
}
