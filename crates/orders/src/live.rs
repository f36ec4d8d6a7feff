//! What a store says when it is asked about a few products replaces what the last sync read, for
//! every shopper.

use std::collections::HashMap;

use shopwright_domain::{Product, ProductId, StoreId};
use shopwright_storage::{CatalogVersion, ChangedProduct, Storage, StorageError};

/// A question to a store about some of its products. Begin it before the store is asked.
pub struct LiveReading<'a> {
    storage: &'a Storage,
    version: CatalogVersion,
    stored: HashMap<ProductId, Product>,
}

impl<'a> LiveReading<'a> {
    /// A reading of those of `ids` that `store` has on sale.
    pub async fn begin(
        storage: &'a Storage,
        store: &StoreId,
        ids: &[ProductId],
    ) -> Result<Self, StorageError> {
        let mut connection = storage.connect().await?;
        let version = connection.next_version(store, storage.now()).await?;
        let mut stored = connection.products(ids).await?;
        stored.retain(|_, product| product.store == *store);
        Ok(Self { storage, version, stored })
    }

    /// The products as they are stored.
    pub fn stored(&self) -> Vec<Product> {
        self.stored.values().cloned().collect()
    }

    /// Stores the products as they are now, and ends the reservations that their counts include.
    /// It takes no lock if there is nothing to do.
    pub async fn finish(self, current: &[Product]) -> Result<(), StorageError> {
        let mut read = Vec::new();
        let mut changed = Vec::new();
        for product in current {
            let Some(stored) = self.stored.get(&product.id()) else { continue };
            read.push(product.id());
            if stored != product {
                changed.extend(ChangedProduct::new(product, None)?);
            }
        }
        if changed.is_empty() {
            let reservations =
                self.storage.connect().await?.reservations_of_products(&read).await?;
            if reservations.iter().all(|reservation| reservation.counted_at.is_none()) {
                return Ok(());
            }
        }
        crate::change(self.storage, async |book| {
            if !changed.is_empty() {
                book.transaction().update_products(&self.version, changed).await?;
            }
            book.read_counts(&self.version, &read).await
        })
        .await
    }
}
