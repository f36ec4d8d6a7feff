//! Orders, with the reservation, export job and audit entry that commit with each.

use std::collections::HashMap;

use diesel::{dsl::sum, prelude::*};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use serde_json::{Value, json};
use shopwright_domain::{
    ConfirmedBy, ExportState, Order, OrderNumber, OrderStatus, Quote, ShopperId, StoreId, VariantId,
};

use crate::{
    Connection, StorageError, Transaction,
    backend::BATCH_ROWS,
    schema::{audit_log, export_jobs, orders, reservations, tenants},
};

/// An order, and how far it is on its way to the store.
#[derive(Debug, Clone, PartialEq)]
pub struct PlacedOrder {
    /// The order.
    pub order: Order,
    /// Whether the store has it.
    pub export: ExportState,
}

/// Something that was done to an order.
#[derive(Debug, Clone, PartialEq)]
pub struct AuditEntry {
    /// When.
    pub made_at: Timestamp,
    /// What, such as `order_placed`.
    pub action: String,
    /// By whom.
    pub actor: String,
    /// The order's state afterwards, without personal data.
    pub snapshot: Value,
}

/// Each order's body with the state of its export job. A macro, since the query's type has no short name.
macro_rules! orders_of {
    ($tenant:expr, $shopper:expr) => {
        orders::table
            .inner_join(
                export_jobs::table.on(export_jobs::tenant
                    .eq(orders::tenant)
                    .and(export_jobs::order_number.eq(orders::number))),
            )
            .filter(orders::tenant.eq($tenant).and(orders::shopper.eq($shopper.as_str())))
            .select((orders::body, export_jobs::state))
    };
}

fn decode(rows: Vec<(String, String)>) -> Result<Vec<PlacedOrder>, StorageError> {
    let decode = |(body, state): (String, String)| {
        let export = serde_json::from_value(Value::String(state))?;
        Ok(PlacedOrder { order: serde_json::from_str(&body)?, export })
    };
    rows.into_iter().map(decode).collect()
}

impl Connection {
    /// The number of the tenant's latest order, or 0.
    pub async fn last_order(&mut self) -> Result<OrderNumber, StorageError> {
        let (tenant, db) = self.parts();
        Ok(OrderNumber(tenants::table.find(tenant).select(tenants::last_order).first(db).await?))
    }

    /// The orders that `shopper` placed by confirming `quote`.
    pub async fn orders_of_quote(
        &mut self,
        shopper: &ShopperId,
        quote: &str,
    ) -> Result<Vec<PlacedOrder>, StorageError> {
        let (tenant, db) = self.parts();
        let rows =
            orders_of!(tenant, shopper).filter(orders::quote.eq(quote)).order(orders::number);
        decode(rows.load(db).await?)
    }

    /// A page of the orders of `shopper`, newest first, and how many there are. `only` narrows it to one.
    pub async fn orders(
        &mut self,
        shopper: &ShopperId,
        only: Option<OrderNumber>,
        limit: u32,
        offset: u32,
    ) -> Result<(Vec<PlacedOrder>, i64), StorageError> {
        let (tenant, db) = self.parts();
        let (first, last) = only.map_or((0, i64::MAX), |number| (number.0, number.0));
        let rows = orders_of!(tenant, shopper).filter(orders::number.between(first, last));
        let page = rows.order(orders::number.desc()).limit(limit.into()).offset(offset.into());
        Ok((decode(page.load(db).await?)?, rows.count().get_result(db).await?))
    }

    /// How many orders `store` has taken since `since`.
    pub async fn orders_since(
        &mut self,
        store: &StoreId,
        since: Timestamp,
    ) -> Result<i64, StorageError> {
        let (tenant, db) = self.parts();
        Ok(orders::table
            .filter(orders::tenant.eq(tenant).and(orders::store.eq(store.as_str())))
            .filter(orders::placed_at.ge(since.as_microsecond()))
            .count()
            .get_result(db)
            .await?)
    }

    /// The units that orders hold of each of `variants`.
    pub async fn reserved(
        &mut self,
        variants: &[VariantId],
    ) -> Result<HashMap<VariantId, u32>, StorageError> {
        let (tenant, db) = self.parts();
        let mut reserved = HashMap::new();
        for batch in variants.chunks(BATCH_ROWS) {
            let rows = reservations::table
                .filter(reservations::tenant.eq(tenant))
                .filter(reservations::variant.eq_any(batch.iter().map(|v| v.0).collect::<Vec<_>>()))
                .group_by(reservations::variant)
                .select((reservations::variant, sum(reservations::quantity)))
                .load(db)
                .await?;
            reserved.extend(rows.into_iter().map(reservation));
        }
        Ok(reserved)
    }

