//! Prometheus metrics, on a listener of their own.

use std::{sync::Arc, time::Duration};

use axum::{Router, http::header::CONTENT_TYPE, routing::get};
use prometheus_client::{
    encoding::text::{encode_eof, encode_registry},
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use shopwright_domain::{ExportState, StoreId, TenantId};
use shopwright_mcp_transport::Observer;
use shopwright_storage::{Storage, StorageError};
use tokio::net::TcpListener;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels = Vec<(&'static str, String)>;

#[derive(Clone)]
pub(crate) struct Metrics {
    calls: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram, fn() -> Histogram>,
    refusals: Family<Labels, Counter>,
    storages: Vec<Storage>,
    stores: Vec<(TenantId, StoreId)>,
}

struct Counting(Metrics, String);

impl Observer for Counting {
    fn called(&self, tool: &str, outcome: &'static str, took: Duration) {
        let mut labels = vec![("tenant", self.1.clone()), ("tool", tool.into())];
        self.0.seconds.get_or_create(&labels).observe(took.as_secs_f64());
        labels.push(("outcome", outcome.into()));
        self.0.calls.get_or_create(&labels).inc();
    }

    fn refused(&self, status: u16) {
        self.0.refusals.get_or_create(&vec![("status", status.to_string())]).inc();
    }
}

impl Metrics {
    pub(crate) fn new(storages: Vec<Storage>, stores: Vec<(TenantId, StoreId)>) -> Self {
        let seconds = Family::new_with_constructor(
            (|| Histogram::new(exponential_buckets(0.000_5, 4.0, 9))) as fn() -> _,
        );
        Self { calls: Family::default(), seconds, refusals: Family::default(), storages, stores }
    }

    pub(crate) fn of(&self, tenant: Option<&TenantId>) -> Arc<dyn Observer> {
        Arc::new(Counting(self.clone(), tenant.map(TenantId::to_string).unwrap_or_default()))
    }

    pub(crate) async fn serve(self, listener: TcpListener) -> std::io::Result<()> {
        tracing::info!("metrics are at http://{}/metrics", listener.local_addr()?);
        let scrape = async move || ([(CONTENT_TYPE, OPEN_METRICS)], self.text().await);
        axum::serve(listener, Router::new().route("/metrics", get(scrape))).await
    }

    async fn text(&self) -> String {
        let mut registry = Registry::with_prefix("shopwright");
        registry.register("calls", "Tool calls, by outcome", self.calls.clone());
        registry.register("call_seconds", "How long tool calls took", self.seconds.clone());
        registry.register("refusals", "HTTP requests that reached no tool", self.refusals.clone());
        let is_up = Gauge::<i64>::default();
        is_up.set(self.add_stores(&mut registry).await.is_ok().into());
        registry.register("database_up", "Whether the database answered", is_up);
        let mut text = String::new();
        let _ = encode_registry(&mut text, &registry).and_then(|()| encode_eof(&mut text));
        text
    }

    async fn add_stores(&self, registry: &mut Registry) -> Result<(), StorageError> {
        let mut family = |name, help| {
            let family = Family::<Labels, Gauge>::default();
            registry.register(name, help, family.clone());
            family
        };
        let products = family("products", "Products on sale");
        let ages = family("sync_age_seconds", "How long ago the last good sync began");
        let failing = family("sync_failing", "Whether the last sync failed");
        let exports = family("exports", "Orders that their store does not have yet");
        for (tenant, store) in &self.stores {
            let Some(storage) = self.storages.iter().find(|it| it.tenant() == tenant) else {
                continue;
            };
            let mut connection = storage.connect().await?;
            let labels =
                vec![("tenant", tenant.public_name().to_string()), ("store", store.to_string())];
            let count = connection.product_count(store).await?;
            let sync = connection.sync_state(store).await?;
            products.get_or_create(&labels).set(count);
            failing.get_or_create(&labels).set(sync.failure.is_some().into());
            if let Some(time) = sync.synced_at {
                ages.get_or_create(&labels).set(storage.now().duration_since(time).as_secs());
            }
            for state in [ExportState::Pending, ExportState::Unknown, ExportState::Stuck] {
                let (_, count) = connection.exports_in(store, state, 0).await?;
                exports
                    .get_or_create(&[&labels[..], &[("state", state.to_string())]].concat())
                    .set(count);
            }
        }
        Ok(())
    }
}
