//! Parts that several replies share.

use jiff::Timestamp;
use rust_decimal::{Decimal, prelude::ToPrimitive};
use schemars::JsonSchema;
use serde::Serialize;
use shopwright_domain::{Email, OrderRecord, PersonName};

use crate::registry::Question;

/// Which order a reply is about.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct About {
    order_id: String,
    store: String,
}

impl From<&OrderRecord> for About {
    fn from(order: &OrderRecord) -> Self {
        Self { order_id: order.id(), store: order.store.to_string() }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OrderSummary {
    id: String,
    store_order_id: Option<String>,
    store: String,
    customer: Option<String>,
    email: Option<String>,
    status: &'static str,
    total: f64,
    currency: &'static str,
    created: String,
    tracking: Option<String>,
}

impl OrderSummary {
    pub(crate) fn new(order: &OrderRecord, question: &Question) -> Self {
        Self {
            id: order.id(),
            store_order_id: order.in_store.as_ref().map(|it| it.number.clone()),
            store: order.store.to_string(),
            customer: question.personal(&order.customer.name, PersonName::reveal),
            email: question.personal(&order.customer.email, Email::reveal),
            status: order.status.into(),
            total: order.total.to_f64(),
            currency: order.total.currency().code(),
            created: time(order.created),
            tracking: order.shipment.tracking.clone(),
        }
    }
}

pub(crate) fn time(at: Timestamp) -> String {
    format!("{at:.0}")
}

/// A whole count is written without a fraction.
pub(crate) fn count(quantity: Decimal) -> serde_json::Number {
    let whole = quantity.to_u64().filter(|_| quantity.is_integer()).map(Into::into);
    whole.or_else(|| serde_json::Number::from_f64(quantity.to_f64()?)).unwrap_or(0.into())
}
