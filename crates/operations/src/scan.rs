//! Reads all the orders of a store that fit a question, from the store and from the database, each
//! once.

use std::{collections::HashSet, time::Duration};

use futures_util::StreamExt;
use shopwright_domain::{Money, OrderQuery, OrderRecord, ports::SourceError};
use shopwright_storage::EncodedRecord;
use tokio::time::Instant;

use crate::{Desk, OpsError, StaffStore, desk::unavailable, error::blocking, refunds::refunded};

/// How long a store is read for one answer. MCP clients give up after about a minute.
pub(crate) const PATIENCE: Duration = Duration::from_secs(25);
const MOST_ORDERS_FETCHED: usize = 10_000;
const RECORDS_PER_PAGE: u32 = 500;

pub(crate) async fn in_time<T>(
    patience: Duration,
    asking: impl Future<Output = Result<T, SourceError>>,
) -> Result<T, SourceError> {
    let answer = tokio::time::timeout(patience, asking).await;
    answer.unwrap_or_else(|_| Err(SourceError("it took too long".into())))
}

/// Takes in orders, each with what has been refunded of it.
pub(crate) trait Tally: Send + 'static {
    fn add(&mut self, order: OrderRecord, refunded: Money) -> Result<(), OpsError>;
}

impl Tally for Vec<OrderRecord> {
    fn add(&mut self, order: OrderRecord, _: Money) -> Result<(), OpsError> {
        self.push(order);
        Ok(())
    }
}

/// How much of a store was read.
pub(crate) enum Coverage {
    Whole,
    CutOff(String),
    Unanswered(String),
}

/// What an answer from several stores leaves out. An answer that no store has given is none.
pub(crate) fn gaps(coverages: Vec<Coverage>) -> Result<Vec<String>, OpsError> {
    let asked = coverages.len();
    let mut errors = Vec::new();
    let mut cuts = Vec::new();
    for coverage in coverages {
        match coverage {
            Coverage::Whole => {}
            Coverage::CutOff(gap) => cuts.push(gap),
            Coverage::Unanswered(gap) => errors.push(gap),
        }
    }
    if !errors.is_empty() && errors.len() == asked {
        return Err(unavailable(&errors));
    }
    Ok([errors, cuts].concat())
}

impl Desk {
    pub(crate) async fn scan<T: Tally>(
        &self,
        store: &StaffStore,
        query: &OrderQuery,
        mut tally: T,
    ) -> Result<(T, Coverage), OpsError> {
        // The numbers and export keys of what the store itself has shown.
        let mut seen = HashSet::new();
        let coverage = self.scan_store(store, query, &mut tally, &mut seen).await?;
        let mut after = None;
        loop {
            let mut connection = self.database.connect().await?;
            let page = connection.scan_records(store.id(), query, after, RECORDS_PER_PAGE).await?;
            let refunds = connection.refunds_by_order(store.id(), page.ids).await?;
            drop(connection);
            (tally, seen) = blocking(move || {
                for order in page.orders.iter().map(EncodedRecord::decode) {
                    let order = order?;
                    if seen.is_empty() || !names_of(&order).any(|name| seen.contains(&name)) {
                        let own = (!refunds.is_empty()).then(|| refunds.get(&order.id())).flatten();
                        let refunded = refunded(&order, own.map_or(&[], Vec::as_slice))?;
                        tally.add(order, refunded)?;
                    }
                }
                Ok((tally, seen))
            })
            .await?;
            after = page.next;
            if after.is_none() {
                return Ok((tally, coverage));
            }
        }
    }

    async fn scan_store(
        &self,
        store: &StaffStore,
        query: &OrderQuery,
        tally: &mut impl Tally,
        seen: &mut HashSet<String>,
    ) -> Result<Coverage, OpsError> {
        let Some(lookups) = &store.lookups else { return Ok(Coverage::Whole) };
        let deadline = Instant::now() + PATIENCE;
        let mut pages = lookups.scan(query);
        let mut fetched = 0;
        while fetched < MOST_ORDERS_FETCHED {
            let next = async { pages.next().await.transpose() };
            let mut page =
                match in_time(deadline.saturating_duration_since(Instant::now()), next).await {
                    Ok(Some(page)) => page,
                    Ok(None) => return Ok(Coverage::Whole),
                    Err(cause) if fetched == 0 => {
                        return Ok(Coverage::Unanswered(store.no_answer(&cause)));
                    }
                    Err(_) => break,
                };
            fetched += page.len();
            // A new order moves the others down a page, so one comes twice.
            page.retain(|order| names_of(order).map(|name| seen.insert(name)).max() == Some(true));
            page.retain(|order| query.matches(order));
            let numbers = Vec::from_iter(
                page.iter().filter_map(|order| Some(&*order.in_store.as_ref()?.number)),
            );
            let mut connection = self.database.connect().await?;
            let known = connection.orders_of_store(store.id(), &numbers, &[]).await?;
            let page = Vec::from_iter(page.into_iter().map(|order| {
                match known.iter().map(|it| &it.record).find(|it| it.is_same_as(&order)) {
                    Some(known) => order.completed_from(known),
                    None => order,
                }
            }));
            let refunds = connection
                .refunds_by_order(store.id(), page.iter().map(OrderRecord::id).collect())
                .await?;
            for order in page {
                let refunded =
                    refunded(&order, refunds.get(&order.id()).map_or(&[], Vec::as_slice))?;
                tally.add(order, refunded)?;
            }
        }
        Ok(Coverage::CutOff(format!(
            "Only the newest {fetched} orders of {} could be read, so older ones are left out. Ask for fewer days.",
            store.id()
        )))
    }
}

fn names_of(order: &OrderRecord) -> impl Iterator<Item = String> {
    let number = order.in_store.as_ref().map(|it| it.number.trim_start_matches('#').to_owned());
    number.into_iter().chain(order.export_key.clone())
}
