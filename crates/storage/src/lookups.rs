//! Finds order records. Every question but one by part of a name, or for an
//! unknown parcel, is answered from an index.

use diesel::{
    dsl::{exists, sql},
    prelude::*,
    sql_types::{BigInt, Bool, Text},
};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use shopwright_domain::{OrderNumber, OrderQuery, OrderRecord, OrderState, StoreId, text};

use crate::{
    Connection, ExportStatus, StorageError,
    backend::MultiBackend,
    orders::{ExportRow, OrderRow},
    schema::{order_counts, orders, refunds},
};

/// An order as it is stored. Decoding is separate, so that it can run off the async runtime.
#[derive(Debug, Clone)]
pub struct EncodedRecord(String);

impl EncodedRecord {
    /// The order.
    pub fn decode(&self) -> Result<OrderRecord, StorageError> {
        Ok(serde_json::from_str(&self.0)?)
    }
}

/// An order, with what else is known of it here.
#[derive(Debug, Clone, PartialEq)]
pub struct KnownOrder {
    /// The order.
    pub record: OrderRecord,
    /// Its export, if an agent placed it.
    pub export: Option<ExportStatus>,
    /// Whether it may have refunds, which saves looking for those of most orders.
    pub may_have_refunds: bool,
}

/// A page of orders that a scan has read.
#[derive(Debug, Clone)]
pub struct ScannedPage {
    /// The orders.
    pub orders: Vec<EncodedRecord>,
    /// Their ids.
    pub ids: Vec<String>,
    /// Where the next page starts, if there may be one.
    pub next: Option<(i64, String)>,
}

fn fitting<'a>(
    tenant: &'a str,
    store: &'a StoreId,
    query: &'a OrderQuery,
) -> orders::BoxedQuery<'a, MultiBackend> {
    let mut rows = orders::table
        .filter(orders::tenant.eq(tenant).and(orders::store.eq(store.as_str())))
        .filter(orders::mirror.eq(false))
        .into_boxed();
    let is_narrow = query.email.is_some() || query.tracking.is_some();
    match query.status.map(<&str>::from) {
        // An expression keeps SQLite from choosing the index on status over a narrower one.
        Some(status) if is_narrow => rows = rows.filter(orders::status.concat("").eq(status)),
        Some(status) => rows = rows.filter(orders::status.eq(status)),
        None => {}
    }
    if let Some(email) = &query.email {
        rows = rows.filter(orders::email.eq(email));
    }
    if let Some(tracking) = &query.tracking {
        rows = rows.filter(orders::tracking.eq(text::code(tracking)));
    }
    for word in &query.name_words {
        let literal = word.replace('\\', "\\\\").replace('%', "\\%").replace('_', "\\_");
        rows = rows.filter(orders::customer.like(format!("%{literal}%")).escape('\\'));
    }
    if let Some(from) = query.from {
        rows = rows.filter(orders::created.ge(Timestamp::as_microsecond(from)));
    }
    if let Some(before) = query.before {
        rows = rows.filter(orders::created.lt(before.as_microsecond()));
    }
    rows
}

impl Connection {
    /// The orders of any store whose number, here or there, may be what `typed` stands for.
    pub async fn orders_numbered(&mut self, typed: &str) -> Result<Vec<KnownOrder>, StorageError> {
        let (tenant, db) = self.parts();
        let code = text::code(typed);
        let number = typed.parse().map_or(-1, |OrderNumber(number)| number);
        let own = || orders::tenant.eq(tenant);
        let its_refunds = refunds::table
            .filter(refunds::tenant.eq(orders::tenant).and(refunds::store.eq(orders::store)))
            .filter(refunds::order_id.eq(orders::id));
        let rows: Vec<(String, bool, ExportRow)> = orders::table
            .filter(
                own()
                    .and(orders::reference.eq(&code))
                    .or(own().and(orders::reference.eq(format!("ord{code}"))))
                    .or(own().and(orders::number.eq(number))),
            )
            .select((orders::body, exists(its_refunds), ExportRow::as_select()))
            .load(db)
            .await?;
        let known = |(body, may_have_refunds, export): (String, bool, ExportRow)| {
            let export = export.decode()?;
            Ok(KnownOrder { record: serde_json::from_str(&body)?, export, may_have_refunds })
        };
        rows.into_iter().map(known).collect()
    }

