//! The gate, and its layers.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use axum::{
    Json, Router,
    body::{Body, Bytes, HttpBody, to_bytes},
    extract::{ConnectInfo, Request, State},
    http::{HeaderValue, StatusCode},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
};
use ipnet::IpNet;
use serde_json::Value;
use tokio::{sync::Semaphore, time::timeout};
use url::Url;

use crate::{
    access::Access,
    address::{client_address, is_forwarded, network_of},
    identity::Identity,
    oauth::METADATA_PATH,
    origins::Origins,
    rates::Limiter,
    refusal::Refusal,
};

/// Requests beyond this many are refused, and not queued.
const MAX_REQUESTS_AT_ONCE: usize = 512;
const MAX_BODY_BYTES: usize = 256 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

/// What holds for a whole server.
pub struct GateOptions {
    /// Where it listens.
    pub bound: SocketAddr,
    /// The name under which the world reaches it. Without one, only loopback names are answered.
    pub public_url: Option<Url>,
    /// Other sites whose pages may call it.
    pub allowed_origins: Vec<Url>,
    /// The proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    /// Is told of each refusal.
    pub on_refusal: Box<dyn Fn(StatusCode) + Send + Sync>,
}

/// What holds for some of its routes.
pub struct Rules {
    /// Who may call them. Without it, everyone is a guest and credentials are not looked at.
    pub access: Option<Access>,
    /// What a challenge calls them, if there is no authorization server to point to.
    pub realm: &'static str,
    /// The path of the resource that they are.
    pub path: String,
    /// Every path of that resource. A JWT may be for any of them.
    pub aliases: Vec<String>,
    /// Counts the requests of each signed-in person, and else of each address.
    pub rate: Option<Arc<Limiter>>,
    /// The body of a refusal, from its message and the request's body.
    pub refusal_body: fn(&str, &[u8]) -> Value,
}

/// Who has passed the gate.
#[derive(Debug, Clone)]
pub struct Visitor {
    /// What they have proved.
    pub identity: Identity,
    /// Their address, as the trusted proxies tell it.
    pub address: IpAddr,
    /// They may be on another machine.
    pub is_remote: bool,
}

/// What the routes of one server stand behind.
pub struct Gate {
    options: GateOptions,
    origins: Origins,
    load: Semaphore,
}

struct Checks {
    gate: Arc<Gate>,
    rules: Rules,
    /// The resource's URLs.
    urls: Vec<String>,
}

/// A request's whole body.
#[derive(Clone)]
struct Buffered(Bytes);

impl Gate {
    /// A gate for the server of `options`.
    pub fn new(options: GateOptions) -> Arc<Self> {
        let origins =
            Origins::new(options.bound, options.public_url.clone(), &options.allowed_origins);
        Arc::new(Self { options, origins, load: Semaphore::new(MAX_REQUESTS_AT_ONCE) })
    }

    /// The URL under which clients reach `path`.
    pub fn url_of(&self, path: &str) -> String {
        match &self.options.public_url {
            Some(url) => format!("{}{path}", url.as_str().trim_end_matches('/')),
            None => format!("http://{}{path}", self.options.bound),
        }
    }

    /// Puts `routes` behind the gate. Requests need axum's `ConnectInfo<SocketAddr>`, or else all
    /// count as one address.
    pub fn guard(self: &Arc<Self>, routes: Router, rules: Rules) -> Router {
        let urls = rules.aliases.iter().map(|path| self.url_of(path)).collect();
        let checks = Arc::new(Checks { gate: Arc::clone(self), rules, urls });
        // The layer that is added last runs first.
        let mut routes = routes
            .route_layer(from_fn_with_state(Arc::clone(&checks), check_caller))
            .route_layer(from_fn_with_state(Arc::clone(&checks), check_size_and_load));
        if let Some(cors) = self.origins.cors() {
            routes = routes.route_layer(cors);
        }
        routes.route_layer(from_fn_with_state(checks, check_origin))
    }
}

async fn check_origin(State(checks): State<Arc<Checks>>, request: Request, next: Next) -> Response {
    match checks.gate.origins.check(&request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => checks.refuse(refusal, &[]),
    }
}

/// The body is read first, so that a slow client does not count towards the load.
async fn check_size_and_load(
    State(checks): State<Arc<Checks>>,
    request: Request,
    next: Next,
) -> Response {
    let (mut head, body) = request.into_parts();
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return checks.refuse(Refusal::TooLarge(MAX_BODY_BYTES), &[]);
    }
    let body = match timeout(BODY_TIMEOUT, to_bytes(body, MAX_BODY_BYTES)).await {
        Ok(Ok(body)) => body,
        Ok(Err(_)) => return checks.refuse(Refusal::TooLarge(MAX_BODY_BYTES), &[]),
        Err(_) => return checks.refuse(Refusal::TooSlow, &[]),
    };
    let Ok(_turn) = checks.gate.load.try_acquire() else {
        return checks.refuse(Refusal::Unavailable("The server is busy. Try again."), &body);
    };
    head.extensions.insert(Buffered(body.clone()));
    next.run(Request::from_parts(head, Body::from(body))).await
}

/// The credential and the rate go together: a signed-in person has a count of their own, and a
/// request with a bad token counts too.
async fn check_caller(State(checks): State<Arc<Checks>>, request: Request, next: Next) -> Response {
    let (mut head, body) = request.into_parts();
    let options = &checks.gate.options;
    let peer = head.extensions.get::<ConnectInfo<SocketAddr>>();
    let peer = peer.map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip());
    let address = client_address(peer, &head.headers, &options.trusted_proxies);
    let identity = match &checks.rules.access {
        Some(access) => access.identify(&head.headers, &checks.urls).await,
        None => Ok(Identity::Guest),
    };
    match checks.count(&identity, address).and(identity) {
        Ok(identity) => {
            let is_remote = options.public_url.is_some()
                || !address.is_loopback()
                || is_forwarded(head.version, &head.headers);
            head.extensions.insert(Visitor { identity, address, is_remote });
            next.run(Request::from_parts(head, body)).await
        }
        Err(refusal) => {
            checks.refuse(refusal, head.extensions.get().map_or(&[], |Buffered(body)| body))
        }
    }
}

impl Checks {
    fn count(&self, identity: &Result<Identity, Refusal>, address: IpAddr) -> Result<(), Refusal> {
        let Some(limiter) = &self.rules.rate else { return Ok(()) };
        let subject = match identity {
            Ok(Identity::Holder(grant)) => grant.subject.as_ref(),
            _ => None,
        };
        limiter.check(subject.ok_or(network_of(address))).map_err(Refusal::TooOften)
    }

    fn refuse(&self, refusal: Refusal, request_body: &[u8]) -> Response {
        let Rules { access, realm, path, refusal_body, .. } = &self.rules;
        let challenge = match access.as_ref().and_then(|access| access.issuer.as_ref()) {
            Some(_) => format!(
                r#"resource_metadata="{}""#,
                self.gate.url_of(&format!("{METADATA_PATH}{path}"))
            ),
            None => format!(r#"realm="{realm}""#),
        };
        let scopes = access.as_ref().map(Access::advertised_scopes).unwrap_or_default().join(" ");

        (self.gate.options.on_refusal)(refusal.status());
        let mut response = (refusal.status(), Json(refusal_body(&refusal.message(), request_body)))
            .into_response();
        if let Some((name, value)) = refusal.header(&challenge, &scopes)
            && let Ok(value) = HeaderValue::try_from(value)
        {
            response.headers_mut().insert(name, value);
        }
        response
    }
}
