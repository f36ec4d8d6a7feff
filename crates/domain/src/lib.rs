//! What is bought and sold, and the ports through which the outside is reached.
//!
//! This crate does no I/O, reads no clock and knows nothing of MCP.

mod cart;
mod catalog;
mod checkout;
mod ids;
mod money;
mod order;
mod personal;
pub mod ports;
mod quote;
mod store;
pub mod text;

pub use cart::{Basket, Cart, CartLine, MAX_CART_LINES};
pub use catalog::{Attributes, CatalogEntry, Product, RowProblem, Stock, Variant, label};
pub use checkout::{CheckoutDetails, Destination, Recipient};
pub use ids::{InvalidId, OrderNumber, ProductId, ShopperId, StoreId, TenantId, VariantId};
pub use money::{Currency, Money, MoneyError};
pub use order::{ConfirmedBy, ExportState, Order, OrderStatus};
pub use personal::{Email, InvalidContact, PersonName, Phone, Private, Street, holds_card_number};
pub use quote::{Quote, QuoteChange, QuoteLine, QuoteTerms, StoreQuote};
pub use store::{ARRANGED_ID, DeliveryMethod, PaymentMethod, Store, Tax};
