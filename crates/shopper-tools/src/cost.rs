//! What a purchase from one store costs, as a quote and as a receipt.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use shopwright_domain::{Money, QuoteLine, Store, StoreQuote};
use shopwright_shopping::{Language, Message, PlacedOrder, Shop};

use crate::store::{Delivery, Payment};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Cost {
    store: String,
    lines: Vec<Line>,
    delivery_method: Delivery,
    payment_method: Payment,
    subtotal: f64,
    /// Null if the total leaves it out.
    delivery: Option<f64>,
    discount: Option<f64>,
    tax: Option<f64>,
    /// True if the prices hold the tax already.
    tax_included: Option<bool>,
    total: f64,
    currency: &'static str,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Line {
    product_id: String,
    title: String,
    options: IndexMap<String, String>,
    quantity: u32,
    price: f64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct QuotedCost {
    #[serde(flatten)]
    cost: Cost,
    other_delivery_methods: Vec<Delivery>,
    other_payment_methods: Vec<Payment>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Receipt {
    order_id: String,
    /// The number in the store's own system.
    store_order_id: Option<String>,
    placed_at: String,
    status: &'static str,
    /// `user`, `app` or `model`.
    confirmed_by: &'static str,
    #[serde(flatten)]
    cost: Cost,
    /// `pending`, `unknown`, `exported`, `stuck`, `kept` or `cancelled`.
    export_state: &'static str,
    /// That, in words.
    export_note: String,
    payment_status: Option<&'static str>,
    payment_url: Option<String>,
    tracking: Option<String>,
}

impl Cost {
    fn new(part: &StoreQuote, language: Language) -> Self {
        let line = |line: &QuoteLine| Line {
            product_id: line.product.to_string(),
            title: line.title.clone(),
            options: line.options.clone(),
            quantity: line.quantity,
            price: line.price.to_f64(),
        };
        Self {
            store: part.store.to_string(),
            lines: part.lines.iter().map(line).collect(),
            delivery_method: Delivery::new(&part.delivery, language),
            payment_method: Payment::new(&part.payment, language),
            subtotal: part.subtotal.to_f64(),
            delivery: part.delivery_cost.map(Money::to_f64),
            discount: part.discount.map(Money::to_f64),
            tax: part.tax.map(|tax| tax.amount.to_f64()),
            tax_included: part.tax.map(|tax| tax.included),
            total: part.total.to_f64(),
            currency: part.total.currency().code(),
        }
    }
}

impl QuotedCost {
    pub(crate) fn new(part: &StoreQuote, store: Option<&Store>, language: Language) -> Self {
        let deliveries = store
            .into_iter()
            .flat_map(|store| &store.delivery)
            .filter(|m| m.id != part.delivery.id);
        let payments =
            store.into_iter().flat_map(|store| &store.payment).filter(|m| **m != part.payment);
        Self {
            cost: Cost::new(part, language),
            other_delivery_methods: deliveries
                .map(|method| Delivery::new(method, language))
                .collect(),
            other_payment_methods: payments.map(|method| Payment::new(method, language)).collect(),
        }
    }
}

impl Receipt {
    pub(crate) fn new(shop: &Shop, placed: &PlacedOrder, language: Language) -> Self {
        let PlacedOrder { order, export, record } = placed;
        Self {
            order_id: order.number.to_string(),
            store_order_id: record.in_store.as_ref().map(|known| known.number.clone()),
            placed_at: format!("{:.0}", order.placed_at),
            status: record.status.into(),
            confirmed_by: order.confirmed_by.into(),
            cost: Cost::new(&order.purchase, language),
            export_state: export.into(),
            export_note: Message::export_note(placed).render(language),
            payment_status: record.payment.status.map(Into::into),
            payment_url: shop.payment_url(placed),
            tracking: record.shipment.tracking.clone(),
        }
    }
}
