//! The products that are on sale.

use std::collections::HashMap;

use diesel::{prelude::*, sql_types::Text};
use diesel_async::RunQueryDsl;
use serde::{Deserialize, Serialize};
use shopwright_domain::{Product, ProductId, StoreId};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Connection, StorageError, backend::BATCH_ROWS, product_keys::ProductKeys, schema::products,
};

diesel::define_sql_function!(fn octet_length(text: Text) -> Integer);

/// A product in its stored form. Decoding is separate, so that it can run off the async runtime.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EncodedProduct {
    pub(crate) id: ProductId,
    pub(crate) digest: i64,
    pub(crate) body: String,
}

impl EncodedProduct {
    /// The product's id.
    pub fn id(&self) -> ProductId {
        self.id
    }

    /// Changes whenever anything about the product does.
    pub fn digest(&self) -> i64 {
        self.digest
    }

    /// The product.
    pub fn decode(&self) -> Result<Product, StorageError> {
        Ok(serde_json::from_str(&self.body)?)
    }

    fn from_row((id, digest, body): (i64, i64, String)) -> Self {
        Self { id: ProductId(id), digest, body }
    }
}

/// A product that is about to be stored.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ChangedProduct {
    pub(crate) encoded: EncodedProduct,
    pub(crate) keys: ProductKeys,
}

impl ChangedProduct {
    /// `product`, unless it has the `stored` digest.
    pub fn new(product: &Product, stored: Option<i64>) -> Result<Option<Self>, StorageError> {
        let body = serde_json::to_string(product)?;
        let digest = xxh3_64(body.as_bytes()).cast_signed();
        if stored == Some(digest) {
            return Ok(None);
        }
        let encoded = EncodedProduct { id: product.id(), digest, body };
        Ok(Some(Self { encoded, keys: ProductKeys::of(product) }))
    }

    /// The product's id.
    pub fn id(&self) -> ProductId {
        self.encoded.id
    }
}

/// The products of `$tenant` that are on sale. A macro, since the query's type has no short name.
macro_rules! on_sale {
    ($tenant:expr) => {
        products::table.filter(products::tenant.eq($tenant).and(products::hidden.eq(false)))
    };
}

pub(crate) fn raw_ids(ids: &[ProductId]) -> Vec<i64> {
    ids.iter().map(|id| id.0).collect()
}

impl Connection {
    /// The digest of each product that `store` has on sale.
    pub async fn product_digests(
        &mut self,
        store: &StoreId,
    ) -> Result<HashMap<ProductId, i64>, StorageError> {
        let (tenant, db) = self.parts();
        let rows: Vec<(i64, i64)> = on_sale!(tenant)
            .filter(products::store.eq(store.as_str()))
            .select((products::id, products::digest))
            .load(db)
            .await?;
        Ok(rows.into_iter().map(|(id, digest)| (ProductId(id), digest)).collect())
    }

    /// The digest of each of `ids` that is on sale.
    pub async fn digests_of(
        &mut self,
        ids: &[ProductId],
    ) -> Result<HashMap<ProductId, i64>, StorageError> {
        let (tenant, db) = self.parts();
        let mut digests = HashMap::new();
        for batch in ids.chunks(BATCH_ROWS) {
            let rows = on_sale!(tenant).filter(products::id.eq_any(raw_ids(batch)));
            let rows: Vec<(i64, i64)> =
                rows.select((products::id, products::digest)).load(db).await?;
            digests.extend(rows.into_iter().map(|(id, digest)| (ProductId(id), digest)));
        }
        Ok(digests)
    }

    /// How many bytes each of a cart's worth of `ids` takes, if it is on sale.
    pub async fn sizes_of_products(
        &mut self,
        ids: &[ProductId],
    ) -> Result<HashMap<ProductId, usize>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = on_sale!(tenant).filter(products::id.eq_any(raw_ids(ids)));
        let sizes: Vec<(i64, i32)> =
            rows.select((products::id, octet_length(products::body))).load(db).await?;
        Ok(sizes
            .into_iter()
            .map(|(id, size)| (ProductId(id), size.unsigned_abs() as usize))
            .collect())
    }

    /// Up to `limit` of the products that `store` has on sale, in the order of their ids.
    pub async fn products_after(
        &mut self,
        store: &StoreId,
        after: Option<ProductId>,
        limit: u32,
    ) -> Result<Vec<EncodedProduct>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = on_sale!(tenant)
            .filter(products::store.eq(store.as_str()))
            .filter(products::id.gt(after.map_or(i64::MIN, |id| id.0)))
            .order(products::id)
            .limit(limit.into())
            .select((products::id, products::digest, products::body));
        Ok(rows.load(db).await?.into_iter().map(EncodedProduct::from_row).collect())
    }

    /// Those of `ids` that are on sale, decoded off the async runtime.
    pub async fn products(
        &mut self,
        ids: &[ProductId],
    ) -> Result<HashMap<ProductId, Product>, StorageError> {
        let encoded = self.encoded_products(ids).await?;
        let decode =
            move || encoded.iter().map(|product| Ok((product.id, product.decode()?))).collect();
        tokio::task::spawn_blocking(decode).await.map_err(StorageError::corrupt)?
    }

    /// Those of `ids` that are on sale, not yet decoded.
    pub async fn encoded_products(
        &mut self,
        ids: &[ProductId],
    ) -> Result<Vec<EncodedProduct>, StorageError> {
        let (tenant, db) = self.parts();
        let mut all = Vec::new();
        for batch in ids.chunks(BATCH_ROWS) {
            let rows = on_sale!(tenant).filter(products::id.eq_any(raw_ids(batch))).select((
                products::id,
                products::digest,
                products::body,
            ));
            all.extend(rows.load(db).await?.into_iter().map(EncodedProduct::from_row));
        }
        Ok(all)
    }
}
