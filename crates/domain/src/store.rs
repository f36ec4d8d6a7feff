//! What a store offers besides its products: delivery, payment, tax and policies.

use jiff::tz::TimeZone;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{
    Attributes, Currency, LinkTemplate, Money, OrderRecord, OrderStatus, PaymentStatus, StoreId,
};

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
    /// The page on which an order is paid. Its blanks are [`Self::PAYMENT_BLANKS`].
    pub payment_link: Option<LinkTemplate>,
    /// Where its days begin and end.
    pub time_zone: TimeZone,
}

impl Store {
    /// Whether a caller means this store by `name`: its id or its name, in any letter case.
    pub fn is_named(&self, name: &str) -> bool {
        [self.id.as_str(), &self.name]
            .iter()
            .any(|own| own.to_lowercase() == name.trim().to_lowercase())
    }

    /// What a payment link may hold.
    pub const PAYMENT_BLANKS: [&str; 5] =
        ["orderId", "storeOrderId", "platformId", "total", "currency"];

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
            payment_link: None,
            time_zone: TimeZone::UTC,
        }
    }

    /// Whether any of its delivery methods has a price, which is then in its currency.
    pub fn prices_its_delivery(&self) -> bool {
        self.delivery.iter().any(|method| method.price.and_then(Money::non_zero).is_some())
    }

    /// Where `order` is paid, as long as there is something to pay and the link can be made.
    pub fn payment_url(&self, order: &OrderRecord) -> Option<String> {
        let is_due = order.status != OrderStatus::Cancelled
            && order.payment.status.is_none_or(|status| status == PaymentStatus::Pending);
        self.payment_link.as_ref().filter(|_| is_due)?.fill(|blank| match blank {
            "orderId" => Some(order.id()),
            "storeOrderId" => Some(order.in_store.as_ref()?.number.clone()),
            "platformId" => Some(order.in_store.as_ref()?.id.clone()),
            "total" => Some(order.total.major().to_string()),
            _ => Some(order.total.currency().to_string()),
        })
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