    /// The orders of `store`, copies included, whose number in the store may be one of `numbers`, or
    /// whose number here is one of `own`.
    pub async fn orders_of_store(
        &mut self,
        store: &StoreId,
        numbers: &[&str],
        own: &[OrderNumber],
    ) -> Result<Vec<OrderState>, StorageError> {
        let (tenant, db) = self.parts();
        let codes = Vec::from_iter(numbers.iter().map(|number| text::code(number)));
        let rows = orders::table.filter(orders::tenant.eq(tenant)).select(OrderRow::as_select());
        let mut found: Vec<OrderRow> =
            rows.filter(orders::reference.eq_any(codes)).load(db).await?;
        if !own.is_empty() {
            let own = Vec::from_iter(own.iter().map(|number| number.0));
            found.extend(rows.filter(orders::number.eq_any(own)).load::<OrderRow>(db).await?);
        }
        found.into_iter().filter(|row| row.store == store.as_str()).map(OrderRow::decode).collect()
    }

    /// A page of the orders of `store` that fit `query`, newest first, and how many there are.
    pub async fn search_records(
        &mut self,
        store: &StoreId,
        query: &OrderQuery,
        limit: u32,
        offset: u32,
    ) -> Result<(Vec<OrderRecord>, i64), StorageError> {
        let (tenant, db) = self.parts();
        if let Some(tracking) = &query.tracking
            && fitting(tenant, store, query).count().get_result::<i64>(db).await? == 0
        {
            // No index finds it among the parcels of an order that has several.
            let others = OrderQuery { tracking: None, ..query.clone() };
            let rows = fitting(tenant, store, &others)
                .filter(orders::tracking.like(format!("%,{},%", text::code(tracking))));
            let all: Vec<String> = rows.select(orders::body).load(db).await?;
            let mut all = all
                .iter()
                .map(|body| serde_json::from_str(body))
                .collect::<Result<Vec<OrderRecord>, _>>()?;
            all.sort_by_cached_key(|order| std::cmp::Reverse((order.created, order.id())));
            let total = all.len() as i64;
            return Ok((
                all.into_iter().skip(offset as usize).take(limit as usize).collect(),
                total,
            ));
        }
        let page = fitting(tenant, store, query).order((orders::created.desc(), orders::id.desc()));
        let page: Vec<String> =
            page.limit(limit.into()).offset(offset.into()).select(orders::body).load(db).await?;
        let total = if offset == 0 && page.len() < limit as usize {
            page.len() as i64
        } else if *query == (OrderQuery { status: query.status, ..OrderQuery::default() }) {
            let counts: Vec<(String, i64)> = order_counts::table
                .filter(order_counts::tenant.eq(tenant).and(order_counts::store.eq(store.as_str())))
                .filter(order_counts::mirror.eq(false))
                .select((order_counts::status, order_counts::orders))
                .load(db)
                .await?;
            let is_sought =
                |own: &str| query.status.is_none_or(|status| <&str>::from(status) == own);
            counts.iter().filter(|(status, _)| is_sought(status)).map(|(_, count)| count).sum()
        } else {
            fitting(tenant, store, query).count().get_result(db).await?
        };
        Ok((page.iter().map(|body| serde_json::from_str(body)).collect::<Result<_, _>>()?, total))
    }

    /// The next `limit` orders of `store` that fit `query`, newest first.
    pub async fn scan_records(
        &mut self,
        store: &StoreId,
        query: &OrderQuery,
        after: Option<(i64, String)>,
        limit: u32,
    ) -> Result<ScannedPage, StorageError> {
        let (tenant, db) = self.parts();
        // With two upper bounds, SQLite seeks by the looser one.
        let query =
            &OrderQuery { before: query.before.filter(|_| after.is_none()), ..query.clone() };
        let mut rows =
            fitting(tenant, store, query).order((orders::created.desc(), orders::id.desc()));
        if let Some((created, id)) = after {
            let past = sql::<Bool>("(created, id) < (")
                .bind::<BigInt, _>(created)
                .sql(", ")
                .bind::<Text, _>(id)
                .sql(")");
            rows = rows.filter(past);
        }
        let rows: Vec<(i64, String, String)> = rows
            .limit(limit.into())
            .select((orders::created, orders::id, orders::body))
            .load(db)
            .await?;
        let next = rows
            .last()
            .filter(|_| rows.len() == limit as usize)
            .map(|(created, id, _)| (*created, id.clone()));
        let (ids, orders) = rows.into_iter().map(|(_, id, body)| (id, EncodedRecord(body))).unzip();
        Ok(ScannedPage { orders, ids, next })
    }
}
