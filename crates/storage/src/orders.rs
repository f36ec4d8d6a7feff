//! Orders, each one row. Only a [`Transition`] is ever written.

use diesel::{prelude::*, upsert::excluded};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use shopwright_domain::{
    Email, ExportProgress, ExportState, Order, OrderNumber, OrderRecord, OrderState, OrderStatus,
    Placement, Quote, ShopperId, StoreId, Transition, text,
};

use crate::{
    Connection, StorageError, Transaction,
    backend::BATCH_ROWS,
    schema::{orders, tenants},
};

/// An order that was placed here, and what has become of it.
#[derive(Debug, Clone, PartialEq)]
pub struct PlacedOrder {
    /// What the shopper agreed to.
    pub order: Order,
    /// Whether the store has it.
    pub export: ExportState,
    /// Its status, goods, payment and shipment, as the staff see them too.
    pub record: OrderRecord,
}

impl PlacedOrder {
    /// `None` for an order of the store's own.
    pub fn of(state: OrderState) -> Option<Self> {
        let Placement { order, export, .. } = state.placement?;
        Some(Self { order, export, record: state.record })
    }
}

/// Where an order's export stands.
#[derive(Debug, Clone, PartialEq)]
pub struct ExportStatus {
    /// The order.
    pub order: OrderNumber,
    /// Whether the store has it.
    pub state: ExportState,
    /// What has happened so far.
    pub progress: ExportProgress,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = orders)]
pub(crate) struct ExportRow {
    number: Option<i64>,
    export_state: Option<String>,
    export_progress: Option<String>,
}

impl ExportRow {
    pub(crate) fn decode(self) -> Result<Option<ExportStatus>, StorageError> {
        let (Some(number), Some(state), Some(progress)) =
            (self.number, self.export_state, self.export_progress)
        else {
            return Ok(None);
        };
        Ok(Some(ExportStatus {
            order: OrderNumber(number),
            state: state.parse().map_err(StorageError::corrupt)?,
            progress: serde_json::from_str(&progress)?,
        }))
    }
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = orders)]
pub(crate) struct OrderRow {
    pub(crate) store: String,
    mirror: bool,
    body: String,
    agreed: Option<String>,
    #[diesel(embed)]
    export: ExportRow,
}

impl OrderRow {
    pub(crate) fn decode(self) -> Result<OrderState, StorageError> {
        let placement = match (self.agreed, self.export.decode()?) {
            (Some(agreed), Some(ExportStatus { state, progress, .. })) => {
                Some(Placement { order: serde_json::from_str(&agreed)?, export: state, progress })
            }
            _ => None,
        };
        Ok(OrderState {
            record: serde_json::from_str(&self.body)?,
            placement,
            is_mirror: self.mirror,
        })
    }
}

fn decode_placed(rows: Vec<OrderRow>) -> Result<Vec<PlacedOrder>, StorageError> {
    rows.into_iter().filter_map(|row| row.decode().map(PlacedOrder::of).transpose()).collect()
}

/// The columns that a transition writes. Those beside `body` are folded for searching.
#[derive(Insertable)]
#[diesel(table_name = orders, treat_none_as_default_value = false)]
struct NewRow {
    tenant: String,
    store: String,
    id: String,
    number: Option<i64>,
    reference: String,
    mirror: bool,
    status: &'static str,
    created: i64,
    email: Option<String>,
    customer: Option<String>,
    tracking: Option<String>,
    body: String,
    export_state: Option<&'static str>,
    export_progress: Option<String>,
}

impl NewRow {
    fn of(tenant: &str, transition: &Transition) -> Result<Self, StorageError> {
        let OrderState { record, placement, is_mirror } = transition.order();
        let progress = placement.as_ref().map(|it| serde_json::to_string(&it.progress));
        Ok(Self {
            tenant: tenant.to_owned(),
            store: record.store.to_string(),
            id: record.id(),
            number: record.number.map(|number| number.0),
            reference: record
                .in_store
                .as_ref()
                .map(|it| text::code(&it.number))
                .unwrap_or_default(),
            mirror: *is_mirror,
            status: record.status.into(),
            created: record.created.as_microsecond(),
            email: record.customer.email.as_ref().map(Email::lowercased),
            customer: record.customer.name.as_ref().map(|name| text::folded(name.reveal())),
            tracking: record.shipment.tracking.as_deref().map(parcels),
            body: serde_json::to_string(record)?,
            export_state: placement.as_ref().map(|it| it.export.into()),
            export_progress: progress.transpose()?,
        })
    }
}

/// Several tracking numbers each stand between commas.
fn parcels(tracking: &str) -> String {
    match Vec::from_iter(tracking.split(',').map(text::code)).as_slice() {
        [only] => only.clone(),
        several => format!(",{},", several.join(",")),
    }
}

impl Connection {
    /// The order with this number, whoever placed it.
    pub async fn order(&mut self, number: OrderNumber) -> Result<Option<OrderState>, StorageError> {
        let (tenant, db) = self.parts();
        let row = orders::table.filter(orders::tenant.eq(tenant).and(orders::number.eq(number.0)));
        row.select(OrderRow::as_select())
            .first(db)
            .await
            .optional()?
            .map(OrderRow::decode)
            .transpose()
    }

