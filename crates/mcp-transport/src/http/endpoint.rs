//! What a request goes through on its way to rmcp: its size, its credential, its rate.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use axum::{
    body::{Body, Bytes},
    extract::{ConnectInfo, Request},
    http::{HeaderValue, request::Parts},
    response::Response,
};
use ipnet::IpNet;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::{
    Access, CallLimit, Endpoint, HttpOptions,
    oauth::METADATA_PATH,
    rates::{Limiter, client_address, network_of},
    refusal::Refusal,
    shortcut::PlainCall,
};
use crate::{
    Caller, Identity, Observer,
    handler::{Admission, Handler, Transport},
};

const SESSION_HEADER: &str = "mcp-session-id";
const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const MAX_BODY_BYTES: usize = 256 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Gate {
    service: StreamableHttpService<Handler, NeverSessionManager>,
    handler: Handler,
    hosts: Vec<String>,
    access: Access,
    /// The endpoint's URL, which is what a JWT must be for.
    resource: String,
    challenge: String,
    proxies: Vec<IpNet>,
    requests: Option<Limiter>,
    calls: Arc<Semaphore>,
    observer: Option<Arc<dyn Observer>>,
}

#[derive(Deserialize, Default)]
struct Identified {
    id: Value,
}

impl Gate {
    pub(super) fn new(
        endpoint: &Endpoint,
        options: &HttpOptions,
        bound: SocketAddr,
        calls: Arc<Semaphore>,
    ) -> Self {
        let mut hosts = Vec::from(LOOPBACK_HOSTS.map(String::from));
        hosts.extend((bound.is_ipv4() && bound.ip().is_loopback()).then(|| bound.ip().to_string()));
        let mut origins: Vec<String> =
            hosts.iter().map(|host| format!("http://{host}:*")).collect();
        let mut base = format!("http://{bound}");
        if let Some((url, host)) =
            options.public_url.as_ref().and_then(|url| Some((url, url.host_str()?)))
        {
            hosts.push(host.to_owned());
            origins.extend(
                url.port_or_known_default().map(|port| format!("{}://{host}:{port}", url.scheme())),
            );
            base = url.as_str().trim_end_matches('/').into();
        }
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_allowed_hosts(hosts.clone())
            .with_allowed_origins(origins);
        let transport = Transport::Http(endpoint.rates.calls_per_minute.map(CallLimit::per_minute));
        let handler = Handler { toolbox: Arc::clone(&endpoint.toolbox), transport };
        let prefix = endpoint.prefixes.first().map_or("", String::as_str);
        Self {
            handler: handler.clone(),
            hosts,
            service: StreamableHttpService::new(
                move || Ok(handler.clone()),
                Arc::default(),
                config,
            ),
            access: endpoint.access.clone(),
            resource: format!("{base}{prefix}/mcp"),
            challenge: match endpoint.access.issuer {
                Some(_) => format!(r#"resource_metadata="{base}{METADATA_PATH}{prefix}/mcp""#),
                None => format!(r#"realm="{}""#, endpoint.toolbox.name),
            },
            proxies: options.trusted_proxies.clone(),
            requests: endpoint.rates.requests_per_minute.map(Limiter::per_minute),
            calls,
            observer: options.observer.clone(),
        }
    }

    /// Tells a client where to sign in (RFC 9728), if there is such a place.
    pub(super) fn metadata(&self) -> Option<Value> {
        Some(json!({
            "resource": self.resource,
            "authorization_servers": [self.access.issuer.as_ref()?.name()],
            "scopes_supported": self.access.advertised_scopes(),
            "bearer_methods_supported": ["header"],
        }))
    }

    pub(super) async fn answer(&self, request: Request) -> Response {
        let (head, body) = request.into_parts();
        if axum::body::HttpBody::size_hint(&body).lower() > MAX_BODY_BYTES as u64 {
            return self.refuse(Refusal::TooLarge(MAX_BODY_BYTES), &[]);
        }
        let body =
            match tokio::time::timeout(BODY_TIMEOUT, axum::body::to_bytes(body, MAX_BODY_BYTES))
                .await
            {
                Ok(Ok(body)) => body,
                Ok(Err(_)) => return self.refuse(Refusal::TooLarge(MAX_BODY_BYTES), &[]),
                Err(_) => return self.refuse(Refusal::TooSlow, &[]),
            };
        self.pass(head, body.clone()).await.unwrap_or_else(|refusal| self.refuse(refusal, &body))
    }

    async fn pass(&self, mut head: Parts, body: Bytes) -> Result<Response, Refusal> {
        let busy = |_| Refusal::Unavailable("The server is busy. Try again.");
        let _turn = self.calls.try_acquire().map_err(busy)?;
        let peer = head.extensions.get::<ConnectInfo<SocketAddr>>();
        let peer = peer.map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip());
        let address = client_address(peer, &head.headers, &self.proxies);
        let identity = self.access.identify(&head.headers, &self.resource).await;
        // A refused request counts too.
        if let Some(limiter) = &self.requests {
            let subject = match &identity {
                Ok(Identity::Holder(grant)) => grant.subject.as_ref(),
                _ => None,
            };
            limiter.check(subject.ok_or(network_of(address))).map_err(Refusal::TooOften)?;
        }
        let session =
            head.headers.get(SESSION_HEADER).and_then(|id| id.to_str().ok()).map(String::from);
        let caller = Caller { identity: identity?, address: Some(address), session, asker: None };
        if let Some(call) = PlainCall::read(&head, &body, &self.hosts)
            && call.only_reads(&self.handler, &caller)
        {
            let answer = call.answer(&self.handler, caller).await;
            return answer.ok_or(Refusal::Unavailable("The reply could not be written."));
        }
        let admission = Arc::new(Admission { caller, new_session: Default::default() });
        head.extensions.insert(Arc::clone(&admission));
        // Boxed, so that its size is not copied about for the requests that never get here.
        let handling = Box::pin(self.service.handle(Request::from_parts(head, Body::from(body))));
        let mut response = handling.await;
        if let Some(Ok(session)) = admission.new_session.get().map(HeaderValue::try_from) {
            response.headers_mut().insert(SESSION_HEADER, session);
        }
        Ok(response.map(Body::new))
    }

    fn refuse(&self, refusal: Refusal, body: &[u8]) -> Response {
        let Identified { id } = serde_json::from_slice(body).unwrap_or_default();
        let response =
            refusal.into_response(&self.challenge, &self.access.advertised_scopes().join(" "), id);
        self.observer.iter().for_each(|observer| observer.refused(response.status().as_u16()));
        response
    }
}
