//! The requests themselves.

use std::{
    num::NonZeroU32,
    sync::Arc,
    time::{Duration, Instant},
};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use reqwest::{
    RequestBuilder, Response, StatusCode,
    header::{ACCEPT, CONTENT_TYPE, ETAG, IF_NONE_MATCH},
    redirect::Policy,
};
use serde::de::DeserializeOwned;
use shopwright_domain::{ports::SourceError, text};
use tokio::io::{AsyncSeekExt, AsyncWriteExt};
use url::Url;

use crate::{
    Cause, HttpError, HttpSettings, Request,
    cache::{Reply, ReplyCache},
    retry,
};

const MAX_JSON_BYTES: usize = 32 << 20;
const MAX_REFUSAL_BYTES: usize = 64 << 10;
const MAX_REDIRECTS: usize = 5;
const JSON: &str = "application/json";

/// A client for one store.
pub struct HttpClient {
    client: reqwest::Client,
    settings: HttpSettings,
    cache: ReplyCache,
    pace: Option<DefaultDirectRateLimiter>,
}

/// A reply that may be an old one.
#[derive(Debug, PartialEq)]
pub struct Fetched<T> {
    /// What the store said.
    pub value: T,
    /// Set if the store failed just now, so that `value` is its last good reply.
    pub stale: Option<HttpError>,
}

impl HttpClient {
    /// A client that follows `settings`.
    pub fn new(settings: HttpSettings) -> Result<Self, SourceError> {
        let has_credential = !settings.auth.0.is_empty();
        let redirects = Policy::custom(move |attempt| {
            let origin = attempt.previous().first().map(Url::origin);
            let leaks = has_credential && origin != Some(attempt.url().origin());
            if leaks || attempt.previous().len() > MAX_REDIRECTS {
                attempt.stop()
            } else {
                attempt.follow()
            }
        });
        Self::with(settings, redirects)
    }

    /// A client for writes. A redirect would turn one into a read that looks like a success.
    pub fn without_redirects(settings: HttpSettings) -> Result<Self, SourceError> {
        Self::with(settings, Policy::none())
    }

    /// Sends no more than `burst` requests at once, and then `per_second`.
    pub fn paced(self, per_second: NonZeroU32, burst: NonZeroU32) -> Self {
        let quota = Quota::per_second(per_second).allow_burst(burst);
        Self { pace: Some(RateLimiter::direct(quota)), ..self }
    }

    fn with(settings: HttpSettings, redirects: Policy) -> Result<Self, SourceError> {
        let timeout = Duration::from_millis(settings.timeout_ms);
        let client = reqwest::Client::builder()
            .user_agent(concat!("Shopwright/", env!("CARGO_PKG_VERSION")))
            .default_headers(settings.auth.0.clone())
            .redirect(redirects)
            .connect_timeout(timeout)
            .read_timeout(timeout)
            // Node closes an idle connection after 5 s, and a write sent just then has no clear outcome.
            .pool_idle_timeout(Duration::from_secs(3))
            .build()
            .map_err(|error| SourceError(format!("no HTTP client can be made: {error}")))?;
        Ok(Self {
            client,
            cache: ReplyCache::new(settings.cache_max_entries),
            settings,
            pace: None,
        })
    }

    /// JSON for browsing: from the cache while it is fresh, and from it again if the store is down.
    pub async fn get<T: DeserializeOwned>(&self, url: &Url) -> Result<Fetched<T>, HttpError> {
        let cached = self.cache.get(url);
        let lifetime = Duration::from_millis(self.settings.cache_ttl_ms);
        let (reply, stale) = match cached {
            Some(fresh) if fresh.confirmed_at.elapsed() < lifetime => (fresh, None),
            cached => match (self.revalidate(url, cached.as_ref()).await, cached) {
                (Ok(value), _) => return Ok(Fetched { value, stale: None }),
                (Err(error), Some(old)) if error.cause.is_transient() => (old, Some(error)),
                (Err(error), _) => return Err(error),
            },
        };
        Ok(Fetched { value: parse(url, &reply.body)?, stale })
    }

    /// JSON that the store gives right now. The cache has no part in it.
    pub async fn json<T: DeserializeOwned>(&self, request: &Request) -> Result<T, HttpError> {
        parse(&request.url, &self.fetch(request, None).await?.body)
    }

    /// Sends `request`, of whose reply only the status matters.
    pub async fn send(&self, request: &Request) -> Result<(), HttpError> {
        self.retrying(request, || async { self.start(self.build(request)).await.map(drop) }).await
    }

