//! Where each store's stored catalog stands, and how its syncs went.

use std::collections::HashMap;

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shopwright_domain::{Currency, DeliveryMethod, Store, StoreId};

use crate::{Connection, StorageError, Transaction, schema::stores};

/// Where a store's stored catalog stands.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StoreState {
    /// Changes whenever a product does, and never returns to an earlier value. 0 before the first.
    pub catalog_version: i64,
    /// How its syncs went.
    pub sync: SyncState,
}

/// How a store's syncs went. Only the holder of the store's sync lock writes it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SyncState {
    /// When the last pass that succeeded began.
    pub synced_at: Option<Timestamp>,
    /// Likewise for the last full pass.
    pub fully_synced_at: Option<Timestamp>,
    /// Stands for the settings that the last full pass read with.
    pub source_digest: u64,
    /// Why the last pass failed, if it did.
    pub failure: Option<String>,
    /// How many rows the last full pass skipped.
    pub skipped: usize,
    /// How many missing products wait for their removal to be accepted.
    pub held: usize,
    /// The currency that the catalog is in.
    pub currency: Option<Currency>,
    /// The delivery methods that the store's platform names, if it does.
    pub delivery: Vec<DeliveryMethod>,
}

impl SyncState {
    /// `configured`, with what its platform has said about it.
    pub fn complete(&self, configured: &Store) -> Store {
        let mut store = configured.clone();
        if !configured.prices_its_delivery() {
            store.currency = self.currency.unwrap_or(store.currency);
        }
        if !self.delivery.is_empty() {
            store.delivery.clone_from(&self.delivery);
        }
        store
    }
}

impl Connection {
    /// The state of every store for which a sync has written anything.
    pub async fn store_states(&mut self) -> Result<HashMap<StoreId, StoreState>, StorageError> {
        let (tenant, db) = self.parts();
        let rows: Vec<(String, i64, String)> = stores::table
            .filter(stores::tenant.eq(tenant))
            .select((stores::id, stores::catalog_version, stores::sync_state))
            .load(db)
            .await?;
        rows.into_iter()
            .map(|(id, catalog_version, sync)| {
                let state = StoreState { catalog_version, sync: serde_json::from_str(&sync)? };
                Ok((id.parse().map_err(StorageError::corrupt)?, state))
            })
            .collect()
    }

    /// How the syncs of `store` went.
    pub async fn sync_state(&mut self, store: &StoreId) -> Result<SyncState, StorageError> {
        Ok(self.store_states().await?.remove(store).unwrap_or_default().sync)
    }
}

impl Transaction {
    /// Records how the syncs of `store` went.
    pub async fn record_sync(
        &mut self,
        store: &StoreId,
        state: &SyncState,
    ) -> Result<(), StorageError> {
        self.ensure_store(store).await?;
        let (tenant, db) = self.parts();
        diesel::update(stores::table.find((tenant, store.as_str())))
            .set(stores::sync_state.eq(serde_json::to_string(state)?))
            .execute(db)
            .await?;
        Ok(())
    }

    /// Gives the catalog a new version if products were written since the last, even by a process
    /// that was killed before it got here. Says whether any were.
    pub async fn publish_catalog(&mut self, store: &StoreId) -> Result<bool, StorageError> {
        let (tenant, db) = self.parts();
        // Random and not counted, so that a restored backup cannot repeat a version.
        let version = stores::catalog_version.eq(rand::random::<i64>() | 1);
        let row = stores::table.find((tenant, store.as_str())).filter(stores::unindexed.eq(true));
        Ok(diesel::update(row).set((version, stores::unindexed.eq(false))).execute(db).await? > 0)
    }

    /// It also locks the row, so that two writers of a catalog take turns.
    pub(crate) async fn mark_unindexed(&mut self, store: &StoreId) -> Result<(), StorageError> {
        self.ensure_store(store).await?;
        let (tenant, db) = self.parts();
        let row = stores::table.find((tenant, store.as_str()));
        diesel::update(row).set(stores::unindexed.eq(true)).execute(db).await?;
        Ok(())
    }

    async fn ensure_store(&mut self, store: &StoreId) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let row = (
            stores::tenant.eq(tenant.to_owned()),
            stores::id.eq(store.to_string()),
            stores::catalog_version.eq(0),
            stores::unindexed.eq(false),
            stores::sync_state.eq("{}"),
        );
        execute_on_either!(
            db,
            diesel::insert_into(stores::table).values(row).on_conflict_do_nothing()
        )?;
        Ok(())
    }
}
