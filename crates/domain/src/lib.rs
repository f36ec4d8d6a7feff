//! What is bought and sold, and the ports through which the outside is reached.
//!
//! This crate does no I/O, reads no clock and knows nothing of MCP.

mod cart;
mod catalog;
mod checkout;
mod entry;
mod ids;
mod link;
mod lookup;
mod money;
mod order;
mod personal;
mod plan;
mod policy;
pub mod ports;
mod quote;
mod record;
mod refund;
mod store;
pub mod text;

pub use cart::{Basket, Cart, CartLine, MAX_CART_LINES};
pub use catalog::{Attributes, Product, Stock, Variant, category_path, is_for_staff, label};
pub use checkout::{CheckoutDetails, Destination, Recipient};
pub use entry::{Amendment, CatalogEntry, OfferChange, RowProblem};
pub use ids::{InvalidId, OrderNumber, ProductId, ShopperId, StoreId, TenantId, VariantId};
pub use link::LinkTemplate;
pub use lookup::OrderQuery;
pub use money::{Currency, Money, MoneyError};
pub use order::{ConfirmedBy, ExportState, Order, StoreOrder};
pub use personal::{Email, InvalidContact, PersonName, Phone, Private, Street, holds_card_number};
pub use plan::{ExportPlan, SyncPlan};
pub use policy::{FailedRule, RefundFacts, RefundPolicy, Rule, age_in_days};
pub use quote::{Quote, QuoteChange, QuoteLine, QuoteTerms, StoreQuote, TaxCharge};
pub use record::{
    CarrierStatus, Customer, OrderRecord, OrderStatus, Payment, PaymentStatus, Shipment, SoldItem,
    StoreRefund, record_text,
};
pub use refund::{Escalation, EscalationStatus, Refund, RefundState};
pub use store::{ARRANGED_ID, DeliveryMethod, PaymentMethod, Store, Tax};
