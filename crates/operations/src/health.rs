//! What needs a person's attention.

use jiff::Timestamp;
use shopwright_domain::{EscalationStatus, ExportState, Refund, RefundState, StoreId};
use shopwright_storage::{ExportStatus, HeldStock, MissedSearch, SyncState};

use crate::{Desk, OpsError};

const SHOWN: u32 = 20;

/// How a tenant's stores are doing.
#[derive(Debug, Clone, PartialEq)]
pub struct Health {
    /// When it was read.
    pub as_of: Timestamp,
    /// Each store.
    pub stores: Vec<StoreHealth>,
    /// The commonest searches that found nothing.
    pub missed_searches: Vec<MissedSearch>,
}

/// How one store is doing.
#[derive(Debug, Clone, PartialEq)]
pub struct StoreHealth {
    /// The store.
    pub store: StoreId,
    /// How many products it has on sale.
    pub products: i64,
    /// How its syncs went.
    pub sync: SyncState,
    /// How many exports are still being tried.
    pub exports_waiting: i64,
    /// The oldest exports that need a person, and how many there are.
    pub exports_stuck: (Vec<ExportStatus>, i64),
    /// The units that orders hold until its count includes them, the oldest first.
    pub held_stock: Vec<HeldStock>,
    /// How many escalations wait.
    pub escalations_waiting: i64,
    /// The newest refunds whose money is not known to have moved.
    pub unpaid_refunds: Vec<Refund>,
}

impl Desk {
    /// It reads the database alone, and asks no store.
    pub async fn health(&self, store: Option<&str>) -> Result<Health, OpsError> {
        let ids = Vec::from_iter(self.stores_named(store)?.into_iter().map(|store| store.id()));
        let mut connection = self.database.connect().await?;
        let mut stores = Vec::new();
        for id in &ids {
            let mut exports_waiting = 0;
            let mut unpaid_refunds = Vec::new();
            for state in [ExportState::Pending, ExportState::Unknown] {
                exports_waiting += connection.exports_in(id, state, 0).await?.1;
            }
            for state in [RefundState::Paying, RefundState::Announcing, RefundState::Owed] {
                unpaid_refunds.extend(connection.refunds_in(id, state, SHOWN).await?);
            }
            stores.push(StoreHealth {
                store: (*id).clone(),
                products: connection.product_count(id).await?,
                sync: connection.sync_state(id).await?,
                exports_waiting,
                held_stock: connection.held_stock(id).await?,
                exports_stuck: connection.exports_in(id, ExportState::Stuck, SHOWN).await?,
                escalations_waiting: connection
                    .escalations(&[id], EscalationStatus::PendingApproval, 0, 0)
                    .await?
                    .1,
                unpaid_refunds,
            });
        }
        Ok(Health {
            as_of: self.database.now(),
            stores,
            missed_searches: connection.missed_searches(&ids, SHOWN).await?,
        })
    }
}
