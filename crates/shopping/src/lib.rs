//! What can a shopper do? Find products, fill a cart and check out, across the stores of one tenant.
//!
//! A [`Shop`] keeps nothing that the database does not: its search index is rebuilt from there, so
//! any number of processes can serve the same shoppers.

#[macro_use]
mod message;
mod cart;
mod catalog;
mod checkout;
mod error;
mod find;
mod identity;
mod offers;
mod shop;
mod variants;

pub use cart::{CartView, Item, LineRef, LineView, ProductRef};
pub use catalog::{EmbedProgress, SyncHold};
pub use checkout::{Checkout, CheckoutForm, Confirmation, Preview};
pub use error::{Code, Refusal, ShopError};
pub use find::{Found, ProductView, SearchMode, StoreView};
pub use identity::{Arrival, Shopper};
pub use message::Message;
pub use shop::{Settings, Shop};
pub use shopwright_storage::PlacedOrder;
