//! Units that orders hold until the store's own count includes them.

use std::collections::HashMap;

use diesel::{
    dsl::{min, sum},
    prelude::*,
    upsert::excluded,
};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use shopwright_domain::{OrderNumber, ProductId, Reservation, StoreId, VariantId};

use crate::{
    Connection, StorageError, Transaction, backend::BATCH_ROWS, products::raw_ids,
    schema::reservations,
};

/// The count that reservations are to be taken from. They must not be in it already.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StockCount {
    /// That of the stored catalog.
    Stored,
    /// The one that the store gave when it was asked at this time.
    Live(Timestamp),
}

/// Digests of the guest who places an order, and of their network address.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub struct Holder {
    pub guest: Option<i64>,
    pub address: Option<i64>,
}

/// The units that a [`Holder`]'s orders hold, while they are neither paid nor shipped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are those of a `Holder`")]
pub struct HeldUnits {
    pub guest: u64,
    pub address: u64,
}

/// What one order holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HeldStock {
    /// The order.
    pub order: OrderNumber,
    /// How many units, of all its variants together.
    pub units: i64,
    /// Since when.
    pub since: Timestamp,
}

#[derive(Queryable, Selectable, Insertable)]
#[diesel(table_name = reservations, treat_none_as_default_value = false)]
struct Row {
    tenant: String,
    store: String,
    order_number: i64,
    stock_id: i64,
    product: i64,
    units: i32,
    since: i64,
    last_count: i64,
    unexplained_fall: i64,
    is_with_store: bool,
    shipped_at: Option<i64>,
    counted_at: Option<i64>,
}

impl Row {
    fn of(tenant: &str, store: &StoreId, reservation: &Reservation) -> Self {
        Self {
            tenant: tenant.to_owned(),
            store: store.to_string(),
            order_number: reservation.order.0,
            stock_id: reservation.stock_id.0,
            product: reservation.product.0,
            units: reservation.units.try_into().unwrap_or(i32::MAX),
            since: reservation.since.as_microsecond(),
            last_count: reservation.last_count.into(),
            unexplained_fall: reservation.unexplained_fall.into(),
            is_with_store: reservation.is_with_store,
            shipped_at: reservation.shipped_at.map(Timestamp::as_microsecond),
            counted_at: reservation.counted_at.map(Timestamp::as_microsecond),
        }
    }

    fn decode(self) -> Result<Reservation, StorageError> {
        Ok(Reservation {
            order: OrderNumber(self.order_number),
            product: ProductId(self.product),
            stock_id: VariantId(self.stock_id),
            units: self.units.unsigned_abs(),
            since: Timestamp::from_microsecond(self.since)?,
            last_count: self.last_count.try_into().map_err(StorageError::corrupt)?,
            unexplained_fall: self.unexplained_fall.try_into().map_err(StorageError::corrupt)?,
            is_with_store: self.is_with_store,
            shipped_at: self.shipped_at.map(Timestamp::from_microsecond).transpose()?,
            counted_at: self.counted_at.map(Timestamp::from_microsecond).transpose()?,
        })
    }
}

fn units_by_stock_id(rows: Vec<(i64, Option<i64>)>) -> impl Iterator<Item = (VariantId, u32)> {
    rows.into_iter()
        .map(|(id, units)| (VariantId(id), units.unwrap_or(0).try_into().unwrap_or(u32::MAX)))
}

impl Connection {
    /// The units of `products` that orders hold and `count` does not know of, by stock id.
    pub async fn reserved(
        &mut self,
        products: &[ProductId],
        count: StockCount,
    ) -> Result<HashMap<VariantId, u32>, StorageError> {
        let (tenant, db) = self.parts();
        let counted_by = match count {
            StockCount::Stored => i64::MIN,
            StockCount::Live(asked_at) => asked_at.as_microsecond(),
        };
        let mut reserved = HashMap::new();
        for batch in products.chunks(BATCH_ROWS) {
            let rows = reservations::table
                .filter(reservations::tenant.eq(tenant))
                .filter(reservations::product.eq_any(raw_ids(batch)))
                .filter(
                    reservations::counted_at.is_null().or(reservations::counted_at.gt(counted_by)),
                )
                .group_by(reservations::stock_id)
                .select((reservations::stock_id, sum(reservations::units)));
            reserved.extend(units_by_stock_id(rows.load(db).await?));
        }
        Ok(reserved)
    }

