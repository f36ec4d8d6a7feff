//! Streamable HTTP with no state, so that any replica can answer any call.

use std::{io, net::SocketAddr, sync::Arc};

use axum::{
    Json, Router,
    body::Body,
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header},
    response::{Html, Redirect, Response},
    routing::{any, get},
};
use ipnet::IpNet;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use serde::Deserialize;
use serde_json::{Value, json};
use shopwright_gate::{Access, Gate, GateOptions, Limiter, METADATA_PATH, Rules};
use tokio::net::TcpListener;
use url::Url;

use crate::{
    call_log::Observer,
    handler::{Handler, NewSession, SESSION_HEADER, Transport},
    rates::{CallLimit, Rates},
    toolbox::Toolbox,
};

/// JSON-RPC leaves the codes from here down to the server.
const SERVER_ERROR: i32 = -32_000;
/// The frame that the page shows its app in inherits this, and narrows it.
const PAGE_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
    img-src data: http: https:; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'";

/// One toolbox, and who may use it.
pub struct Endpoint {
    /// What its paths start with: `""` for `/mcp`, or such as `/t/acme`. It answers alike under
    /// each.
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
    /// Other sites whose pages may call it.
    pub allowed_origins: Vec<Url>,
    /// The proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    /// What `/health` says.
    pub health: Arc<dyn Fn() -> Health + Send + Sync>,
    /// What counts refused requests.
    pub observer: Option<Arc<dyn Observer>>,
}

impl HttpOptions {
    /// A healthy server of `endpoints`, for clients on this machine.
    pub fn new(endpoints: Vec<Endpoint>) -> Self {
        Self {
            endpoints,
            public_url: None,
            allowed_origins: Vec::new(),
            trusted_proxies: Vec::new(),
            health: Arc::new(|| Health::Ok),
            observer: None,
        }
    }
}

/// How a server is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Health {
    /// It can do everything.
    Ok,
    /// It answers, but cannot do everything, for this reason.
    Degraded(&'static str),
    /// It cannot answer.
    NotReady,
}

type Mcp = Arc<StreamableHttpService<Handler, NeverSessionManager>>;

/// The routes of a server that listens at `bound`, to serve or to merge into another router.
/// Requests need axum's `ConnectInfo<SocketAddr>`, or else all count as one address.
pub fn router(options: HttpOptions, bound: SocketAddr) -> Router {
    let HttpOptions { endpoints, public_url, allowed_origins, trusted_proxies, health, observer } =
        options;
    let origin = public_url.as_ref().map(|url| url.origin().ascii_serialization());
    let on_refusal = Box::new(move |status: StatusCode| {
        if let Some(observer) = &observer {
            observer.refused(status.as_u16());
        }
    });
    let gate =
        Gate::new(GateOptions { bound, public_url, allowed_origins, trusted_proxies, on_refusal });

    // A load balancer asks these by address, and they give nothing away.
    let mut router = Router::new()
        .route("/health", get(async move || describe(health())))
        .route("/live", get(async || describe(Health::Ok)));
    for endpoint in &endpoints {
        router = router.merge(routes_of(endpoint, &gate, origin.as_deref()));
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
    shopwright_gate::serve(listener, router, &proxies, shutdown).await;
    Ok(())
}

fn describe(health: Health) -> (StatusCode, Json<Value>) {
    match health {
        Health::Ok => (StatusCode::OK, Json(json!({ "status": "ok" }))),
        Health::Degraded(cause) => {
            (StatusCode::OK, Json(json!({ "status": "degraded", "cause": cause })))
        }
        Health::NotReady => {
            (StatusCode::SERVICE_UNAVAILABLE, Json(json!({ "status": "not_ready" })))
        }
    }
}

fn routes_of(endpoint: &Endpoint, gate: &Arc<Gate>, public_origin: Option<&str>) -> Router {
    let handler = Handler {
        toolbox: Arc::clone(&endpoint.toolbox),
        transport: Transport::Http {
            call_limit: endpoint.rates.calls_per_minute.map(CallLimit::per_minute),
            public_origin: public_origin.map(Arc::from),
        },
    };
    // The gate has checked the host and the origin.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts()
        .disable_allowed_origins();
    let mcp: Mcp =
        Arc::new(StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config));
    let rate = endpoint.rates.requests_per_minute.map(|limit| Arc::new(Limiter::per_minute(limit)));
    let paths = Vec::from_iter(endpoint.prefixes.iter().map(|prefix| format!("{prefix}/mcp")));

    let mut router = Router::new();
    for (prefix, path) in endpoint.prefixes.iter().zip(&paths) {
        let rules = |access, rate| Rules {
            access,
            realm: endpoint.toolbox.name,
            path: path.clone(),
            aliases: paths.clone(),
            rate,
            refusal_body: json_rpc_error,
        };
        let calls = Router::new().route(path, any(answer).with_state(Arc::clone(&mcp)));
        router =
            router.merge(gate.guard(calls, rules(Some(endpoint.access.clone()), rate.clone())));
        if let Some(page) = endpoint.page {
            router = router.merge(gate.guard(page_routes(prefix, page), rules(None, None)));
        }
        router = router.merge(sign_in_routes(&endpoint.access, path, gate));
    }
    router
}

async fn answer(State(mcp): State<Mcp>, mut request: Request) -> Response {
    let new_session = NewSession::default();
    request.extensions_mut().insert(new_session.clone());
    let mut response = mcp.handle(request).await;
    if let Some(Ok(session)) = new_session.0.get().map(HeaderValue::try_from) {
        response.headers_mut().insert(SESSION_HEADER, session);
    }
    response.map(Body::new)
}

fn json_rpc_error(message: &str, request: &[u8]) -> Value {
    #[derive(Deserialize, Default)]
    struct Identified {
        id: Value,
    }
    let Identified { id } = serde_json::from_slice(request).unwrap_or_default();
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": SERVER_ERROR, "message": message } })
}

fn page_routes(prefix: &str, page: &'static str) -> Router {
    let headers =
        [(header::CONTENT_SECURITY_POLICY, PAGE_POLICY), (header::REFERRER_POLICY, "no-referrer")];
    let router =
        Router::new().route(&format!("{prefix}/"), get(async move || (headers, Html(page))));
    let Some((_, name)) = prefix.rsplit_once('/') else { return router };
    let folder = Redirect::permanent(&format!("{name}/"));
    router.route(prefix, get(async move || folder))
}

/// Tells any client where to sign in for `path` (RFC 9728), if there is an authorization server.
fn sign_in_routes(access: &Access, path: &str, gate: &Gate) -> Router {
    let Some(issuer) = &access.issuer else { return Router::new() };
    let metadata = json!({
        "resource": gate.url_of(path),
        "authorization_servers": [issuer.name()],
        "scopes_supported": access.advertised_scopes(),
        "bearer_methods_supported": ["header"],
    });
    let serve = get(async move || ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], Json(metadata)));
    let router = Router::new().route(&format!("{METADATA_PATH}{path}"), serve.clone());
    if path == "/mcp" { router.route(METADATA_PATH, serve) } else { router }
}
