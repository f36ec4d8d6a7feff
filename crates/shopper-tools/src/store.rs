//! `catalog_store_info`.

use indexmap::IndexMap;
use rust_decimal::prelude::ToPrimitive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shopwright_domain::{DeliveryMethod, Money, PaymentMethod};
use shopwright_mcp_transport::{Effect, ToolSpec};
use shopwright_shopping::StoreView;
use shopwright_wording::Words;

use crate::{
    notices::sentences,
    registry::{Outcome, Visit},
};

pub(crate) const SPEC: ToolSpec = ToolSpec {
    name: "catalog_store_info",
    title: "Get store information",
    description: "Use this when the shopper asks what is sold here, or about delivery, payment, tax or \
        returns, for example \"do you deliver?\". Returns each store's currency, categories, delivery and \
        payment methods, and policies. For products, use catalog_search_products.",
    effect: Effect::Reads,
};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Arguments {
    /// One store's id. Leave out for all.
    #[schemars(length(max = 200))]
    store: Option<String>,
    /// Categories per store. Default 50.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<usize>,
    /// How many categories to skip.
    #[schemars(range(max = 1_000_000))]
    offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Body {
    stores: Vec<Info>,
    limit: usize,
    offset: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Info {
    store: String,
    name: String,
    currency: &'static str,
    /// Each with its number of products, the largest first.
    categories: IndexMap<String, u32>,
    total_categories: usize,
    /// The first is the default.
    delivery_methods: Vec<Delivery>,
    /// The first is the default.
    payment_methods: Vec<Payment>,
    tax_percent: Option<f64>,
    tax_included: Option<bool>,
    policies: IndexMap<String, String>,
    max_quantity: u32,
    stale: bool,
    notices: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Delivery {
    id: String,
    name: String,
    /// Null if it is arranged with the store.
    price: Option<f64>,
    /// The subtotal from which it is free.
    free_from: Option<f64>,
    pickup: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Payment {
    id: String,
    name: String,
}

pub(crate) async fn run(visit: Visit, arguments: Arguments) -> Outcome<Body> {
    let limit = arguments.limit.unwrap_or(50);
    let offset = arguments.offset.unwrap_or(0);
    let shop = &visit.shop;
    let words = visit.words().await;
    let only = arguments.store.map(|name| shop.store_named(&name)).transpose()?;
    let info = |StoreView { store, categories, staleness }| Info {
        store: store.id.to_string(),
        name: store.name,
        currency: store.currency.code(),
        total_categories: categories.len(),
        categories: categories.into_iter().skip(offset).take(limit).collect(),
        delivery_methods: store
            .delivery
            .iter()
            .map(|method| Delivery::new(method, words))
            .collect(),
        payment_methods: store.payment.iter().map(|method| Payment::new(method, words)).collect(),
        tax_percent: store.tax.and_then(|tax| tax.percent.to_f64()),
        tax_included: store.tax.map(|tax| tax.included),
        policies: store.policies,
        max_quantity: store.max_quantity,
        stale: !staleness.is_empty(),
        notices: sentences(&staleness, words),
    };
    Ok(Body { stores: shop.store_info(only).await?.into_iter().map(info).collect(), limit, offset }
        .into())
}

impl Delivery {
    pub(crate) fn new(method: &DeliveryMethod, words: Words) -> Self {
        Self {
            id: method.id.clone(),
            name: words.method(&method.id, &method.name),
            price: method.price.map(Money::to_f64),
            free_from: method.free_from.map(Money::to_f64),
            pickup: method.pickup,
        }
    }
}

impl Payment {
    pub(crate) fn new(method: &PaymentMethod, words: Words) -> Self {
        Self { id: method.id.clone(), name: words.method(&method.id, &method.name) }
    }
}
