//! What was done to each order. The database refuses to change or delete an entry.

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shopwright_domain::{OrderRecord, StoreId};

use crate::{Connection, StorageError, Transaction, backend::BATCH_ROWS, schema::audit_log};

/// Something that was done to an order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AuditEntry {
    /// The order's store.
    pub store: StoreId,
    /// Its [`OrderRecord::id`].
    pub order_id: String,
    /// When.
    pub made_at: Timestamp,
    /// What, such as `order_placed`.
    pub action: String,
    /// By whom.
    pub actor: String,
    /// Why.
    pub reason: Option<String>,
    /// The state before, without personal data.
    pub before: Option<Value>,
    /// The state afterwards, likewise.
    pub after: Option<Value>,
    /// How it ended, such as `ok`.
    pub outcome: String,
}

impl AuditEntry {
    /// An action that succeeded.
    pub fn new(order: &OrderRecord, action: &str, actor: &str, made_at: Timestamp) -> Self {
        Self {
            store: order.store.clone(),
            order_id: order.id(),
            made_at,
            action: action.into(),
            actor: actor.into(),
            reason: None,
            before: None,
            after: None,
            outcome: "ok".into(),
        }
    }

    /// What the log keeps of `order`.
    pub fn snapshot(order: &OrderRecord) -> Value {
        json!({
            "status": order.status,
            "total": order.total.to_f64(),
            "currency": order.total.currency(),
            "payment": order.payment.status,
            "carrierStatus": order.shipment.status,
            "riskScore": order.risk_score,
        })
    }
}

impl Connection {
    /// What was done to the order `id` of `store`, newest first.
    pub async fn audit_log(
        &mut self,
        store: &StoreId,
        id: &str,
    ) -> Result<Vec<AuditEntry>, StorageError> {
        let (tenant, db) = self.parts();
        let rows: Vec<String> = audit_log::table
            .filter(audit_log::tenant.eq(tenant).and(audit_log::store.eq(store.as_str())))
            .filter(audit_log::order_id.eq(id))
            .order(audit_log::id.desc())
            .select(audit_log::body)
            .load(db)
            .await?;
        rows.iter().map(|body| Ok(serde_json::from_str(body)?)).collect()
    }
}

impl Transaction {
    /// Appends `entries`.
    pub async fn audit(&mut self, entries: &[AuditEntry]) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        for batch in entries.chunks(BATCH_ROWS) {
            let row = |entry: &AuditEntry| {
                Ok((
                    audit_log::tenant.eq(tenant.to_owned()),
                    audit_log::store.eq(entry.store.to_string()),
                    audit_log::order_id.eq(entry.order_id.clone()),
                    audit_log::body.eq(serde_json::to_string(entry)?),
                ))
            };
            let rows = batch.iter().map(row).collect::<Result<Vec<_>, StorageError>>()?;
            execute_on_either!(&mut *db, diesel::insert_into(audit_log::table).values(rows))?;
        }
        Ok(())
    }
}
