//! A confirmed purchase from one store, and its way to that store.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

use crate::{OrderNumber, Recipient, StoreQuote};

/// One store's part of a confirmed quote. It never changes; what becomes of it is its
/// [`OrderRecord`](crate::OrderRecord).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// Its number within the tenant.
    pub number: OrderNumber,
    /// When it was placed.
    pub placed_at: Timestamp,
    /// Who said yes.
    pub confirmed_by: ConfirmedBy,
    /// Who gets the goods.
    pub recipient: Recipient,
    /// The goods are for someone else.
    pub gift: bool,
    /// The shopper's note for the store.
    pub note: Option<String>,
    /// The store, the goods and their cost.
    pub purchase: StoreQuote,
}

/// What a store's own system calls an order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoreOrder {
    /// The id that its API takes. On some platforms, whoever knows it can read the order.
    pub id: String,
    /// The number that its staff and its customers see.
    pub number: String,
}

/// Whether an order has reached the store's own system.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ExportState {
    /// It waits to be sent.
    Pending,
    /// Sending has begun, and the store may or may not have it.
    Unknown,
    /// The store has it.
    Exported,
    /// It cannot be settled without a person.
    Stuck,
    /// The store takes no orders, so it stays in Shopwright for the staff.
    Kept,
    /// A person stopped it.
    Cancelled,
}

impl ExportState {
    /// Whether further attempts are made by themselves.
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Pending | Self::Unknown)
    }
}

/// A quote proves a preview, not consent, so each order records who confirmed it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ConfirmedBy {
    /// The shopper was asked directly and agreed.
    User,
    /// The shopper pressed the storefront's button.
    App,
    /// A model said that the shopper agreed.
    Model,
}
