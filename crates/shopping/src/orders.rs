//! A shopper's own orders.

use std::time::Duration;

use futures_util::future::join_all;
use shopwright_domain::{ExportState, MAX_CART_LINES};
use shopwright_storage::{Connection, PlacedOrder};

use crate::{
    error::ShopError,
    facts::{Refusal, echo},
    identity::Shopper,
    shop::Shop,
};

/// How long a list of orders waits for news from their stores, and for how many of them.
const STATUS_WAIT: Duration = Duration::from_secs(3);
const MOST_ORDERS_ADVANCED: usize = 5;

impl Shop {
    /// A page of the shopper's orders, newest first, and how many they have.
    pub async fn orders(
        &self,
        shopper: &Shopper,
        limit: u32,
        offset: u32,
    ) -> Result<(Vec<PlacedOrder>, i64), ShopError> {
        let (mut orders, total) =
            self.storage.connect().await?.orders(&shopper.id, None, limit, offset).await?;
        self.advance(&mut orders, STATUS_WAIT).await;
        Ok((orders, total))
    }

    /// One of the shopper's orders by its number, or as `last` those of their latest checkout.
    pub async fn orders_named(
        &self,
        shopper: &Shopper,
        reference: &str,
    ) -> Result<Vec<PlacedOrder>, ShopError> {
        let mut orders = own_orders(&mut self.storage.connect().await?, shopper, reference).await?;
        self.advance(&mut orders, STATUS_WAIT).await;
        Ok(orders)
    }

    /// Where `placed` can be paid. Not before its store, or its staff, has it.
    pub fn payment_url(&self, placed: &PlacedOrder) -> Option<String> {
        let has_arrived = matches!(placed.export, ExportState::Exported | ExportState::Kept);
        let store = self.stores.get(&placed.record.store).filter(|_| has_arrived)?;
        store.store.payment_url(&placed.record)
    }

    /// Has the open ones among `orders` exported or asked about, for at most `patience`. An order
    /// that this fails for stays as it was: it is placed, and nothing may hide that.
    pub(crate) async fn advance(&self, orders: &mut [PlacedOrder], patience: Duration) {
        let Some(dispatch) = &self.settings.dispatch else { return };
        let is_open = |placed: &&mut PlacedOrder| {
            let can_be_asked =
                self.stores.get(&placed.record.store).is_some_and(|it| it.reader.is_some());
            placed.export.is_under_way()
                || (placed.export == ExportState::Exported
                    && can_be_asked
                    && !placed.record.status.is_final())
        };
        let open = orders.iter_mut().filter(is_open).take(MOST_ORDERS_ADVANCED);
        join_all(open.map(|placed| async move {
            let _ = tokio::time::timeout(patience, dispatch.advance(placed.order.number)).await;
            let reading = async { self.storage.connect().await?.order(placed.order.number).await };
            if let Some(latest) = reading.await.ok().flatten().and_then(PlacedOrder::of) {
                *placed = latest;
            }
        }))
        .await;
    }
}

/// Another shopper's order gets the same answer as one that does not exist.
pub(crate) async fn own_orders(
    connection: &mut Connection,
    shopper: &Shopper,
    reference: &str,
) -> Result<Vec<PlacedOrder>, ShopError> {
    let unknown = || Refusal::OrderUnknown { order: echo(reference) };
    let is_last = reference.trim().eq_ignore_ascii_case("last");
    let only = if is_last { None } else { Some(reference.parse().map_err(|_| unknown())?) };
    let (mut orders, _) = connection.orders(&shopper.id, only, MAX_CART_LINES as u32, 0).await?;
    let latest = orders.first().ok_or_else(unknown)?.order.placed_at;
    orders.retain(|placed| placed.order.placed_at == latest);
    Ok(orders)
}
