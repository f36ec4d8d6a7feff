//! A sync commits whole, without a long transaction: it writes a draft in short ones, and one more
//! publishes it.

use std::time::Duration;

use diesel::prelude::*;
use diesel_async::{RunQueryDsl, SimpleAsyncConnection};
use shopwright_domain::{ProductId, StoreId};

use crate::{
    CatalogVersion, ChangedProduct, Connection, Storage, StorageError, Transaction,
    backend::{AnyConnection, BATCH_ROWS},
    pools::{Access, WRITE_PATIENCE},
    schema::{product_versions as versions, stores},
};

/// After a full batch, so that the writers of other processes get SQLite's lock too.
const PAUSE: Duration = Duration::from_millis(2);

async fn pause_after(rows: usize) {
    if rows >= BATCH_ROWS {
        tokio::time::sleep(PAUSE).await;
    }
}

impl Connection {
    /// 0 if `store` has no draft.
    pub(crate) async fn draft_version(&mut self, store: &StoreId) -> Result<i64, StorageError> {
        let (tenant, db) = self.parts();
        let row = stores::table.find((tenant, store.as_str())).select(stores::draft_version);
        Ok(row.first(db).await.optional()?.unwrap_or(0))
    }
}

impl Storage {
    /// Starts the draft of `version`, once what is left of an unfinished one is deleted.
    pub async fn open_draft(&self, version: &CatalogVersion) -> Result<(), StorageError> {
        while !self.unflushed_transaction(async |it| it.try_to_open_draft(version).await).await? {
            pause_after(BATCH_ROWS).await;
        }
        Ok(())
    }

    /// Adds a batch of products to the draft of `version`.
    pub async fn add_to_draft(
        &self,
        version: &CatalogVersion,
        changed: Vec<ChangedProduct>,
        gone: &[ProductId],
    ) -> Result<(), StorageError> {
        let rows = changed.len() + gone.len();
        self.unflushed_transaction(async |transaction| {
            transaction.lock_open_draft(version).await?;
            transaction.write_versions(version, changed, gone).await
        })
        .await?;
        pause_after(rows).await;
        Ok(())
    }

    /// Call it once a draft has `rows` products. Until PostgreSQL has counted many new rows, it
    /// looks a few products up by reading them all.
    pub async fn finish_draft(&self, rows: usize) -> Result<(), StorageError> {
        if rows < BATCH_ROWS {
            return Ok(());
        }
        let mut connection = self.connection(Access::WriteUnflushed, WRITE_PATIENCE).await?;
        if let AnyConnection::Postgres(postgres) = connection.parts().1 {
            postgres.batch_execute("ANALYZE (SKIP_LOCKED) product_versions, product_keys").await?;
        }
        Ok(())
    }

    /// Deletes the versions of `ids` that the published `version` has replaced.
    pub async fn drop_replaced(
        &self,
        version: &CatalogVersion,
        ids: &[ProductId],
    ) -> Result<(), StorageError> {
        for batch in ids.chunks(BATCH_ROWS) {
            self.unflushed_transaction(async |transaction| {
                transaction.drop_versions_before(&version.store, batch, version.number).await
            })
            .await?;
            pause_after(batch.len()).await;
        }
        Ok(())
    }
}

impl Transaction {
    /// Puts the draft of `version` on sale. Its store then has `product_count` products.
    pub async fn publish_draft(
        &mut self,
        version: &CatalogVersion,
        product_count: usize,
    ) -> Result<(), StorageError> {
        self.lock_orders_and_stock().await?;
        self.lock_open_draft(version).await?;
        let (tenant, db) = self.parts();
        diesel::update(stores::table.find((tenant, version.store.as_str())))
            .set((
                stores::draft_version.eq(0),
                stores::draft_is_open.eq(false),
                stores::product_count.eq(product_count as i64),
            ))
            .execute(db)
            .await?;
        self.add_change(version).await
    }

    /// Fails if another sync has begun to delete the draft.
    async fn lock_open_draft(&mut self, version: &CatalogVersion) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let own = stores::table
            .find((tenant, version.store.as_str()))
            .filter(stores::draft_version.eq(version.number).and(stores::draft_is_open.eq(true)));
        match diesel::update(own).set(stores::draft_is_open.eq(true)).execute(db).await? {
            0 => Err(StorageError::TakenOver),
            _ => Ok(()),
        }
    }

    /// Deletes a batch of an unfinished draft, or else opens the new one and says so.
    async fn try_to_open_draft(&mut self, version: &CatalogVersion) -> Result<bool, StorageError> {
        let store = &version.store;
        self.ensure_store(store).await?;
        let (tenant, db) = self.parts();
        let row = stores::table.find((tenant, store.as_str()));
        let closing = diesel::update(row).set(stores::draft_is_open.eq(false));
        let unfinished: i64 = closing.returning(stores::draft_version).get_result(db).await?;
        let left: Vec<i64> = versions::table
            .filter(versions::tenant.eq(tenant).and(versions::version.eq(unfinished)))
            // An expression keeps the planner from choosing the index on stores.
            .filter(versions::store.concat("").eq(store.as_str()))
            .limit(BATCH_ROWS as i64)
            .select(versions::id)
            .load(db)
            .await?;
        if !left.is_empty() {
            let left = Vec::from_iter(left.into_iter().map(ProductId));
            self.drop_versions(store, &left, unfinished..unfinished + 1).await?;
            return Ok(false);
        }
        // A reading that was published under the same number would go back into the draft.
        let is_new = stores::last_version.ne(version.number);
        let opened = (stores::draft_version.eq(version.number), stores::draft_is_open.eq(true));
        match diesel::update(row.filter(is_new)).set(opened).execute(db).await? {
            0 => Err(StorageError::TakenOver),
            _ => Ok(true),
        }
    }
}