    /// Downloads at most `max_bytes` into a nameless file. It may take long, but may not stall.
    pub async fn download(&self, url: &Url, max_bytes: usize) -> Result<std::fs::File, HttpError> {
        let attempt = || async {
            let mut response = self.start(self.client.get(url.clone())).await?;
            let made = tokio::task::spawn_blocking(tempfile::tempfile).await;
            let mut file = tokio::fs::File::from_std(made.map_err(std::io::Error::other)??);
            let mut size = 0;
            while let Some(chunk) = response.chunk().await? {
                size += chunk.len();
                if size > max_bytes {
                    return Err(Cause::TooLarge(max_bytes));
                }
                file.write_all(&chunk).await?;
            }
            file.flush().await?;
            file.rewind().await?;
            Ok(file.into_std().await)
        };
        self.retrying(&Request::get(url.clone()), attempt).await
    }

    /// Only a reply that parses enters the cache.
    async fn revalidate<T: DeserializeOwned>(
        &self,
        url: &Url,
        cached: Option<&Reply>,
    ) -> Result<T, HttpError> {
        let reply = self.fetch(&Request::get(url.clone()), cached).await?;
        let value = parse(url, &reply.body)?;
        self.cache.put(url.clone(), reply);
        Ok(value)
    }

    async fn fetch(&self, request: &Request, cached: Option<&Reply>) -> Result<Reply, HttpError> {
        let attempt = || async {
            let mut builder = self.build(request);
            if let Some(etag) = cached.and_then(|reply| reply.etag.as_ref()) {
                builder = builder.header(IF_NONE_MATCH, etag);
            }
            let started = self.start(builder).await;
            let confirmed_at = Instant::now();
            match (started, cached) {
                (Err(Cause::Status { status: StatusCode::NOT_MODIFIED, .. }), Some(cached)) => {
                    Ok(Reply { confirmed_at, ..cached.clone() })
                }
                (response, _) => {
                    let response = response?;
                    let etag = response.headers().get(ETAG).cloned();
                    let body = Arc::new(body_of(response, MAX_JSON_BYTES).await?);
                    Ok(Reply { body, etag, confirmed_at })
                }
            }
        };
        self.retrying(request, attempt).await
    }

    async fn retrying<T, F: Future<Output = Result<T, Cause>>>(
        &self,
        request: &Request,
        attempt: impl Fn() -> F,
    ) -> Result<T, HttpError> {
        let mut waits = retry::backoff(&self.settings);
        loop {
            let cause = match attempt().await {
                Ok(reply) => return Ok(reply),
                Err(cause) => cause,
            };
            let wait = waits
                .next()
                .and_then(|backoff| retry::wait(backoff, &cause))
                .filter(|_| (request.is_repeatable_after)(&cause));
            let error = HttpError::new(&request.url, cause);
            let Some(wait) = wait else { return Err(error) };
            tracing::debug!("{error}; trying again in {wait:?}");
            tokio::time::sleep(wait).await;
        }
    }

    fn build(&self, request: &Request) -> RequestBuilder {
        let builder = match &request.body {
            Some(body) => {
                self.client.post(request.url.clone()).header(CONTENT_TYPE, JSON).body(body.clone())
            }
            None => self.client.get(request.url.clone()),
        };
        builder
            .header(ACCEPT, JSON)
            .headers(request.headers.0.clone())
            .timeout(Duration::from_millis(self.settings.timeout_ms))
    }

    /// Sends a request, and waits for the head of a successful reply.
    async fn start(&self, builder: RequestBuilder) -> Result<Response, Cause> {
        if let Some(pace) = &self.pace {
            pace.until_ready().await;
        }
        let response = builder.send().await?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let retry_after = retry::retry_after(response.headers());
        let body = body_of(response, MAX_REFUSAL_BYTES).await.unwrap_or_default();
        Err(Cause::Status { status, retry_after, json: serde_json::from_slice(&body).ok() })
    }
}

async fn body_of(mut response: Response, max_bytes: usize) -> Result<Vec<u8>, Cause> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > max_bytes {
            return Err(Cause::TooLarge(max_bytes));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

fn parse<T: DeserializeOwned>(url: &Url, body: &[u8]) -> Result<T, HttpError> {
    let json = &mut serde_json::Deserializer::from_slice(body);
    serde_path_to_error::deserialize(json).map_err(|error| {
        let cause = if body.trim_ascii_start().starts_with(b"<") {
            "a web page, not JSON; check the store's URL".to_owned()
        } else {
            text::line(&error.to_string(), 200)
        };
        HttpError::new(url, Cause::Invalid(cause))
    })
}
