//! A confirmed purchase from one store, and all that can happen to it.

mod export;
mod goods;
mod state;
#[cfg(test)]
mod tests;
mod transition;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

pub use self::{
    export::{ExportProgress, ExportState},
    state::{Fulfilment, OrderState, Placement},
    transition::{Action, Effect, IllegalTransition, JobKind, OrderEvent, Transition},
};
use crate::{OrderNumber, Recipient, StoreQuote};

/// One store's part of a confirmed quote. It is what the shopper agreed to, and never changes;
/// what becomes of it is its [`OrderState`].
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
