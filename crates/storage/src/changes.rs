//! Versions of products, and the sequence in which they were published.
//!
//! Each reading of a store has a version number, which rises with the time at which it began. Of
//! two readings of one product the later holds, whichever is stored first.

use diesel::{prelude::*, upsert::excluded};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use shopwright_domain::{ProductId, StoreId};

use crate::{
    ChangedProduct, Connection, Storage, StorageError, Transaction,
    backend::BATCH_ROWS,
    products::raw_ids,
    schema::{catalog_changes as changes, product_keys, product_versions as versions, stores},
};

const CHANGES_PRUNED_AT_ONCE: i64 = 1_000;

/// One reading of a store's products. Take it before the store is asked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CatalogVersion {
    /// The store.
    pub store: StoreId,
    /// When the reading began.
    pub read_at: Timestamp,
    pub(crate) number: i64,
}

/// One entry of a tenant's change sequence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CatalogChange {
    /// Its number, from 1 on and without gaps.
    pub sequence: i64,
    /// What was published. It tells this entry from one of the same number in a restored backup.
    pub version: i64,
    /// When.
    pub published_at: Timestamp,
}

const COLUMNS: (changes::sequence, changes::version, changes::published_at) =
    (changes::sequence, changes::version, changes::published_at);

fn decode(
    (sequence, version, published_at): (i64, i64, i64),
) -> Result<CatalogChange, StorageError> {
    Ok(CatalogChange {
        sequence,
        version,
        published_at: Timestamp::from_microsecond(published_at)?,
    })
}

impl Connection {
    /// The version for a reading of `store` that begins `now`.
    pub async fn next_version(
        &mut self,
        store: &StoreId,
        now: Timestamp,
    ) -> Result<CatalogVersion, StorageError> {
        let (tenant, db) = self.parts();
        let last = stores::table.find((tenant, store.as_str())).select(stores::last_version);
        let last: i64 = last.first(db).await.optional()?.unwrap_or(0);
        // A clock that was set back must not make new readings look old.
        let number = now.as_microsecond().max(last + 1);
        Ok(CatalogVersion { store: store.clone(), read_at: now, number })
    }

    /// The latest change, if there has been one.
    pub async fn last_change(&mut self) -> Result<Option<CatalogChange>, StorageError> {
        let (tenant, db) = self.parts();
        let rows =
            changes::table.filter(changes::tenant.eq(tenant)).order(changes::sequence.desc());
        rows.select(COLUMNS).first(db).await.optional()?.map(decode).transpose()
    }

    /// The changes from the number `first` on, as far as they are still kept.
    pub async fn changes_from(&mut self, first: i64) -> Result<Vec<CatalogChange>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = changes::table
            .filter(changes::tenant.eq(tenant).and(changes::sequence.ge(first)))
            .order(changes::sequence)
            .select(COLUMNS);
        rows.load(db).await?.into_iter().map(decode).collect()
    }

    /// The products that `changes` wrote or hid, less those that a later change has written again.
    pub async fn products_changed_by(
        &mut self,
        changes: &[CatalogChange],
    ) -> Result<Vec<ProductId>, StorageError> {
        let (tenant, db) = self.parts();
        let mut ids: Vec<i64> = Vec::new();
        for batch in changes.chunks(BATCH_ROWS) {
            let numbers = Vec::from_iter(batch.iter().map(|change| change.version));
            let rows = versions::table
                .filter(versions::tenant.eq(tenant).and(versions::version.eq_any(numbers)));
            ids.extend(rows.select(versions::id).load::<i64>(db).await?);
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids.into_iter().map(ProductId).collect())
    }
}

impl Storage {
    /// Drops the changes from before `cutoff` but the last, and with them the products that they
    /// hid. Returns how many changes that was.
    pub async fn prune_changes(&self, cutoff: Timestamp) -> Result<usize, StorageError> {
        let mut connection = self.connect().await?;
        let last = connection.last_change().await?.unwrap_or_default();
        let (tenant, db) = connection.parts();
        let old: Vec<(i64, String, i64, i64)> = changes::table
            .filter(changes::tenant.eq(tenant).and(changes::sequence.lt(last.sequence)))
            .order(changes::sequence)
            .limit(CHANGES_PRUNED_AT_ONCE)
            .select((changes::sequence, changes::store, changes::version, changes::published_at))
            .load(db)
            .await?;
        drop(connection);
        let mut pruned = 0;
        for (sequence, store, number, published_at) in old {
            if published_at >= cutoff.as_microsecond() {
                break;
            }
            let store: StoreId = store.parse().map_err(StorageError::corrupt)?;
            let hidden = self.connect().await?.hidden_by(&store, number).await?;
            for batch in hidden.chunks(BATCH_ROWS) {
                self.unflushed_transaction(async |it| {
                    it.drop_versions_before(&store, batch, number + 1).await
                })
                .await?;
            }
            self.unflushed_transaction(async |transaction| {
                let (tenant, db) = transaction.parts();
                let deleting = diesel::delete(changes::table.find((tenant, sequence)));
                deleting.execute(db).await.map_err(StorageError::from)
            })
            .await?;
            pruned += 1;
        }
        Ok(pruned)
    }
}