    /// The units that orders hold of the stored count, of every variant that has any.
    pub async fn all_reserved(&mut self) -> Result<HashMap<VariantId, u32>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = reservations::table
            .filter(reservations::tenant.eq(tenant))
            .group_by(reservations::stock_id)
            .select((reservations::stock_id, sum(reservations::units)));
        Ok(units_by_stock_id(rows.load(db).await?).collect())
    }

    /// The reservations of `order`.
    pub async fn reservations_of_order(
        &mut self,
        order: OrderNumber,
    ) -> Result<Vec<Reservation>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = reservations::table
            .filter(reservations::tenant.eq(tenant).and(reservations::order_number.eq(order.0)));
        rows.select(Row::as_select()).load(db).await?.into_iter().map(Row::decode).collect()
    }

    /// The reservations of any variant of `products`.
    pub async fn reservations_of_products(
        &mut self,
        products: &[ProductId],
    ) -> Result<Vec<Reservation>, StorageError> {
        let (tenant, db) = self.parts();
        let mut rows = Vec::new();
        for batch in products.chunks(BATCH_ROWS) {
            let own =
                reservations::tenant.eq(tenant).and(reservations::product.eq_any(raw_ids(batch)));
            rows.extend(reservations::table.filter(own).select(Row::as_select()).load(db).await?);
        }
        rows.into_iter().map(Row::decode).collect()
    }

    /// The products of `store` that orders hold, each with whether the store has said of one of
    /// those orders that it is counted.
    pub async fn reserved_products(
        &mut self,
        store: &StoreId,
    ) -> Result<Vec<(ProductId, bool)>, StorageError> {
        let (tenant, db) = self.parts();
        let rows: Vec<(i64, Option<i64>)> = reservations::table
            .filter(reservations::tenant.eq(tenant).and(reservations::store.eq(store.as_str())))
            .group_by(reservations::product)
            .select((reservations::product, min(reservations::counted_at)))
            .load(db)
            .await?;
        Ok(rows.into_iter().map(|(id, counted_at)| (ProductId(id), counted_at.is_some())).collect())
    }

    /// What each order of `store` holds, the oldest first.
    pub async fn held_stock(&mut self, store: &StoreId) -> Result<Vec<HeldStock>, StorageError> {
        let (tenant, db) = self.parts();
        let rows: Vec<(i64, Option<i64>, Option<i64>)> = reservations::table
            .filter(reservations::tenant.eq(tenant).and(reservations::store.eq(store.as_str())))
            .group_by(reservations::order_number)
            .order(reservations::order_number)
            .select((
                reservations::order_number,
                sum(reservations::units),
                min(reservations::since),
            ))
            .load(db)
            .await?;
        let held = |(order, units, since): (i64, Option<i64>, Option<i64>)| {
            let since = Timestamp::from_microsecond(since.unwrap_or(0))?;
            Ok(HeldStock { order: OrderNumber(order), units: units.unwrap_or(0), since })
        };
        rows.into_iter().map(held).collect()
    }

    /// How much of the stock of `store` is held by `holder`.
    pub async fn held_by(
        &mut self,
        store: &StoreId,
        holder: Holder,
    ) -> Result<HeldUnits, StorageError> {
        let (tenant, db) = self.parts();
        let units = reservations::table
            .filter(reservations::tenant.eq(tenant).and(reservations::store.eq(store.as_str())))
            .select(sum(reservations::units));
        let guest: Option<i64> =
            units.filter(reservations::guest.eq(holder.guest)).first(db).await?;
        let address: Option<i64> =
            units.filter(reservations::address.eq(holder.address)).first(db).await?;
        Ok(HeldUnits {
            guest: guest.unwrap_or(0).unsigned_abs(),
            address: address.unwrap_or(0).unsigned_abs(),
        })
    }
}

/// These are for the `orders` crate alone.
impl Transaction {
    /// Adds or updates reservations of `store`, and deletes those that have ended.
    pub async fn save_reservations(
        &mut self,
        store: &StoreId,
        all: &[Reservation],
    ) -> Result<(), StorageError> {
        if all.is_empty() {
            return Ok(());
        }
        self.raise_revision().await?;
        let (tenant, db) = self.parts();
        let (ended, open): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.units == 0);
        for Reservation { order, stock_id, .. } in ended {
            diesel::delete(reservations::table.find((tenant, order.0, stock_id.0)))
                .execute(db)
                .await?;
        }
        for batch in open.chunks(BATCH_ROWS) {
            let rows = Vec::from_iter(batch.iter().map(|it| Row::of(tenant, store, it)));
            execute_on_either!(
                &mut *db,
                diesel::insert_into(reservations::table)
                    .values(rows)
                    .on_conflict((
                        reservations::tenant,
                        reservations::order_number,
                        reservations::stock_id
                    ))
                    .do_update()
                    .set((
                        reservations::units.eq(excluded(reservations::units)),
                        reservations::last_count.eq(excluded(reservations::last_count)),
                        reservations::unexplained_fall.eq(excluded(reservations::unexplained_fall)),
                        reservations::is_with_store.eq(excluded(reservations::is_with_store)),
                        reservations::shipped_at.eq(excluded(reservations::shipped_at)),
                        reservations::counted_at.eq(excluded(reservations::counted_at)),
                    ))
            )?;
        }
        Ok(())
    }

    /// Counts the reservations of `order` against `holder`, and no longer against anyone else.
    pub async fn set_holder(
        &mut self,
        order: OrderNumber,
        holder: Holder,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        diesel::update(reservations::table)
            .filter(reservations::tenant.eq(tenant).and(reservations::order_number.eq(order.0)))
            .set((reservations::guest.eq(holder.guest), reservations::address.eq(holder.address)))
            .execute(db)
            .await?;
        Ok(())
    }
}
