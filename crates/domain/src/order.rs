//! A confirmed purchase from one store.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{OrderNumber, Recipient, StoreQuote};

/// One store's part of a confirmed quote.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// Its number within the tenant.
    pub number: OrderNumber,
    /// When it was placed.
    pub placed_at: Timestamp,
    /// How far the store has got with it.
    pub status: OrderStatus,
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

/// How far the store has got with an order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderStatus {
    /// Placed, and not yet worked on.
    Pending,
}

/// Whether an order has reached the store's own system.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExportState {
    /// It is recorded in Shopwright and waits to be sent.
    Pending,
}

/// A quote proves a preview, not consent, so each order records who confirmed it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ConfirmedBy {
    /// The shopper was asked directly and agreed.
    User,
    /// A model said that the shopper agreed.
    Model,
}