impl Connection {
    async fn hidden_by(
        &mut self,
        store: &StoreId,
        version: i64,
    ) -> Result<Vec<ProductId>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = versions::table
            .filter(versions::tenant.eq(tenant).and(versions::version.eq(version)))
            .filter(versions::hidden.eq(true))
            .select((versions::store, versions::id));
        let rows: Vec<(String, i64)> = rows.load(db).await?;
        Ok(rows
            .into_iter()
            .filter(|(own, _)| own == store.as_str())
            .map(|(_, id)| ProductId(id))
            .collect())
    }
}

impl Transaction {
    /// Publishes new versions of a few products that are on sale already.
    pub async fn update_products(
        &mut self,
        version: &CatalogVersion,
        changed: Vec<ChangedProduct>,
    ) -> Result<(), StorageError> {
        self.lock_orders_and_stock().await?;
        let is_drafts = self.draft_version(&version.store).await? == version.number;
        let version =
            &CatalogVersion { number: version.number + i64::from(is_drafts), ..version.clone() };
        let ids = Vec::from_iter(changed.iter().map(ChangedProduct::id));
        self.write_versions(version, changed, &[]).await?;
        self.drop_versions_before(&version.store, &ids, version.number).await?;
        self.add_change(version).await
    }

    /// The caller holds [`Self::lock_orders_and_stock`], so the numbers commit in their order.
    pub(crate) async fn add_change(
        &mut self,
        version: &CatalogVersion,
    ) -> Result<(), StorageError> {
        let last = self.last_change().await?.unwrap_or_default();
        self.raise_revision().await?;
        let (tenant, db) = self.parts();
        diesel::insert_into(changes::table)
            .values((
                changes::tenant.eq(tenant),
                changes::sequence.eq(last.sequence + 1),
                changes::store.eq(version.store.as_str()),
                changes::version.eq(version.number),
                changes::published_at.eq(version.read_at.as_microsecond()),
            ))
            .execute(db)
            .await?;
        let store = stores::table.find((tenant, version.store.as_str()));
        diesel::update(store.filter(stores::last_version.lt(version.number)))
            .set(stores::last_version.eq(version.number))
            .execute(db)
            .await?;
        Ok(())
    }

    /// A product that is `gone` gets an empty version, which tells the search copies to drop it.
    pub(crate) async fn write_versions(
        &mut self,
        version: &CatalogVersion,
        changed: Vec<ChangedProduct>,
        gone: &[ProductId],
    ) -> Result<(), StorageError> {
        let mut keys = Vec::new();
        let mut bodies = Vec::from_iter(gone.iter().map(|id| (*id, None)));
        for ChangedProduct { encoded, keys: own } in changed {
            keys.push((encoded.id, own));
            bodies.push((encoded.id, Some(encoded)));
        }
        while !keys.is_empty() {
            let batch = keys.drain(..keys.len().min(BATCH_ROWS)).collect();
            self.write_product_keys(version, batch).await?;
        }
        let (tenant, db) = self.parts();
        while !bodies.is_empty() {
            let batch = bodies.drain(..bodies.len().min(BATCH_ROWS)).map(|(id, encoded)| {
                (
                    versions::tenant.eq(tenant.to_owned()),
                    versions::id.eq(id.0),
                    versions::version.eq(version.number),
                    versions::store.eq(version.store.to_string()),
                    versions::hidden.eq(encoded.is_none()),
                    versions::digest.eq(encoded.as_ref().map_or(0, |it| it.digest)),
                    versions::body.eq(encoded.map(|it| it.body).unwrap_or_default()),
                )
            });
            let rows = Vec::from_iter(batch);
            execute_on_either!(
                &mut *db,
                diesel::insert_into(versions::table)
                    .values(rows)
                    .on_conflict((versions::tenant, versions::id, versions::version))
                    .do_update()
                    .set((
                        versions::hidden.eq(excluded(versions::hidden)),
                        versions::digest.eq(excluded(versions::digest)),
                        versions::body.eq(excluded(versions::body)),
                    ))
            )?;
        }
        Ok(())
    }

    /// Deletes the versions of `ids` that are older than `number`, but for a draft's.
    pub(crate) async fn drop_versions_before(
        &mut self,
        store: &StoreId,
        ids: &[ProductId],
        number: i64,
    ) -> Result<(), StorageError> {
        let draft = self.draft_version(store).await?;
        self.drop_versions(store, ids, 1..draft.min(number)).await?;
        self.drop_versions(store, ids, draft + 1..number).await
    }

    pub(crate) async fn drop_versions(
        &mut self,
        store: &StoreId,
        ids: &[ProductId],
        numbers: std::ops::Range<i64>,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        for batch in ids.chunks(BATCH_ROWS).filter(|_| !numbers.is_empty()) {
            // Adding 0 keeps the planner from choosing the index on versions, which may span millions.
            diesel::delete(versions::table)
                .filter(versions::tenant.eq(tenant).and(versions::id.eq_any(raw_ids(batch))))
                .filter((versions::version + 0).between(numbers.start, numbers.end - 1))
                .execute(db)
                .await?;
            diesel::delete(product_keys::table)
                .filter(product_keys::tenant.eq(tenant).and(product_keys::store.eq(store.as_str())))
                .filter(product_keys::id.eq_any(raw_ids(batch)))
                .filter(product_keys::version.between(numbers.start, numbers.end - 1))
                .execute(db)
                .await?;
        }
        Ok(())
    }
}
