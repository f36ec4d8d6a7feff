//! What can a shopper do? Find products, fill a cart, check out and be remembered, across the
//! stores of one tenant.
//!
//! A [`Shop`] keeps nothing that the database does not: its search index is rebuilt from there, so
//! any number of processes can serve the same shoppers.

#[macro_use]
mod message;
mod browse;
mod cart;
mod catalog;
mod checkout;
mod error;
mod find;
mod housekeeping;
mod identity;
mod offers;
mod orders;
mod personalize;
mod profile;
mod shop;
mod sign_in;
mod variants;

pub use browse::{ProductView, StoreView};
pub use cart::{CartView, Item, LineRef, LineView, ProductRef};
pub use catalog::{EmbedProgress, SyncHold};
pub use checkout::{Checkout, CheckoutForm, Confirmation, Consent, Goods, Preview};
pub use error::{Code, Refusal, ShopError};
pub use find::{Found, Personal, SearchMode};
pub use identity::{Arrival, Shopper};
pub use message::{Language, Message};
pub use profile::{Forgotten, Saving};
pub use shop::{Settings, Shop};
pub use shopwright_storage::PlacedOrder;
