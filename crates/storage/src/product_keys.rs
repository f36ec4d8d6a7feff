//! What the staff's stock questions narrow a catalog by, so that they need not decode all of it.

use std::collections::BTreeSet;

use diesel::{prelude::*, sql_types::Bool, upsert::excluded};
use diesel_async::RunQueryDsl;
use serde::{Deserialize, Serialize};
use shopwright_domain::{Product, ProductId, StoreId, text};

use crate::{
    CatalogVersion, Connection, StorageError, Transaction, backend::MultiBackend,
    schema::product_keys,
};

/// Which products may answer a question. Some that pass will not.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sieve {
    /// A variant's count is at most this.
    StockUpTo(u32),
    /// A word of its names, options or codes starts with one of these, which are [`text::words`].
    /// With none, every product passes.
    AnyWordStarting(Vec<String>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct ProductKeys {
    least_stock: Option<i64>,
    /// Each follows a space.
    words: String,
}

impl ProductKeys {
    pub(crate) fn of(product: &Product) -> Self {
        let counts = product.variants.iter().filter_map(|it| it.stock.units()).map(i64::from);
        let of_variants = product.variants.iter().flat_map(|it| it.labels().chain(it.codes()));
        let texts = product.names().chain([&*product.source_id]).chain(of_variants);
        let words = BTreeSet::from_iter(text::words(&Vec::from_iter(texts).join(" ")));
        Self { least_stock: counts.min(), words: words.iter().flat_map(|it| [" ", it]).collect() }
    }
}

type Condition = Box<dyn BoxableExpression<product_keys::table, MultiBackend, SqlType = Bool>>;

impl Sieve {
    fn condition(&self) -> Condition {
        let starts = |start: &String| -> Condition {
            Box::new(product_keys::words.like(format!("% {start}%")))
        };
        match self {
            Self::StockUpTo(units) => {
                Box::new(product_keys::least_stock.assume_not_null().le(i64::from(*units)))
            }
            Self::AnyWordStarting(all) => {
                let any = all.iter().map(starts).reduce(|one, other| Box::new(one.or(other)));
                any.unwrap_or_else(|| Box::new(product_keys::words.is_not_null()))
            }
        }
    }
}

impl Connection {
    /// The products of `store` that pass `sieve`, hidden ones included.
    pub async fn sieved_products(
        &mut self,
        store: &StoreId,
        sieve: &Sieve,
    ) -> Result<Vec<ProductId>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = product_keys::table
            .filter(product_keys::tenant.eq(tenant).and(product_keys::store.eq(store.as_str())))
            .select(product_keys::id);
        let mut ids: Vec<i64> = rows.into_boxed().filter(sieve.condition()).load(db).await?;
        // While a sync commits, a product has two versions.
        ids.sort_unstable();
        ids.dedup();
        Ok(ids.into_iter().map(ProductId).collect())
    }
}

impl Transaction {
    pub(crate) async fn write_product_keys(
        &mut self,
        version: &CatalogVersion,
        keys: Vec<(ProductId, ProductKeys)>,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let row = |(id, keys): (ProductId, ProductKeys)| {
            (
                product_keys::tenant.eq(tenant.to_owned()),
                product_keys::store.eq(version.store.to_string()),
                product_keys::id.eq(id.0),
                product_keys::version.eq(version.number),
                product_keys::least_stock.eq(keys.least_stock),
                product_keys::words.eq(keys.words),
            )
        };
        let rows: Vec<_> = keys.into_iter().map(row).collect();
        execute_on_either!(
            db,
            diesel::insert_into(product_keys::table)
                .values(rows)
                .on_conflict((
                    product_keys::tenant,
                    product_keys::store,
                    product_keys::id,
                    product_keys::version
                ))
                .do_update()
                .set((
                    product_keys::least_stock.eq(excluded(product_keys::least_stock)),
                    product_keys::words.eq(excluded(product_keys::words)),
                ))
        )?;
        Ok(())
    }
}
