//! A shopper's own orders.

use shopwright_domain::MAX_CART_LINES;
use shopwright_storage::{Connection, PlacedOrder};

use crate::{Code, Shop, ShopError, Shopper, message::quoted};

impl Shop {
    /// A page of the shopper's orders, newest first, and how many they have.
    pub async fn orders(
        &self,
        shopper: &Shopper,
        limit: u32,
        offset: u32,
    ) -> Result<(Vec<PlacedOrder>, i64), ShopError> {
        Ok(self.storage.connect().await?.orders(&shopper.id, None, limit, offset).await?)
    }

    /// One of the shopper's orders by its number, or as `last` those of their latest checkout.
    pub async fn orders_named(
        &self,
        shopper: &Shopper,
        reference: &str,
    ) -> Result<Vec<PlacedOrder>, ShopError> {
        own_orders(&mut self.storage.connect().await?, shopper, reference).await
    }
}

/// Another shopper's order gets the same answer as one that does not exist.
pub(crate) async fn own_orders(
    connection: &mut Connection,
    shopper: &Shopper,
    reference: &str,
) -> Result<Vec<PlacedOrder>, ShopError> {
    let unknown = || Code::NotFound.because(message!("order_unknown", order = quoted(reference)));
    let is_last = reference.trim().eq_ignore_ascii_case("last");
    let only = if is_last { None } else { Some(reference.parse().map_err(|_| unknown())?) };
    let (mut orders, _) = connection.orders(&shopper.id, only, MAX_CART_LINES as u32, 0).await?;
    let latest = orders.first().ok_or_else(unknown)?.order.placed_at;
    orders.retain(|placed| placed.order.placed_at == latest);
    Ok(orders)
}
