//! Orders, with the reservation, export job and audit entry that commit with each.

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use shopwright_domain::{
    ConfirmedBy, ExportState, Order, OrderNumber, OrderRecord, Quote, ShopperId, StoreId,
};

use crate::{
    AuditEntry, Connection, Custody, StorageError, Transaction,
    schema::{export_jobs, order_records, orders, tenants},
};

/// An order, and what has become of it.
#[derive(Debug, Clone, PartialEq)]
pub struct PlacedOrder {
    /// The order.
    pub order: Order,
    /// Whether the store has it.
    pub export: ExportState,
    /// Its status, payment and shipment, as last heard.
    pub record: OrderRecord,
}

/// The columns of a [`PlacedOrder`]. A macro, since the query's type has no short name.
macro_rules! orders_of {
    ($tenant:expr) => {
        orders::table
            .inner_join(
                export_jobs::table.on(export_jobs::tenant
                    .eq(orders::tenant)
                    .and(export_jobs::order_number.eq(orders::number))),
            )
            .inner_join(
                order_records::table.on(order_records::tenant
                    .eq(orders::tenant)
                    .and(order_records::number.eq(orders::number.nullable()))),
            )
            .filter(orders::tenant.eq($tenant))
            .select((orders::body, export_jobs::state, order_records::body))
    };
    ($tenant:expr, $shopper:expr) => {
        orders_of!($tenant).filter(orders::shopper.eq($shopper.as_str()))
    };
}

fn decode(rows: Vec<(String, String, String)>) -> Result<Vec<PlacedOrder>, StorageError> {
    let decode = |(order, state, record): (String, String, String)| {
        Ok(PlacedOrder {
            order: serde_json::from_str(&order)?,
            export: state.parse().map_err(StorageError::corrupt)?,
            record: serde_json::from_str(&record)?,
        })
    };
    rows.into_iter().map(decode).collect()
}

impl Connection {
    /// The order with this number, whoever placed it.
    pub async fn order(
        &mut self,
        number: OrderNumber,
    ) -> Result<Option<PlacedOrder>, StorageError> {
        let (tenant, db) = self.parts();
        Ok(decode(orders_of!(tenant).filter(orders::number.eq(number.0)).load(db).await?)?.pop())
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
}

impl Transaction {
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
                number: self.next_order_number().await?,
                placed_at: now,

                confirmed_by,
                recipient: quote.terms.recipient.clone(),
                gift: quote.terms.gift,
                note: quote.terms.note.clone(),
                purchase: purchase.clone(),
            };
            self.insert_order(quote, &order).await?;
            self.reserve(&order).await?;
            let export_key = Some(self.queue_export(&order).await?);
            let record = OrderRecord { export_key, ..OrderRecord::from(&order) };
            self.save_records(&[(&record, Custody::Own)]).await?;
            let entry = AuditEntry {
                reason: Some(format!("confirmed by: {confirmed_by}")),
                after: Some(AuditEntry::snapshot(&record)),
                ..AuditEntry::new(&record, "order_placed", "shopper", now)
            };
            self.audit(&[entry]).await?;
            placed.push(PlacedOrder { order, export: ExportState::Pending, record });
        }
        Ok(placed)
    }

    /// Keeps the numbers up to `last` from being given to new orders.
    pub async fn skip_order_numbers(&mut self, last: OrderNumber) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let behind = tenants::table.find(tenant).filter(tenants::last_order.lt(last.0));
        diesel::update(behind).set(tenants::last_order.eq(last.0)).execute(db).await?;
        Ok(())
    }

    async fn next_order_number(&mut self) -> Result<OrderNumber, StorageError> {
        let (tenant, db) = self.parts();
        let number = diesel::update(tenants::table.find(tenant))
            .set(tenants::last_order.eq(tenants::last_order + 1))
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
}
