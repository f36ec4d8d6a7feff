//! Stores a pass whole or not at all: its products, its effect on the reservations, and its state.

use std::collections::HashSet;

use shopwright_domain::{ProductId, StoreId};
use shopwright_storage::{CatalogVersion, Storage, StorageError, SyncState, Transaction};

use super::{
    error::{SyncError, blocking},
    reading::Changes,
    report::SyncReport,
    spool::Spool,
};

/// Short enough a transaction for carts and searches to go on around it.
const PRODUCTS_PER_BATCH: usize = 1_000;

pub(super) async fn commit(
    storage: &Storage,
    version: &CatalogVersion,
    mut changes: Changes,
    before: &SyncState,
    after: &SyncState,
) -> Result<SyncReport, SyncError> {
    let store = &version.store;
    let has_draft = !changes.changed.is_empty() || !changes.gone.is_empty();
    let written =
        if has_draft { write_draft(storage, version, &mut changes).await? } else { HashSet::new() };
    let mut replaced = Vec::from_iter(
        written.iter().copied().filter(|id| changes.stored.digests.contains_key(id)),
    );
    let added = written.len() - replaced.len();
    let product_count = (changes.stored.count + added).saturating_sub(changes.gone.len());

    shopwright_orders::change(storage, async |book| {
        record(book.transaction(), store, before, after).await?;
        if has_draft {
            book.transaction().publish_draft(version, product_count).await?;
        }
        let reserved = book.transaction().reserved_products(store).await?;
        if !written.is_empty() {
            let gone: HashSet<&ProductId> = changes.gone.iter().collect();
            let may_have_moved = |id: &ProductId| {
                written.contains(id) || gone.contains(id) || changes.was_hidden(*id)
            };
            let moved = Vec::from_iter(reserved.iter().map(|(id, _)| *id).filter(may_have_moved));
            book.follow_variants(&moved, &changes.parents).await?;
        }
        let may_end = |(id, is_counted): &(ProductId, bool)| {
            changes.has_read(*id) && (*is_counted || written.contains(id))
        };
        let read = Vec::from_iter(reserved.into_iter().filter(may_end).map(|(id, _)| id));
        book.read_counts(version, &read).await
    })
    .await?;

    replaced.extend(&changes.gone);
    replaced.sort_unstable();
    if let Err(error) = storage.drop_replaced(version, &replaced).await {
        tracing::warn!("{store}: old versions of products stay until they next change: {error}");
    }
    Ok(SyncReport { changed: written.len(), ..changes.report })
}

pub(super) async fn record_failure(
    storage: &Storage,
    store: &StoreId,
    before: &SyncState,
    error: &SyncError,
) -> Result<(), StorageError> {
    let failed = SyncState { failure: Some(error.to_string()), ..before.clone() };
    shopwright_orders::change(storage, async |book| {
        record(book.transaction(), store, before, &failed).await
    })
    .await
}

/// Fails if another pass has committed since this one began, since it compared with older products.
async fn record(
    transaction: &mut Transaction,
    store: &StoreId,
    before: &SyncState,
    after: &SyncState,
) -> Result<(), StorageError> {
    if transaction.sync_state(store).await?.synced_at != before.synced_at {
        return Err(StorageError::TakenOver);
    }
    transaction.record_sync(store, after).await
}

/// Returns the products that have a new version on sale in it.
async fn write_draft(
    storage: &Storage,
    version: &CatalogVersion,
    changes: &mut Changes,
) -> Result<HashSet<ProductId>, SyncError> {
    storage.open_draft(version).await?;
    let mut written = HashSet::new();
    let mut spool = std::mem::replace(&mut changes.changed, Spool::new());
    while !spool.is_empty() {
        let (rest, mut run) =
            blocking(move || Ok(spool.sorted_run().map(|run| (spool, run))?)).await?;
        spool = rest;
        run.retain(|product| !changes.skipped.contains(&product.id()));
        written.extend(run.iter().map(|product| product.id()));
        let mut run = run.into_iter();
        while run.len() > 0 {
            let batch = run.by_ref().take(PRODUCTS_PER_BATCH).collect();
            storage.add_to_draft(version, batch, &[]).await?;
        }
    }
    for batch in changes.gone.chunks(PRODUCTS_PER_BATCH) {
        storage.add_to_draft(version, Vec::new(), batch).await?;
    }
    storage.finish_draft(written.len()).await?;
    Ok(written)
}
