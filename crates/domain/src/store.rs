//! What a store offers besides its products: delivery, payment, tax and policies.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{Attributes, Currency, Money, StoreId};

/// The id of the delivery and payment method of a store that names none.
pub const ARRANGED_ID: &str = "arranged";
const ARRANGED_NAME: &str = "Arranged with the store";

/// A store's terms of sale.
#[derive(Debug, Clone, PartialEq)]
pub struct Store {
    /// Its id within the tenant.
    pub id: StoreId,
    /// The name that shoppers see.
    pub name: String,
    /// The currency of its delivery prices, and of products that name none.
    pub currency: Currency,
    /// How it delivers, the default first. Never empty.
    pub delivery: Vec<DeliveryMethod>,
    /// How it is paid, the default first. Never empty.
    pub payment: Vec<PaymentMethod>,
    /// The tax on its orders, if it states one.
    pub tax: Option<Tax>,
    /// Its policies by topic, such as `returns`.
    pub policies: Attributes,
    /// The most units of one variant that an order may hold.
    pub max_quantity: u32,
    /// Whether shoppers who have not signed in may order.
    pub guest_orders: bool,
}

impl Store {
    /// A store whose delivery and payment are arranged after the order.
    pub fn new(id: StoreId, currency: Currency) -> Self {
        Self {
            name: id.to_string(),
            id,
            currency,
            delivery: vec![DeliveryMethod::new(ARRANGED_ID, ARRANGED_NAME, None)],
            payment: vec![PaymentMethod { id: ARRANGED_ID.into(), name: ARRANGED_NAME.into() }],
            tax: None,
            policies: Attributes::new(),
            max_quantity: 99,
            guest_orders: true,
        }
    }

    /// The id and name of each delivery method.
    pub fn delivery_names(&self) -> Vec<[&str; 2]> {
        self.delivery.iter().map(|method| [&*method.id, &method.name]).collect()
    }

    /// The id and name of each payment method.
    pub fn payment_names(&self) -> Vec<[&str; 2]> {
        self.payment.iter().map(|method| [&*method.id, &method.name]).collect()
    }

    /// The id of the one of `methods` that `wish` names: by id or name, or as `store=method`.
    pub fn method_for<'a>(&self, wish: &str, methods: &[[&'a str; 2]]) -> Option<&'a str> {
        let is = |written: &str, name: &str| written.trim().to_lowercase() == name.to_lowercase();
        let (store, method) = wish.split_once('=').unwrap_or((self.id.as_str(), wish));
        let named = methods.iter().find(|names| names.iter().any(|name| is(method, name)));
        named.filter(|_| is(store, self.id.as_str())).map(|[id, _]| *id)
    }
}

/// One way to get the goods.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DeliveryMethod {
    /// What a checkout calls it.
    pub id: String,
    /// What a shopper reads.
    pub name: String,
    /// Its price. `None` means that the store settles it later, so a quote leaves it out.
    pub price: Option<Money>,
    /// The subtotal from which it is free.
    pub free_from: Option<Money>,
    /// The shopper collects the goods, so no address is needed.
    pub pickup: bool,
}

impl DeliveryMethod {
    /// Delivery to an address at a flat price.
    pub fn new(id: &str, name: &str, price: Option<Money>) -> Self {
        Self { id: id.into(), name: name.into(), price, free_from: None, pickup: false }
    }

    /// What it adds to an order of `subtotal`; `None` if the store settles that later.
    /// No exchange rate is invented, so a price in another currency is settled later too.
    pub fn cost(&self, subtotal: Money) -> Option<Money> {
        let is_free = self.free_from.is_some_and(|threshold| subtotal >= threshold)
            || self.price.is_some_and(|price| price.minor() == 0);
        if is_free {
            return Some(Money::zero(subtotal.currency()));
        }
        self.price.filter(|price| price.currency() == subtotal.currency())
    }
}

/// One way to pay. Shopwright itself never takes a card.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PaymentMethod {
    /// What a checkout calls it.
    pub id: String,
    /// What a shopper reads.
    pub name: String,
}

/// A flat tax on goods and delivery.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tax {
    /// The rate, such as `8.875`.
    pub percent: Decimal,
    /// The prices hold the tax already, as with VAT.
    pub included: bool,
}
