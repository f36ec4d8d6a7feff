//! `get_store_health`.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shopwright_mcp_transport::{Effect, ToolSpec};
use shopwright_operations::StoreHealth;

use crate::{
    refund_records::RefundView,
    registry::{Outcome, Question},
    views::time,
};

pub(crate) const GET: ToolSpec = ToolSpec {
    name: "get_store_health",
    title: "Check the stores' health",
    description: "Use this for what needs attention, for example \"is everything syncing?\" or \"what do shoppers \
        fail to find?\". Returns each store's sync age, stuck exports, held stock and unpaid refunds, and the searches that found \
        nothing. For revenue, use daily_sales_summary.",
    effect: Effect::Reads,
};

const HELD_SHOWN: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Arguments {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Body {
    stores: Vec<Store>,
    missed_searches: Vec<Miss>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Store {
    store: String,
    products: Option<i64>,
    sync_age_seconds: Option<i64>,
    sync_problem: Option<String>,
    exports_waiting: i64,
    exports_stuck: i64,
    stuck_exports: Vec<StuckExport>,
    /// What orders hold until the store's own count includes it.
    units_held: i64,
    /// The oldest of those orders.
    held_stock: Vec<Held>,
    escalations_waiting: i64,
    unpaid_refunds: Vec<RefundView>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct StuckExport {
    order_id: String,
    cause: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Held {
    order_id: String,
    units: i64,
    since: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Miss {
    query: String,
    times: i64,
    last_at: String,
}

impl Store {
    fn new(health: StoreHealth, now: Timestamp) -> Self {
        let synced_at = health.sync.synced_at;
        let sync_problem = match &health.sync.failure {
            Some(cause) => Some(cause.clone()),
            None if synced_at.is_none() => {
                Some("It has never been synced: run `shopwright-shopper sync`.".into())
            }
            None => health
                .sync
                .is_stale(now)
                .then(|| "Its next sync is overdue. Is the shopper server running?".into()),
        };
        let (stuck, exports_stuck) = health.exports_stuck;
        let stuck = stuck
            .into_iter()
            .map(|it| StuckExport { order_id: it.order.to_string(), cause: it.progress.failure });
        let held = health.held_stock.iter().take(HELD_SHOWN);
        Self {
            store: health.store.to_string(),
            products: synced_at.map(|_| health.products),
            sync_age_seconds: synced_at.map(|at| now.duration_since(at).as_secs()),
            sync_problem,
            units_held: health.held_stock.iter().map(|it| it.units).sum(),
            held_stock: held
                .map(|it| Held {
                    order_id: it.order.to_string(),
                    units: it.units,
                    since: time(it.since),
                })
                .collect(),
            exports_waiting: health.exports_waiting,
            exports_stuck,
            stuck_exports: stuck.collect(),
            escalations_waiting: health.escalations_waiting,
            // This tool's scope does not cover what people wrote about an order.
            unpaid_refunds: health
                .unpaid_refunds
                .into_iter()
                .map(|it| RefundView::from(it).without_reason())
                .collect(),
        }
    }
}

pub(crate) async fn get(question: Question, _: Arguments) -> Outcome<Body> {
    let health = question.desk.health(question.store()).await?;
    let misses = health.missed_searches.into_iter();
    Ok(Body {
        stores: health.stores.into_iter().map(|store| Store::new(store, health.as_of)).collect(),
        missed_searches: misses
            .map(|it| Miss { query: it.query, times: it.times, last_at: time(it.last_at) })
            .collect(),
    })
}
