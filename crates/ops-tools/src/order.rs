//! `get_order`, `track_shipment` and `get_audit_log`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value};
use shopwright_domain::{Money, OrderRecord, Phone, Private};
use shopwright_mcp_transport::{Effect, ToolSpec};
use shopwright_operations::{Answer, Case};

use crate::{
    arguments::{OneOrder, Paged, Paging},
    registry::{Outcome, Question},
    views::{About, OrderSummary, count, time},
};

pub(crate) const GET: ToolSpec = ToolSpec {
    name: "get_order",
    title: "Get an order",
    description: "Use this when the user names one order, for example orderId: \"#1087\" for \"what is holding up \
        #1087?\". Returns its customer, items, payment, events, the step where it waits, and whether a refund would \
        be automatic. For \"where is the parcel?\" use track_shipment; without a number, find_orders_by_customer.",
    effect: Effect::Reads,
};

pub(crate) const TRACK: ToolSpec = ToolSpec {
    name: "track_shipment",
    title: "Track a shipment",
    description: "Use this for any delivery question about one order, for example orderId: \"ORD-004\" for \"has it \
        shipped?\". Returns the carrier, tracking number, state and dates, and no personal data. For items and \
        payment use get_order; with only a tracking number, search_orders.",
    effect: Effect::Reads,
};

pub(crate) const AUDIT_LOG: ToolSpec = ToolSpec {
    name: "get_audit_log",
    title: "Get an order's audit log",
    description: "Use this for who did what to an order through Shopwright, for example orderId: \"ORD-004\". Returns \
        entries, newest first, with actor, reason and the state before and after. For where a refund stands, use \
        get_refund_status.",
    effect: Effect::Reads,
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OrderBody {
    #[serde(flatten)]
    summary: OrderSummary,
    phone: Option<String>,
    address: Option<String>,
    items: Vec<Item>,
    notes: Option<String>,
    payment: Payment,
    carrier_status: Option<&'static str>,
    risk_score: Option<u8>,
    export_state: Option<&'static str>,
    age_days: i64,
    events: Vec<Event>,
    holdup: Option<Holdup>,
    refund_eligibility: Eligibility,
    notices: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Item {
    sku: Option<String>,
    name: String,
    qty: Number,
    price: f64,
}

#[derive(Serialize, JsonSchema)]
struct Payment {
    status: Option<&'static str>,
    method: Option<String>,
    /// What was captured.
    amount: Option<f64>,
    refunded: f64,
}

#[derive(Serialize, JsonSchema)]
struct Event {
    at: String,
    event: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Holdup {
    step: &'static str,
    explanation: String,
}

#[derive(Serialize, JsonSchema)]
struct Eligibility {
    automatic: bool,
    reasons: Vec<String>,
}

pub(crate) async fn get(question: Question, arguments: OneOrder) -> Outcome<OrderBody> {
    let Answer { value: case, gaps } =
        question.desk.order(&arguments.order_id, question.store()).await?;
    let events = case.events();
    let holdup = case.holdup();
    let payment_status = case.payment_status();
    let Case { order, export, age_days, refunded, refund_obstacles, .. } = case;
    let summary = OrderSummary::new(&order, &question);
    let notices = [gaps, unknowns(&order)].concat();
    let items = order.items.into_iter();
    Ok(OrderBody {
        summary,
        phone: question.personal(&order.customer.phone, Phone::reveal),
        address: question.personal(&order.customer.address, Private::reveal),
        items: items
            .map(|it| Item {
                sku: it.sku,
                name: it.name,
                qty: count(it.quantity),
                price: it.price.to_f64(),
            })
            .collect(),
        // Free text may name anyone.
        notes: order.notes.map(|notes| if question.sees_people() { notes } else { "***".into() }),
        payment: Payment {
            status: payment_status.map(Into::into),
            method: order.payment.method,
            amount: order.payment.captured.map(Money::to_f64),
            refunded: refunded.to_f64(),
        },
        carrier_status: order.shipment.status.map(Into::into),
        risk_score: order.risk_score,
        export_state: export.map(|export| export.state.into()),
        age_days,
        events: events
            .into_iter()
            .map(|event| Event { at: time(event.at), event: event.kind })
            .collect(),
        holdup: holdup.map(|(step, explanation)| Holdup { step: step.into(), explanation }),
        refund_eligibility: Eligibility {
            automatic: refund_obstacles.is_empty(),
            reasons: refund_obstacles.into_iter().map(|failed| failed.reason).collect(),
        },
        notices,
    })
}

fn unknowns(order: &OrderRecord) -> Vec<String> {
    let facts = [
        (order.payment.status.is_none(), "payment.status"),
        (order.shipment.status.is_none(), "carrierStatus"),
        (order.risk_score.is_none(), "riskScore"),
    ];
    let unknown = Vec::from_iter(
        facts.into_iter().filter_map(|(is_unknown, name)| is_unknown.then_some(name)),
    );
    Vec::from_iter(
        (!unknown.is_empty())
            .then(|| format!("Not reported by the store or an import: {}.", unknown.join(", "))),
    )
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ShipmentBody {
    #[serde(flatten)]
    about: About,
    status: &'static str,
    carrier: Option<String>,
    tracking: Option<String>,
    carrier_status: Option<&'static str>,
    created: String,
    shipped_at: Option<String>,
    delivered_at: Option<String>,
    notices: Vec<String>,
}

pub(crate) async fn track(question: Question, arguments: OneOrder) -> Outcome<ShipmentBody> {
    let Answer { value: Case { order, .. }, mut gaps } =
        question.desk.order(&arguments.order_id, question.store()).await?;
    let about = About::from(&order);
    let shipment = order.shipment;
    if shipment.tracking.is_none() {
        let why = if order.status.is_unshipped() {
            "the order has not shipped"
        } else {
            "the store has reported none"
        };
        gaps.push(format!("There is no tracking number: {why}."));
    }
    if shipment.status.is_none() {
        gaps.push("The carrier's status is not reported by the store or an import.".into());
    }
    Ok(ShipmentBody {
        about,
        status: order.status.into(),
        carrier: shipment.carrier,
        tracking: shipment.tracking,
        carrier_status: shipment.status.map(Into::into),
        created: time(order.created),
        shipped_at: shipment.shipped_at.map(time),
        delivered_at: shipment.delivered_at.map(time),
        notices: gaps,
    })
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct AuditArguments {
    #[serde(flatten)]
    order: OneOrder,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct AuditBody {
    entries: Vec<Entry>,
    #[serde(flatten)]
    paged: Paged,
    notices: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Entry {
    ts: String,
    order_id: String,
    action: String,
    actor: String,
    reason: Option<String>,
    before: Option<Map<String, Value>>,
    after: Option<Map<String, Value>>,
    outcome: String,
}

pub(crate) async fn audit_log(question: Question, arguments: AuditArguments) -> Outcome<AuditBody> {
    let Answer { value, gaps } =
        question.desk.audit_log(&arguments.order.order_id, question.store()).await?;
    let object = |snapshot: Option<Value>| snapshot?.as_object().cloned();
    let (entries, paged) = arguments.paging.of(value, |entry| Entry {
        ts: time(entry.made_at),
        order_id: entry.order_id,
        action: entry.action,
        actor: entry.actor,
        reason: entry.reason,
        before: object(entry.before),
        after: object(entry.after),
        outcome: entry.outcome,
    });
    Ok(AuditBody { entries, paged, notices: gaps })
}
