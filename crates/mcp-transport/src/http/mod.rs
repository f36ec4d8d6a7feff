//! Streamable HTTP with no state, so that any replica can answer any call.

mod access;
mod connections;
mod endpoint;
mod oauth;
mod rates;
mod refusal;
mod shortcut;

use std::{io, sync::Arc};

use axum::{
    Json, Router,
    http::{StatusCode, header},
    response::{Html, Redirect},
    routing::{any, get},
};
use ipnet::IpNet;
use serde_json::json;
use tokio::{net::TcpListener, sync::Semaphore};
use url::Url;

use self::endpoint::Gate;
pub(crate) use self::rates::CallLimit;
pub use self::{
    access::{Access, Anonymous, Credentials, CredentialsUnavailable, IMPERSONATE},
    oauth::Issuer,
    rates::Rates,
};
use crate::{Observer, Toolbox};

/// Calls beyond this many are refused, and not queued.
const MAX_CALLS_AT_ONCE: usize = 512;
/// The frame that the page shows its app in inherits this, and narrows it.
const PAGE_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
    img-src data: http: https:; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'";

/// One toolbox, and who may use it.
pub struct Endpoint {
    /// What its paths start with: `""` for `/mcp`, or such as `/t/acme`. The first is its own name,
    /// and the others are aliases.
    pub prefixes: Vec<String>,
    /// Its tools.
    pub toolbox: Arc<Toolbox>,
    /// Who may call them.
    pub access: Access,
    /// How often. Each endpoint counts by itself.
    pub rates: Rates,
    /// A page to serve beside it.
    pub page: Option<&'static str>,
}

/// What an HTTP server answers.
pub struct HttpOptions {
    /// Its endpoints.
    pub endpoints: Vec<Endpoint>,
    /// The name under which the world reaches it. Without one, only loopback names are answered,
    /// which keeps a web page from reaching a local server through a name of its own.
    pub public_url: Option<Url>,
    /// The proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    /// Whether `/health` says 200.
    pub is_ready: Arc<dyn Fn() -> bool + Send + Sync>,
    /// What counts refused requests.
    pub observer: Option<Arc<dyn Observer>>,
}

/// The routes of a server that listens at `bound`, to serve or to merge into another router.
/// Requests need axum's `ConnectInfo<SocketAddr>`, or else all count as one address.
pub fn router(options: HttpOptions, bound: std::net::SocketAddr) -> Router {
    let is_ready = Arc::clone(&options.is_ready);
    let health = async move || match is_ready() {
        true => (StatusCode::OK, Json(json!({ "status": "ok" }))),
        false => (StatusCode::SERVICE_UNAVAILABLE, Json(json!({ "status": "not_ready" }))),
    };
    let mut router = Router::new()
        .route("/health", get(health))
        .route("/live", get(async || Json(json!({ "status": "ok" }))));
    let calls = Arc::new(Semaphore::new(MAX_CALLS_AT_ONCE));
    for endpoint in &options.endpoints {
        let gate = Arc::new(Gate::new(endpoint, &options, bound, Arc::clone(&calls)));
        for prefix in &endpoint.prefixes {
            let own = Arc::clone(&gate);
            let answer = async move |request| own.answer(request).await;
            router = router.route(&format!("{prefix}/mcp"), any(answer));
            if let Some(metadata) = gate.metadata() {
                let serve = get(async move || {
                    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], Json(metadata))
                });
                router =
                    router.route(&format!("{}{prefix}/mcp", oauth::METADATA_PATH), serve.clone());
                if prefix.is_empty() {
                    router = router.route(oauth::METADATA_PATH, serve);
                }
            }
            if let Some(page) = endpoint.page {
                let headers = [
                    (header::CONTENT_SECURITY_POLICY, PAGE_POLICY),
                    (header::REFERRER_POLICY, "no-referrer"),
                ];
                router =
                    router.route(&format!("{prefix}/"), get(async move || (headers, Html(page))));
                if let Some((_, name)) = prefix.rsplit_once('/') {
                    let folder = Redirect::permanent(&format!("{name}/"));
                    router = router.route(prefix, get(async move || folder));
                }
            }
        }
    }
    router
}

/// Serves until `shutdown` ends, then lets the calls under way finish.
pub async fn serve_http(
    listener: TcpListener,
    options: HttpOptions,
    shutdown: impl Future<Output = ()> + Send,
) -> io::Result<()> {
    let proxies = options.trusted_proxies.clone();
    let router = router(options, listener.local_addr()?);
    connections::serve(listener, router, &proxies, shutdown).await;
    Ok(())
}
