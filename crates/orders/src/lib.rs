//! Who may change an order? This crate alone.
//!
//! [`change`] opens a transaction under the tenant's lock, and gives its caller an [`OrderBook`].
//! The book puts each event through the domain's transition table, and commits the new order
//! together with its reservations, jobs and audit entry. It also applies the stock rule whenever a
//! store's counts have been read.

mod audit;
mod book;
mod live;
mod regrouping;
mod stock;

use shopwright_domain::IllegalTransition;
use shopwright_storage::StorageError;

pub use self::{
    book::{OrderBook, change},
    live::LiveReading,
    regrouping::Parents,
};

/// Why an order was not changed.
#[derive(Debug, thiserror::Error)]
pub enum OrderError {
    /// The change is not allowed.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The database failed.
    #[error(transparent)]
    Storage(#[from] StorageError),
}

/// Why a change is not allowed. Each text follows the order's number.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The order's state rules it out.
    #[error(transparent)]
    Illegal(#[from] IllegalTransition),
    /// The order's goods cannot be reserved.
    #[error("needs {wanted} of {item}, and {available} can be had")]
    OutOfStock {
        /// The variant, by its title and options.
        item: String,
        /// The units that the order needs.
        wanted: u32,
        /// The units that no other order holds.
        available: u32,
    },
}
