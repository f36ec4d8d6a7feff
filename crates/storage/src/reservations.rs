//! Units that orders hold until the store's own count includes them.

use std::collections::HashMap;

use diesel::{dsl::sum, prelude::*};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use shopwright_domain::{Order, OrderNumber, StoreId, VariantId};

use crate::{
    Connection, StorageError, Transaction,
    backend::BATCH_ROWS,
    schema::{reservations, tenants},
};

const NEVER: i64 = i64::MAX;

/// The count that reservations are to be taken from. They must not be in it already.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StockCount {
    /// That of the stored catalog.
    Stored,
    /// The one that the store gave when it was asked at this time.
    Live(Timestamp),
}

impl Connection {
    /// Rises whenever a reservation begins or ends.
    pub async fn stock_revision(&mut self) -> Result<i64, StorageError> {
        let (tenant, db) = self.parts();
        Ok(tenants::table.find(tenant).select(tenants::stock_revision).first(db).await?)
    }

    /// The units that orders hold of each of `variants`, and that `count` does not know of.
    pub async fn reserved(
        &mut self,
        variants: &[VariantId],
        count: StockCount,
    ) -> Result<HashMap<VariantId, u32>, StorageError> {
        let (tenant, db) = self.parts();
        let (counted_after, may_have_ended) = match count {
            StockCount::Stored => (i64::MIN, false),
            StockCount::Live(asked_at) => (asked_at.as_microsecond(), true),
        };
        let mut reserved = HashMap::new();
        for batch in variants.chunks(BATCH_ROWS) {
            let rows = reservations::table
                .filter(reservations::tenant.eq(tenant))
                .filter(reservations::variant.eq_any(batch.iter().map(|v| v.0).collect::<Vec<_>>()))
                .filter(reservations::counted_at.gt(counted_after))
                .filter(reservations::ended.eq(false).or(reservations::ended.eq(may_have_ended)))
                .group_by(reservations::variant)
                .select((reservations::variant, sum(reservations::quantity)))
                .load(db)
                .await?;
            reserved.extend(rows.into_iter().map(reservation));
        }
        Ok(reserved)
    }

    /// The units that orders hold of the stored count, of every variant that has any.
    pub async fn all_reserved(&mut self) -> Result<HashMap<VariantId, u32>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = reservations::table
            .filter(reservations::tenant.eq(tenant).and(reservations::ended.eq(false)))
            .group_by(reservations::variant)
            .select((reservations::variant, sum(reservations::quantity)))
            .load(db)
            .await?;
        Ok(rows.into_iter().map(reservation).collect())
    }

    /// Whether `order` still holds any of the stored count.
    pub async fn holds_stock(&mut self, order: OrderNumber) -> Result<bool, StorageError> {
        let (tenant, db) = self.parts();
        let rows = reservations::table
            .filter(reservations::tenant.eq(tenant).and(reservations::order_number.eq(order.0)))
            .filter(reservations::ended.eq(false));
        Ok(rows.count().get_result::<i64>(db).await? > 0)
    }
}

fn reservation((variant, units): (i64, Option<i64>)) -> (VariantId, u32) {
    (VariantId(variant), units.unwrap_or(0).try_into().unwrap_or(u32::MAX))
}

impl Transaction {
    /// Makes the tenant's other orders wait, so that stock read afterwards stays true until commit.
    /// Whatever changes an order takes it first.
    pub async fn lock_stock(&mut self) -> Result<(), StorageError> {
        self.raise_stock_revision(0).await
    }

    /// Records that the store's own count includes `order` from `time` on, unless it did earlier.
    pub async fn count_reservations(
        &mut self,
        order: OrderNumber,
        time: Timestamp,
    ) -> Result<(), StorageError> {
        let ((tenant, db), time) = (self.parts(), time.as_microsecond());
        diesel::update(reservations::table)
            .filter(reservations::tenant.eq(tenant).and(reservations::order_number.eq(order.0)))
            .filter(reservations::counted_at.gt(time))
            .set(reservations::counted_at.eq(time))
            .execute(db)
            .await?;
        Ok(())
    }

    /// Ends the reservations of `order`, as of `now`.
    pub async fn end_reservations(
        &mut self,
        order: OrderNumber,
        now: Timestamp,
    ) -> Result<(), StorageError> {
        self.raise_stock_revision(1).await?;
        self.count_reservations(order, now).await?;
        let (tenant, db) = self.parts();
        diesel::update(reservations::table)
            .filter(reservations::tenant.eq(tenant).and(reservations::order_number.eq(order.0)))
            .set(reservations::ended.eq(true))
            .execute(db)
            .await?;
        Ok(())
    }

    /// Ends the reservations that a whole catalog of `store`, read from `read_at` on, includes.
    pub async fn end_counted_reservations(
        &mut self,
        store: &StoreId,
        read_at: Timestamp,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let ended = diesel::update(reservations::table)
            .filter(reservations::tenant.eq(tenant).and(reservations::store.eq(store.as_str())))
            .filter(reservations::ended.eq(false))
            .filter(reservations::counted_at.le(read_at.as_microsecond()))
            .set(reservations::ended.eq(true))
            .execute(db)
            .await?;
        self.raise_stock_revision((ended > 0).into()).await
    }

    pub(crate) async fn reserve(&mut self, order: &Order) -> Result<(), StorageError> {
        self.raise_stock_revision(1).await?;
        let (tenant, db) = self.parts();
        let mut units: HashMap<VariantId, u32> = HashMap::new();
        for line in &order.purchase.lines {
            *units.entry(line.stock_id).or_default() += line.quantity;
        }
        let row = |(variant, quantity): (VariantId, u32)| {
            (
                reservations::tenant.eq(tenant.to_owned()),
                reservations::variant.eq(variant.0),
                reservations::order_number.eq(order.number.0),
                reservations::store.eq(order.purchase.store.to_string()),
                reservations::quantity.eq(i32::try_from(quantity).unwrap_or(i32::MAX)),
                reservations::counted_at.eq(NEVER),
                reservations::ended.eq(false),
            )
        };
        let rows: Vec<_> = units.into_iter().map(row).collect();
        execute_on_either!(db, diesel::insert_into(reservations::table).values(rows))?;
        Ok(())
    }

    async fn raise_stock_revision(&mut self, step: i64) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        diesel::update(tenants::table.find(tenant))
            .set(tenants::stock_revision.eq(tenants::stock_revision + step))
            .execute(db)
            .await?;
        Ok(())
    }
}
