//! Products.

use std::collections::HashMap;

use diesel::{prelude::*, upsert::excluded};
use diesel_async::RunQueryDsl;
use serde::{Deserialize, Serialize};
use shopwright_domain::{Product, ProductId, StoreId};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Connection, Storage, StorageError, Transaction, backend::BATCH_ROWS, schema::products,
    stock_keys::StockKeys,
};

/// A product in its stored form. Decoding is separate, so that it can run off the async runtime.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EncodedProduct {
    id: ProductId,
    body: String,
}

impl EncodedProduct {
    /// The product's id.
    pub fn id(&self) -> ProductId {
        self.id
    }

    fn digest(&self) -> i64 {
        xxh3_64(self.body.as_bytes()).cast_signed()
    }

    /// The product.
    pub fn decode(&self) -> Result<Product, StorageError> {
        Ok(serde_json::from_str(&self.body)?)
    }
}

/// A product that is about to be stored.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ChangedProduct {
    encoded: EncodedProduct,
    keys: StockKeys,
}

impl ChangedProduct {
    /// `product`, unless it has the `stored` digest, from [`Connection::product_digests`].
    pub fn new(product: &Product, stored: Option<i64>) -> Result<Option<Self>, StorageError> {
        let encoded = EncodedProduct { id: product.id(), body: serde_json::to_string(product)? };
        Ok((stored != Some(encoded.digest()))
            .then(|| Self { encoded, keys: StockKeys::of(product) }))
    }

    /// Those of `current` that are not among `stored`.
    pub fn differing(current: &[Product], stored: &[Product]) -> Result<Vec<Self>, StorageError> {
        let differing = current.iter().filter(|product| !stored.contains(product));
        differing.filter_map(|product| Self::new(product, None).transpose()).collect()
    }

    /// The product's id.
    pub fn id(&self) -> ProductId {
        self.encoded.id
    }
}

impl Connection {
    /// How many products `store` has on sale.
    pub async fn product_count(&mut self, store: &StoreId) -> Result<i64, StorageError> {
        let (tenant, db) = self.parts();
        Ok(products::table
            .filter(products::tenant.eq(tenant).and(products::store.eq(store.as_str())))
            .filter(products::hidden.eq(false))
            .count()
            .get_result(db)
            .await?)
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
        let encoded = self.encoded_products(ids).await?;
        encoded.iter().map(|product| Ok((product.id, product.decode()?))).collect()
    }

    /// Those of `ids` that are on sale, not yet decoded.
    pub async fn encoded_products(
        &mut self,
        ids: &[ProductId],
    ) -> Result<Vec<EncodedProduct>, StorageError> {
        let (tenant, db) = self.parts();
        let rows: Vec<(i64, bool, String)> = products::table
            .filter(products::tenant.eq(tenant))
            .filter(products::id.eq_any(ids.iter().map(|id| id.0).collect::<Vec<_>>()))
            .select((products::id, products::hidden, products::body))
            .load(db)
            .await?;
        let on_sale = rows.into_iter().filter(|(_, hidden, _)| !hidden);
        Ok(on_sale.map(|(id, _, body)| EncodedProduct { id: ProductId(id), body }).collect())
    }
}

impl Storage {
    /// Stores one batch of a sync, in a transaction short enough for searches to go on around it.
    /// Search takes it in after [`Transaction::publish_catalog`].
    pub async fn stage_products(
        &self,
        store: &StoreId,
        changed: Vec<ChangedProduct>,
        gone: &[ProductId],
    ) -> Result<(), StorageError> {
        let mut transaction = Transaction::begin(self.connect_unflushed().await?).await?;
        let written = transaction.write_products(store, changed, gone).await;
        transaction.finish(written).await
    }
}

impl Transaction {
    /// Stores `changed` and hides `gone`. A hidden product comes back when it is stored again.
    pub async fn change_catalog(
        &mut self,
        store: &StoreId,
        changed: Vec<ChangedProduct>,
        gone: &[ProductId],
    ) -> Result<(), StorageError> {
        self.write_products(store, changed, gone).await?;
        self.publish_catalog(store).await.map(drop)
    }

    async fn write_products(
        &mut self,
        store: &StoreId,
        changed: Vec<ChangedProduct>,
        gone: &[ProductId],
    ) -> Result<(), StorageError> {
        if changed.is_empty() && gone.is_empty() {
            return Ok(());
        }
        self.mark_unindexed(store).await?;
        let mut changed = changed.into_iter().peekable();
        while changed.peek().is_some() {
            let batch =
                changed.by_ref().take(BATCH_ROWS).map(|it| ((it.id(), it.keys), it.encoded));
            let (keys, encoded): (_, Vec<_>) = batch.unzip();
            self.write_stock_keys(store, keys).await?;
            let (tenant, db) = self.parts();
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
            let rows: Vec<_> = encoded.into_iter().map(row).collect();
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
        let (tenant, db) = self.parts();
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
}
