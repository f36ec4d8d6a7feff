//! The staff's questions about orders. A list holds only headers, so each order takes a call of
//! its own, in batches. Bitrix drops filters that it does not know, so the caller checks the rest.

use std::collections::BTreeSet;

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use shopwright_domain::{
    OrderQuery, OrderRecord, OrderStatus,
    ports::{OrderLookups, OrderPages, SourceError},
};

use crate::{
    Bitrix,
    api::PAGE_SIZE,
    catalog::timestamp,
    wire::{Loose, rows},
};

/// How far back a number is looked for if Bitrix ignores the filter on it.
const PAGES_SEARCHED: usize = 40;

/// Where a scan goes on.
enum Cursor {
    Start,
    /// With the orders before this id.
    Before(u64),
    /// With these, the newest last.
    Among(Vec<u64>),
}

impl Bitrix {
    /// The newest headers that fit `filter` before the id `before`, and the id to go on from.
    pub(crate) async fn headers(
        &self,
        mut filter: Value,
        before: Option<u64>,
    ) -> Result<(Vec<Value>, Option<u64>), SourceError> {
        if let Some(before) = before {
            filter["<id"] = json!(before);
        }
        let select = ["id", "accountNumber", "xmlId", "dateInsert"];
        let params =
            json!({ "select": select, "filter": filter, "order": { "id": "desc" }, "start": -1 });
        let page = rows(self.api.call(("sale.order.list", params)).await?);
        let oldest =
            page.last().and_then(|order| order["id"].id()).filter(|_| page.len() >= PAGE_SIZE);
        if oldest.is_some() && before.is_some() && oldest >= before {
            return Err(SourceError(
                "Bitrix does not page its orders by id; update its modules".into(),
            ));
        }
        Ok((page, oldest))
    }

    async fn records(&self, ids: &[u64]) -> Result<Vec<OrderRecord>, SourceError> {
        let calls = Vec::from_iter(ids.iter().map(|id| ("sale.order.get", json!({ "id": id }))));
        let orders = self.api.batch(&calls).await?;
        let details = self.details(None).await?;
        orders.iter().map(|reply| self.record(&reply["order"], &details)).collect()
    }

    /// The orders that have `text` in `field` of one of the rows that `method` lists.
    async fn orders_with(
        &self,
        method: &'static str,
        field: &str,
        text: &str,
    ) -> Result<Cursor, SourceError> {
        let params =
            json!({ "select": ["id", "orderId", field], "filter": { format!("%{field}"): text } });
        let has_it = |row: &&Value| {
            row[field].text().is_some_and(|own| own.to_lowercase().contains(&text.to_lowercase()))
        };
        let rows = self.api.list((method, params)).await?;
        let ids: BTreeSet<u64> =
            rows.iter().filter(has_it).filter_map(|row| row["orderId"].id()).collect();
        Ok(Cursor::Among(ids.into_iter().collect()))
    }

    async fn page_of(
        &self,
        query: &OrderQuery,
        cursor: Cursor,
    ) -> Result<(Vec<OrderRecord>, Option<Cursor>), SourceError> {
        let cursor = match (cursor, &query.email, &query.tracking) {
            (Cursor::Start, Some(email), _) => {
                self.orders_with("sale.propertyvalue.list", "value", email).await?
            }
            (Cursor::Start, _, Some(number)) => {
                self.orders_with("sale.shipment.list", "trackingNumber", number).await?
            }
            (cursor, ..) => cursor,
        };
        let before = match cursor {
            Cursor::Among(mut left) => {
                let ids = left.split_off(left.len().saturating_sub(PAGE_SIZE));
                return Ok((
                    self.records(&ids).await?,
                    (!left.is_empty()).then_some(Cursor::Among(left)),
                ));
            }
            Cursor::Before(id) => Some(id),
            Cursor::Start => None,
        };
        let mut filter = json!({});
        if let Some(from) = query.from {
            filter[">=dateInsert"] = json!(timestamp(from));
        }
        if let Some(before) = query.before {
            filter["<=dateInsert"] = json!(timestamp(before));
        }
        if let Some(status) = query.status {
            filter["=canceled"] = json!(if status == OrderStatus::Cancelled { "Y" } else { "N" });
        }
        let (headers, oldest) = self.headers(filter, before).await?;
        let is_in_period = |header: &&Value| {
            let placed = header["dateInsert"].time();
            placed >= query.from && query.before.is_none_or(|before| placed < Some(before))
        };
        let ids = Vec::from_iter(
            headers.iter().filter(is_in_period).filter_map(|header| header["id"].id()),
        );
        Ok((self.records(&ids).await?, oldest.map(Cursor::Before)))
    }
}

#[async_trait]
impl OrderLookups for Bitrix {
    async fn numbered(&self, number: &str) -> Result<Vec<OrderRecord>, SourceError> {
        let code = shopwright_domain::text::code;
        let filter = json!({ "@accountNumber": [number, number.to_uppercase()] });
        let mut before = None;
        for _ in 0..PAGES_SEARCHED {
            let (headers, oldest) = self.headers(filter.clone(), before).await?;
            let named = headers.iter().filter(|it| {
                it["accountNumber"].text().is_some_and(|own| code(&own) == code(number))
            });
            let ids = Vec::from_iter(named.filter_map(|header| header["id"].id()));
            if !ids.is_empty() || oldest.is_none() {
                return self.records(&ids).await;
            }
            before = oldest;
        }
        let searched = PAGES_SEARCHED * PAGE_SIZE;
        Err(SourceError(format!(
            "Bitrix does not filter by number, and the order is not among its last {searched}"
        )))
    }

    fn scan<'a>(&'a self, query: &'a OrderQuery) -> OrderPages<'a> {
        let pages = stream::try_unfold(Some(Cursor::Start), move |cursor| async move {
            match cursor {
                Some(cursor) => self.page_of(query, cursor).await.map(Some),
                None => Ok(None),
            }
        });
        pages.boxed()
    }
}
