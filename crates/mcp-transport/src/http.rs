//! Streamable HTTP with no state, so that any replica can answer any call.

use std::{io, sync::Arc};

use axum::{
    Json, Router,
    extract::Request,
    http::{HeaderValue, StatusCode},
    routing::{any, get},
    serve::ListenerExt,
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use serde_json::json;
use tokio::net::TcpListener;
use url::Url;

use crate::{
    Toolbox,
    handler::{Handler, SESSION_HEADER, SessionSlot, Transport},
};

const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const MAX_BODY_BYTES: usize = 256 << 10;

/// What an HTTP server answers.
pub struct HttpOptions {
    /// Each toolbox with its path, such as `/mcp`.
    pub endpoints: Vec<(String, Arc<Toolbox>)>,
    /// The name under which the world reaches it. Without one, only loopback names are answered,
    /// which keeps a web page from reaching a local server through a name of its own.
    pub public_url: Option<Url>,
    /// Whether `/health` says 200.
    pub is_ready: Arc<dyn Fn() -> bool + Send + Sync>,
}

/// Serves until `shutdown` ends, then lets the calls under way finish.
pub async fn serve_http(
    listener: TcpListener,
    options: HttpOptions,
    shutdown: impl Future<Output = ()> + Send + 'static,
) -> io::Result<()> {
    let HttpOptions { endpoints, public_url, is_ready } = options;
    let mut hosts = Vec::from(LOOPBACK_HOSTS.map(String::from));
    let bound = listener.local_addr()?.ip();
    hosts.extend((bound.is_ipv4() && bound.is_loopback()).then(|| bound.to_string()));
    let mut origins: Vec<String> = hosts.iter().map(|host| format!("http://{host}:*")).collect();
    if let Some((url, host)) = public_url.as_ref().and_then(|url| Some((url, url.host_str()?))) {
        hosts.push(host.to_owned());
        origins.extend(
            url.port_or_known_default().map(|port| format!("{}://{host}:{port}", url.scheme())),
        );
    }
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_BODY_BYTES)
        .with_allowed_hosts(hosts)
        .with_allowed_origins(origins);

    let health = async move || match is_ready() {
        true => (StatusCode::OK, Json(json!({ "status": "ok" }))),
        false => (StatusCode::SERVICE_UNAVAILABLE, Json(json!({ "status": "not_ready" }))),
    };
    let mut router = Router::new().route("/health", get(health));
    for (path, toolbox) in endpoints {
        let handler = Handler { toolbox, transport: Transport::Http };
        let sessions = Arc::new(NeverSessionManager::default());
        let service = Arc::new(StreamableHttpService::new(
            move || Ok(handler.clone()),
            sessions,
            config.clone(),
        ));
        let answer = async move |mut request: Request| {
            let slot = SessionSlot::default();
            request.extensions_mut().insert(slot.clone());
            let mut response = service.handle(request).await;
            if let Some(Ok(session)) = slot.0.get().map(HeaderValue::try_from) {
                response.headers_mut().insert(SESSION_HEADER, session);
            }
            response
        };
        router = router.route(&path, any(answer));
    }
    // Otherwise a reply in two packets waits 40 ms for an acknowledgement.
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    axum::serve(listener, router).with_graceful_shutdown(shutdown).await
}
