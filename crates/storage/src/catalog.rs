//! Products, and how each store's last sync went.

use std::collections::HashMap;

use diesel::{prelude::*, upsert::excluded};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use shopwright_domain::{Product, ProductId, StoreId};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Connection, StorageError, Transaction,
    backend::BATCH_ROWS,
    schema::{products, stores},
};

/// A product in its stored form. Decoding is separate, so that it can run off the async runtime.
#[derive(Debug, Clone)]
pub struct EncodedProduct {
    id: ProductId,
    body: String,
}

impl EncodedProduct {
    /// Encodes `product`.
    pub fn new(product: &Product) -> Result<Self, StorageError> {
        Ok(Self { id: product.id(), body: serde_json::to_string(product)? })
    }

    /// The product's id.
    pub fn id(&self) -> ProductId {
        self.id
    }

    /// Changes when anything about the product does.
    pub fn digest(&self) -> i64 {
        xxh3_64(self.body.as_bytes()).cast_signed()
    }

    /// The product.
    pub fn decode(&self) -> Result<Product, StorageError> {
        Ok(serde_json::from_str(&self.body)?)
    }
}

/// Where a store's stored catalog stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoreState {
    /// Changes whenever a product does, and never returns to an earlier value. 0 before the first.
    pub catalog_version: i64,
    /// When a sync last succeeded.
    pub synced_at: Option<Timestamp>,
    /// Why the last sync failed, if it did.
    pub sync_failure: Option<String>,
}

impl Connection {
    /// The state of every store for which a sync has ended.
    pub async fn store_states(&mut self) -> Result<HashMap<StoreId, StoreState>, StorageError> {
        let (tenant, db) = self.parts();
        let rows: Vec<(String, i64, Option<i64>, Option<String>)> = stores::table
            .filter(stores::tenant.eq(tenant))
            .select((stores::id, stores::catalog_version, stores::synced_at, stores::sync_failure))
            .load(db)
            .await?;
        rows.into_iter()
            .map(|(id, catalog_version, synced_at, sync_failure)| {
                let synced_at = synced_at.map(Timestamp::from_microsecond).transpose()?;
                let state = StoreState { catalog_version, synced_at, sync_failure };
                Ok((id.parse().map_err(StorageError::corrupt)?, state))
            })
            .collect()
    }

    /// The digest of each product that `store` has on sale.
    pub async fn product_digests(
        &mut self,
        store: &StoreId,
    ) -> Result<HashMap<ProductId, i64>, StorageError> {
        let (tenant, db) = self.parts();
        let rows: Vec<(i64, i64)> = products::table
            .filter(products::tenant.eq(tenant).and(products::store.eq(store.as_str())))
            .filter(products::hidden.eq(false))
            .select((products::id, products::digest))
            .load(db)
            .await?;
        Ok(rows.into_iter().map(|(id, digest)| (ProductId(id), digest)).collect())
    }

    /// Up to `limit` of the products that `store` has on sale, in the order of their ids.
    pub async fn products_after(
        &mut self,
        store: &StoreId,
        after: Option<ProductId>,
        limit: u32,
    ) -> Result<Vec<EncodedProduct>, StorageError> {
        let (tenant, db) = self.parts();
        let rows: Vec<(i64, String)> = products::table
            .filter(products::tenant.eq(tenant).and(products::store.eq(store.as_str())))
            .filter(products::hidden.eq(false))
            .filter(products::id.gt(after.map_or(i64::MIN, |id| id.0)))
            .order(products::id)
            .limit(limit.into())
            .select((products::id, products::body))
            .load(db)
            .await?;
        Ok(rows.into_iter().map(|(id, body)| EncodedProduct { id: ProductId(id), body }).collect())
    }

    /// Those of `ids` that are on sale.
    pub async fn products(
        &mut self,
        ids: &[ProductId],
    ) -> Result<HashMap<ProductId, Product>, StorageError> {
        let (tenant, db) = self.parts();
        let rows: Vec<(i64, bool, String)> = products::table
            .filter(products::tenant.eq(tenant))
            .filter(products::id.eq_any(ids.iter().map(|id| id.0).collect::<Vec<_>>()))
            .select((products::id, products::hidden, products::body))
            .load(db)
            .await?;
        rows.into_iter()
            .filter(|(_, hidden, _)| !hidden)
            .map(|(id, _, body)| Ok((ProductId(id), serde_json::from_str(&body)?)))
            .collect()
    }
}

impl Transaction {
    /// Records how a sync of `store` ended: `Ok` with its time, or `Err` with its cause.
    pub async fn record_sync(
        &mut self,
        store: &StoreId,
        outcome: Result<Timestamp, &str>,
    ) -> Result<(), StorageError> {
        self.ensure_store(store).await?;
        let (tenant, db) = self.parts();
        let synced_at = outcome.ok().map(|time| stores::synced_at.eq(time.as_microsecond()));
        diesel::update(stores::table.find((tenant, store.as_str())))
            .set((stores::sync_failure.eq(outcome.err()), synced_at))
            .execute(db)
            .await?;
        Ok(())
    }

    /// Stores `changed` and hides `gone`. A hidden product comes back when it is stored again.
    pub async fn change_catalog(
        &mut self,
        store: &StoreId,
        changed: Vec<EncodedProduct>,
        gone: &[ProductId],
    ) -> Result<(), StorageError> {
        if changed.is_empty() && gone.is_empty() {
            return Ok(());
        }
        self.ensure_store(store).await?;
        let (tenant, db) = self.parts();
        // Random and not counted, so that a restored backup cannot repeat a version.
        // The update also locks the row, so two syncs of a store take turns.
        diesel::update(stores::table.find((tenant, store.as_str())))
            .set(stores::catalog_version.eq(rand::random::<i64>() | 1))
            .execute(db)
            .await?;
        let mut changed = changed.into_iter().peekable();
        while changed.peek().is_some() {
            let row = |product: EncodedProduct| {
                (
                    products::tenant.eq(tenant.to_owned()),
                    products::id.eq(product.id.0),
                    products::store.eq(store.to_string()),
                    products::hidden.eq(false),
                    products::digest.eq(product.digest()),
                    products::body.eq(product.body),
                )
            };
            let rows: Vec<_> = changed.by_ref().take(BATCH_ROWS).map(row).collect();
            execute_on_either!(
                &mut *db,
                diesel::insert_into(products::table)
                    .values(rows)
                    .on_conflict((products::tenant, products::id))
                    .do_update()
                    .set((
                        products::hidden.eq(false),
                        products::digest.eq(excluded(products::digest)),
                        products::body.eq(excluded(products::body)),
                    ))
            )?;
        }
        for batch in gone.chunks(BATCH_ROWS) {
            let ids: Vec<i64> = batch.iter().map(|id| id.0).collect();
            diesel::update(products::table)
                .filter(products::tenant.eq(tenant).and(products::id.eq_any(ids)))
                .set(products::hidden.eq(true))
                .execute(db)
                .await?;
        }
        Ok(())
    }

    async fn ensure_store(&mut self, store: &StoreId) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let row = (
            stores::tenant.eq(tenant.to_owned()),
            stores::id.eq(store.to_string()),
            stores::catalog_version.eq(0),
        );
        execute_on_either!(
            db,
            diesel::insert_into(stores::table).values(row).on_conflict_do_nothing()
        )?;
        Ok(())
    }
}