    /// The units that orders hold, of every variant that has any.
    pub async fn all_reserved(&mut self) -> Result<HashMap<VariantId, u32>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = reservations::table
            .filter(reservations::tenant.eq(tenant))
            .group_by(reservations::variant)
            .select((reservations::variant, sum(reservations::quantity)))
            .load(db)
            .await?;
        Ok(rows.into_iter().map(reservation).collect())
    }

    /// What was done to `order`, newest first.
    pub async fn audit_log(&mut self, order: OrderNumber) -> Result<Vec<AuditEntry>, StorageError> {
        let (tenant, db) = self.parts();
        let rows: Vec<(i64, String, String, String)> = audit_log::table
            .filter(audit_log::tenant.eq(tenant).and(audit_log::order_number.eq(order.0)))
            .order(audit_log::id.desc())
            .select((audit_log::made_at, audit_log::action, audit_log::actor, audit_log::snapshot))
            .load(db)
            .await?;
        rows.into_iter()
            .map(|(made_at, action, actor, snapshot)| {
                let made_at = Timestamp::from_microsecond(made_at)?;
                Ok(AuditEntry {
                    made_at,
                    action,
                    actor,
                    snapshot: serde_json::from_str(&snapshot)?,
                })
            })
            .collect()
    }
}

fn reservation((variant, units): (i64, Option<i64>)) -> (VariantId, u32) {
    (VariantId(variant), units.unwrap_or(0).try_into().unwrap_or(u32::MAX))
}

impl Transaction {
    /// Makes the tenant's other orders wait, so that stock read afterwards stays true until commit.
    pub async fn lock_stock(&mut self) -> Result<(), StorageError> {
        self.advance_order_number(0).await.map(drop)
    }

    /// Turns `quote` into one order per store, each with its reservations, export job and audit
    /// entry. A second time for the same quote fails.
    pub async fn place_orders(
        &mut self,
        quote: &Quote,
        confirmed_by: ConfirmedBy,
        now: Timestamp,
    ) -> Result<Vec<PlacedOrder>, StorageError> {
        let mut placed = Vec::new();
        for purchase in &quote.terms.stores {
            let order = Order {
                number: self.advance_order_number(1).await?,
                placed_at: now,
                status: OrderStatus::Pending,
                confirmed_by,
                recipient: quote.terms.recipient.clone(),
                gift: quote.terms.gift,
                note: quote.terms.note.clone(),
                purchase: purchase.clone(),
            };
            self.insert_order(quote, &order).await?;
            self.reserve(&order).await?;
            self.queue_export(&order).await?;
            self.audit_placement(&order).await?;
            placed.push(PlacedOrder { order, export: ExportState::Pending });
        }
        Ok(placed)
    }

    async fn advance_order_number(&mut self, step: i64) -> Result<OrderNumber, StorageError> {
        let (tenant, db) = self.parts();
        let number = diesel::update(tenants::table.find(tenant))
            .set(tenants::last_order.eq(tenants::last_order + step))
            .returning(tenants::last_order)
            .get_result(db)
            .await?;
        Ok(OrderNumber(number))
    }

    async fn insert_order(&mut self, quote: &Quote, order: &Order) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        diesel::insert_into(orders::table)
            .values((
                orders::tenant.eq(tenant),
                orders::number.eq(order.number.0),
                orders::store.eq(order.purchase.store.as_str()),
                orders::currency.eq(order.purchase.total.currency().code()),
                orders::quote.eq(&quote.id),
                orders::shopper.eq(quote.shopper.as_str()),
                orders::placed_at.eq(order.placed_at.as_microsecond()),
                orders::body.eq(serde_json::to_string(order)?),
            ))
            .execute(db)
            .await?;
        Ok(())
    }

    async fn reserve(&mut self, order: &Order) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let lines = order.purchase.lines.iter();
        let rows: Vec<_> = lines
            .map(|line| {
                (
                    reservations::tenant.eq(tenant.to_owned()),
                    reservations::variant.eq(line.variant.0),
                    reservations::order_number.eq(order.number.0),
                    reservations::quantity.eq(i32::try_from(line.quantity).unwrap_or(i32::MAX)),
                )
            })
            .collect();
        execute_on_either!(db, diesel::insert_into(reservations::table).values(rows))?;
        Ok(())
    }

    async fn queue_export(&mut self, order: &Order) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        diesel::insert_into(export_jobs::table)
            .values((
                export_jobs::tenant.eq(tenant),
                export_jobs::order_number.eq(order.number.0),
                export_jobs::state.eq("pending"),
                export_jobs::due_at.eq(order.placed_at.as_microsecond()),
            ))
            .execute(db)
            .await?;
        Ok(())
    }

    async fn audit_placement(&mut self, order: &Order) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let snapshot = json!({
            "status": order.status,
            "total": order.purchase.total,
            "confirmedBy": order.confirmed_by,
        });
        diesel::insert_into(audit_log::table)
            .values((
                audit_log::tenant.eq(tenant),
                audit_log::order_number.eq(order.number.0),
                audit_log::made_at.eq(order.placed_at.as_microsecond()),
                audit_log::action.eq("order_placed"),
                audit_log::actor.eq("shopper"),
                audit_log::snapshot.eq(snapshot.to_string()),
            ))
            .execute(db)
            .await?;
        Ok(())
    }
}