    /// The orders that `shopper` placed by confirming `quote`.
    pub async fn orders_of_quote(
        &mut self,
        shopper: &ShopperId,
        quote: &str,
    ) -> Result<Vec<PlacedOrder>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = orders::table
            .filter(orders::tenant.eq(tenant).and(orders::quote.eq(quote)))
            .select((orders::shopper, OrderRow::as_select()));
        let rows: Vec<(Option<String>, OrderRow)> = rows.load(db).await?;
        let own = rows.into_iter().filter(|(owner, _)| owner.as_deref() == Some(shopper.as_str()));
        let mut placed = decode_placed(own.map(|(_, row)| row).collect())?;
        placed.sort_by_key(|placed| placed.order.number);
        Ok(placed)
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
        let rows = orders::table
            .filter(orders::tenant.eq(tenant).and(orders::shopper.eq(shopper.as_str())))
            .filter(orders::number.between(first, last));
        let page = rows.order(orders::number.desc()).limit(limit.into()).offset(offset.into());
        let page: Vec<OrderRow> = page.select(OrderRow::as_select()).load(db).await?;
        let total = if offset == 0 && page.len() < limit as usize {
            page.len() as i64
        } else {
            rows.count().get_result(db).await?
        };
        Ok((decode_placed(page)?, total))
    }

    /// How many orders were placed with `store` since `since`, and are not cancelled.
    pub async fn orders_since(
        &mut self,
        store: &StoreId,
        since: Timestamp,
    ) -> Result<i64, StorageError> {
        let (tenant, db) = self.parts();
        Ok(orders::table
            .filter(orders::tenant.eq(tenant).and(orders::store.eq(store.as_str())))
            // Naming both values lets the index on dates be used.
            .filter(orders::mirror.eq_any([false, true]))
            .filter(orders::created.ge(since.as_microsecond()))
            .filter(orders::agreed.is_not_null())
            .filter(orders::status.ne(<&str>::from(OrderStatus::Cancelled)))
            .count()
            .get_result(db)
            .await?)
    }

    /// The oldest `limit` exports of `store` in `state`, and how many there are.
    pub async fn exports_in(
        &mut self,
        store: &StoreId,
        state: ExportState,
        limit: u32,
    ) -> Result<(Vec<ExportStatus>, i64), StorageError> {
        let (tenant, db) = self.parts();
        let rows = orders::table
            .filter(orders::tenant.eq(tenant).and(orders::store.eq(store.as_str())))
            .filter(orders::export_state.eq(<&str>::from(state)));
        let page = rows.order(orders::number).limit(limit.into()).select(ExportRow::as_select());
        let page = page.load(db).await?.into_iter().filter_map(|row| row.decode().transpose());
        Ok((page.collect::<Result<_, _>>()?, rows.count().get_result(db).await?))
    }
}

impl Transaction {
    /// Adds an order of `quote`. A second one for the same store and currency fails. This is for
    /// the `orders` crate alone, which also carries out the transition's effects.
    pub async fn insert_order(
        &mut self,
        quote: &Quote,
        placed: &Transition,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let OrderState { record, placement, .. } = placed.order();
        let agreed = placement.as_ref().map(|it| serde_json::to_string(&it.order)).transpose()?;
        let row = (
            NewRow::of(tenant, placed)?,
            orders::quote.eq(quote.id.clone()),
            orders::currency.eq(record.total.currency().code()),
            orders::shopper.eq(quote.shopper.to_string()),
            orders::agreed.eq(agreed),
        );
        execute_on_either!(db, diesel::insert_into(orders::table).values(row))?;
        Ok(())
    }

    /// Adds or replaces orders, each of which stands in `transitions` once. This too is for the
    /// `orders` crate alone.
    pub async fn save_orders(&mut self, transitions: &[Transition]) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        for batch in transitions.chunks(BATCH_ROWS) {
            let rows = batch.iter().map(|transition| NewRow::of(tenant, transition));
            let rows = rows.collect::<Result<Vec<_>, _>>()?;
            execute_on_either!(
                &mut *db,
                diesel::insert_into(orders::table)
                    .values(rows)
                    .on_conflict((orders::tenant, orders::store, orders::id))
                    .do_update()
                    .set((
                        orders::reference.eq(excluded(orders::reference)),
                        orders::mirror.eq(excluded(orders::mirror)),
                        orders::status.eq(excluded(orders::status)),
                        orders::created.eq(excluded(orders::created)),
                        orders::email.eq(excluded(orders::email)),
                        orders::customer.eq(excluded(orders::customer)),
                        orders::tracking.eq(excluded(orders::tracking)),
                        orders::body.eq(excluded(orders::body)),
                        orders::export_state.eq(excluded(orders::export_state)),
                        orders::export_progress.eq(excluded(orders::export_progress)),
                    ))
            )?;
        }
        Ok(())
    }

    /// Keeps the numbers up to `last` from being given to new orders.
    pub async fn skip_order_numbers(&mut self, last: OrderNumber) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let behind = tenants::table.find(tenant).filter(tenants::last_order.lt(last.0));
        diesel::update(behind).set(tenants::last_order.eq(last.0)).execute(db).await?;
        Ok(())
    }

    /// Takes the next number.
    pub async fn next_order_number(&mut self) -> Result<OrderNumber, StorageError> {
        let (tenant, db) = self.parts();
        let number = diesel::update(tenants::table.find(tenant))
            .set(tenants::last_order.eq(tenants::last_order + 1))
            .returning(tenants::last_order)
            .get_result(db)
            .await?;
        Ok(OrderNumber(number))
    }
}
