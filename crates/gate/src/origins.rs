//! Which host names are answered, and which web pages may call. This keeps a page from reaching a
//! local server through a name of its own.

use std::net::SocketAddr;

use axum::http::{HeaderName, HeaderValue, Method, Request, header, uri::Authority};
use tower_http::cors::{AllowHeaders, CorsLayer};
use url::{Origin, Url};

use crate::refusal::Refusal;

const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub(crate) struct Origins {
    loopback_hosts: Vec<String>,
    public_url: Option<Url>,
    /// Those of other sites.
    allowed: Vec<Origin>,
}

impl Origins {
    pub(crate) fn new(bound: SocketAddr, public_url: Option<Url>, allowed: &[Url]) -> Self {
        let mut loopback_hosts = Vec::from(LOOPBACK_HOSTS.map(String::from));
        if bound.is_ipv4() && bound.ip().is_loopback() {
            loopback_hosts.push(bound.ip().to_string());
        }
        Self { loopback_hosts, public_url, allowed: allowed.iter().map(Url::origin).collect() }
    }

    pub(crate) fn check<B>(&self, request: &Request<B>) -> Result<(), Refusal> {
        let headers = request.headers();
        let authority = match headers.get(header::HOST) {
            Some(host) => Authority::try_from(host.as_bytes()).ok(),
            None => request.uri().authority().cloned(),
        };
        let authority = authority.ok_or(Refusal::BadRequest("The request names no host."))?;
        let public_host = self.public_url.as_ref().and_then(Url::host_str);
        let host = authority.host();
        if !self.is_loopback(host) && !public_host.is_some_and(|own| own.eq_ignore_ascii_case(host))
        {
            return Err(Refusal::Host);
        }
        let is_allowed = |origin: &HeaderValue| {
            let url = origin.to_str().ok().and_then(|origin| Url::parse(origin).ok());
            url.is_some_and(|url| self.admits(&url))
        };
        if headers.get_all(header::ORIGIN).iter().all(is_allowed) {
            Ok(())
        } else {
            Err(Refusal::Origin)
        }
    }

    /// Lets the pages of the other sites read their replies, if there are any such sites.
    pub(crate) fn cors(&self) -> Option<CorsLayer> {
        let origins =
            self.allowed.iter().filter_map(|origin| origin.ascii_serialization().parse().ok());
        let origins: Vec<HeaderValue> = origins.collect();
        (!origins.is_empty()).then(|| {
            CorsLayer::new()
                .allow_origin(origins)
                .allow_methods([Method::GET, Method::POST, Method::DELETE])
                .allow_headers(AllowHeaders::mirror_request())
                .expose_headers([
                    header::WWW_AUTHENTICATE,
                    header::RETRY_AFTER,
                    HeaderName::from_static("mcp-session-id"),
                ])
        })
    }

    fn admits(&self, page: &Url) -> bool {
        let origin = page.origin();
        (page.scheme() == "http" && page.host_str().is_some_and(|host| self.is_loopback(host)))
            || self.public_url.as_ref().is_some_and(|own| own.origin() == origin)
            || self.allowed.contains(&origin)
    }

    fn is_loopback(&self, host: &str) -> bool {
        self.loopback_hosts.iter().any(|own| own.eq_ignore_ascii_case(host))
    }
}
