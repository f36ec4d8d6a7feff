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
        fail to find?\". Returns each store's sync age, stuck exports and unpaid refunds, and the searches that found \
        nothing. For revenue, use daily_sales_summary.",
    effect: Effect::Reads,
};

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
struct Miss {
    query: String,
    times: i64,
    last_at: String,
}

impl From<StoreHealth> for Store {
    fn from(health: StoreHealth) -> Self {
        let (synced_at, (stuck, exports_stuck)) = (health.sync.synced_at, health.exports_stuck);
        let never = || {
            synced_at
                .is_none()
                .then(|| "It has never been synced: run `shopwright-shopper sync`.".into())
        };
        let stuck = stuck.into_iter().map(|job| StuckExport {
            order_id: job.order.to_string(),
            cause: job.progress.failure,
        });
        Self {
            store: health.store.to_string(),
            products: synced_at.map(|_| health.products),
            sync_age_seconds: synced_at.map(|at| Timestamp::now().duration_since(at).as_secs()),
            sync_problem: health.sync.failure.or_else(never),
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
        stores: health.stores.into_iter().map(Into::into).collect(),
        missed_searches: misses
            .map(|it| Miss { query: it.query, times: it.times, last_at: time(it.last_at) })
            .collect(),
    })
}
