//! Lists of orders.

use std::cmp::Reverse;

use futures_util::future::try_join_all;
use shopwright_domain::{OrderQuery, OrderRecord};

use crate::{
    Answer, Days, Desk, OpsError, StaffStore,
    scan::{Coverage, gaps},
};

/// Which part of a list is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Page {
    /// How many items.
    pub limit: u32,
    /// After how many.
    pub offset: u32,
}

impl Page {
    /// This page of `all`.
    pub fn of<T>(self, all: impl IntoIterator<Item = T>) -> Vec<T> {
        all.into_iter().skip(self.offset as usize).take(self.limit as usize).collect()
    }
}

/// A page of orders.
#[derive(Debug, Clone, PartialEq)]
pub struct OrderPage {
    /// By when they were placed and then by id, both descending.
    pub orders: Vec<OrderRecord>,
    /// How many were found on all pages. If the answer has gaps, there may be more.
    pub found: i64,
}

impl Desk {
    /// The orders of `days` that fit `query`.
    pub async fn search(
        &self,
        query: &OrderQuery,
        days: Days,
        store: Option<&str>,
        page: Page,
    ) -> Result<Answer<OrderPage>, OpsError> {
        let stores = self.stores_named(store)?;
        // Several lists are merged from their starts.
        let (each, merged) = match stores.len() {
            1 => (page, Page { offset: 0, ..page }),
            _ => (Page { limit: page.limit.saturating_add(page.offset), offset: 0 }, page),
        };
        let parts =
            try_join_all(stores.iter().map(|store| self.search_in(store, query, days, each)))
                .await?;
        let mut all = Vec::new();
        let mut found = 0;
        let mut coverages = Vec::new();
        for (part, coverage) in parts {
            all.extend(part.orders);
            found += part.found;
            coverages.push(coverage);
        }
        if stores.len() > 1 {
            newest_first(&mut all);
        }
        Ok(Answer { value: OrderPage { orders: merged.of(all), found }, gaps: gaps(coverages)? })
    }

    async fn search_in(
        &self,
        store: &StaffStore,
        query: &OrderQuery,
        days: Days,
        page: Page,
    ) -> Result<(OrderPage, Coverage), OpsError> {
        let query = days.narrow(query, &store.store.time_zone, self.database.now())?;
        if store.lookups.is_none() {
            let mut connection = self.database.connect().await?;
            let (orders, found) =
                connection.search_records(store.id(), &query, page.limit, page.offset).await?;
            return Ok((OrderPage { orders, found }, Coverage::Whole));
        }
        let (mut all, coverage) = self.scan(store, &query, Vec::new()).await?;
        newest_first(&mut all);
        Ok((OrderPage { found: all.len() as i64, orders: page.of(all) }, coverage))
    }
}

fn newest_first(orders: &mut [OrderRecord]) {
    orders.sort_by_cached_key(|order| Reverse((order.created, order.id())));
}
