//! What a purchase from one store costs, as a quote and as a receipt.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use shopwright_domain::{Money, QuoteLine, SoldItem, Store, StoreQuote};
use shopwright_shopping::{Notice, PlacedOrder, Shop};
use shopwright_wording::Words;

use crate::store::{Delivery, Payment};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Cost {
    store: String,
    lines: Vec<Line>,
    delivery_method: Delivery,
    payment_method: Payment,
    subtotal: f64,
    /// Null if the total leaves it out, or the store has changed the total.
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
    /// Null for a line that the store has added or renamed.
    product_id: Option<String>,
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
    fn new(part: &StoreQuote, words: Words) -> Self {
        let line = |line: &QuoteLine| Line {
            product_id: Some(line.product.to_string()),
            title: line.title.clone(),
            options: line.options.clone(),
            quantity: line.quantity,
            price: line.price.to_f64(),
        };
        Self {
            store: part.store.to_string(),
            lines: part.lines.iter().map(line).collect(),
            delivery_method: Delivery::new(&part.delivery, words),
            payment_method: Payment::new(&part.payment, words),
            subtotal: part.subtotal.to_f64(),
            delivery: part.delivery_cost.map(Money::to_f64),
            discount: part.discount().map(Money::to_f64),
            tax: part.tax.map(|tax| tax.amount.to_f64()),
            tax_included: part.tax.map(|tax| tax.included),
            total: part.total.to_f64(),
            currency: part.total.currency().code(),
        }
    }

    /// What was agreed, with the goods and the total that the store has changed since.
    fn as_it_stands(PlacedOrder { order, record, .. }: &PlacedOrder, words: Words) -> Self {
        let agreed = &order.purchase;
        let mut cost = Self::new(agreed, words);
        // A platform words the same goods in its own way.
        let summary = |item: &SoldItem| {
            (
                item.quantity,
                item.price.minor(),
                record.in_store.is_none().then(|| item.name.clone()),
            )
        };
        let mut before = Vec::from_iter(agreed.lines.iter().map(|line| summary(&line.into())));
        let mut after = Vec::from_iter(record.items.iter().map(summary));
        before.sort();
        after.sort();
        if record.total == agreed.total && before == after {
            return cost;
        }
        let line = |item: &SoldItem| {
            let known = item.line_among(&agreed.lines);
            Line {
                product_id: known.map(|line| line.product.to_string()),
                title: known.map_or(&item.name, |line| &line.title).clone(),
                options: known.map(|line| line.options.clone()).unwrap_or_default(),
                quantity: item.units(),
                price: item.price.to_f64(),
            }
        };
        cost.lines = record.items.iter().map(line).collect();
        cost.subtotal = record.subtotal().map_or(cost.subtotal, Money::to_f64);
        cost.total = record.total.to_f64();
        // The store says nothing of how its new total is made up.
        if record.total != agreed.total {
            cost.delivery = None;
            cost.discount = None;
            cost.tax = None;
            cost.tax_included = None;
        }
        cost
    }
}

impl QuotedCost {
    pub(crate) fn new(part: &StoreQuote, store: Option<&Store>, words: Words) -> Self {
        let deliveries = store
            .into_iter()
            .flat_map(|store| &store.delivery)
            .filter(|m| m.id != part.delivery.id);
        let payments =
            store.into_iter().flat_map(|store| &store.payment).filter(|m| **m != part.payment);
        Self {
            cost: Cost::new(part, words),
            other_delivery_methods: deliveries.map(|method| Delivery::new(method, words)).collect(),
            other_payment_methods: payments.map(|method| Payment::new(method, words)).collect(),
        }
    }
}

impl Receipt {
    pub(crate) fn new(shop: &Shop, placed: &PlacedOrder, words: Words) -> Self {
        let PlacedOrder { order, export, record } = placed;
        Self {
            order_id: order.number.to_string(),
            store_order_id: record.in_store.as_ref().map(|known| known.number.clone()),
            placed_at: format!("{:.0}", order.placed_at),
            status: record.status.into(),
            confirmed_by: order.confirmed_by.into(),
            cost: Cost::as_it_stands(placed, words),
            export_state: export.into(),
            export_note: words.for_model(&Notice::export_of(placed)),
            payment_status: record.payment.status.map(Into::into),
            payment_url: shop.payment_url(placed),
            tracking: record.shipment.tracking.clone(),
        }
    }
}
