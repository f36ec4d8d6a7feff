//! The requests themselves.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use reqwest::{
    StatusCode,
    header::{CONTENT_TYPE, ETAG, IF_NONE_MATCH},
    redirect::Policy,
};
use serde::de::DeserializeOwned;
use shopwright_domain::{ports::SourceError, text};
use url::Url;

use crate::{
    Cause, HttpError, HttpSettings,
    cache::{Reply, ReplyCache},
    retry,
};

const MAX_JSON_BYTES: usize = 32 << 20;
const MAX_REDIRECTS: usize = 5;

/// A client for one store.
pub struct HttpClient {
    client: reqwest::Client,
    settings: HttpSettings,
    cache: ReplyCache,
}

/// A reply that may be an old one.
#[derive(Debug, PartialEq)]
pub struct Fetched<T> {
    /// What the store said.
    pub value: T,
    /// Set if the store failed just now, so that `value` is its last good reply.
    pub stale: Option<HttpError>,
}

#[derive(Clone, Copy)]
enum Expect {
    Json,
    File { max_bytes: usize },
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
        let timeout = Duration::from_millis(settings.timeout_ms);
        let client = reqwest::Client::builder()
            .user_agent(concat!("Shopwright/", env!("CARGO_PKG_VERSION")))
            .default_headers(settings.auth.0.clone())
            .redirect(redirects)
            .connect_timeout(timeout)
            .read_timeout(timeout)
            .build()
            .map_err(|error| SourceError(format!("no HTTP client can be made: {error}")))?;
        Ok(Self { client, cache: ReplyCache::new(settings.cache_max_entries), settings })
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

    /// JSON that the store gives right now, for selling. The cache has no part in it.
    pub async fn get_live<T: DeserializeOwned>(&self, url: &Url) -> Result<T, HttpError> {
        parse(url, &self.fetch(url, Expect::Json, None).await?.body)
    }

    /// A file of at most `max_bytes`. It is not cached.
    pub async fn download(&self, url: &Url, max_bytes: usize) -> Result<Vec<u8>, HttpError> {
        Ok(Arc::unwrap_or_clone(self.fetch(url, Expect::File { max_bytes }, None).await?.body))
    }

    /// Only a reply that parses enters the cache.
    async fn revalidate<T: DeserializeOwned>(
        &self,
        url: &Url,
        cached: Option<&Reply>,
    ) -> Result<T, HttpError> {
        let reply = self.fetch(url, Expect::Json, cached).await?;
        let value = parse(url, &reply.body)?;
        self.cache.put(url.clone(), reply);
        Ok(value)
    }

    async fn fetch(
        &self,
        url: &Url,
        expect: Expect,
        cached: Option<&Reply>,
    ) -> Result<Reply, HttpError> {
        let mut retries = 0;
        loop {
            let cause = match self.attempt(url, expect, cached).await {
                Ok(reply) => return Ok(reply),
                Err(cause) => cause,
            };
            let wait = retry::wait(&self.settings, retries, &cause);
            let error = HttpError::new(url, cause);
            let Some(wait) = wait else { return Err(error) };
            tracing::debug!("{error}; trying again in {wait:?}");
            tokio::time::sleep(wait).await;
            retries += 1;
        }
    }

    async fn attempt(
        &self,
        url: &Url,
        expect: Expect,
        cached: Option<&Reply>,
    ) -> Result<Reply, Cause> {
        let request = self.client.get(url.clone());
        let (mut request, max_bytes) = match expect {
            Expect::Json => {
                (request.timeout(Duration::from_millis(self.settings.timeout_ms)), MAX_JSON_BYTES)
            }
            Expect::File { max_bytes } => (request, max_bytes),
        };
        if let Some(etag) = cached.and_then(|reply| reply.etag.as_ref()) {
            request = request.header(IF_NONE_MATCH, etag);
        }
        let mut response = request.send().await?;
        let (status, confirmed_at) = (response.status(), Instant::now());
        if let Some(cached) = cached.filter(|_| status == StatusCode::NOT_MODIFIED) {
            return Ok(Reply { confirmed_at, ..cached.clone() });
        }
        if !status.is_success() {
            let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
            return Err(Cause::Status {
                status,
                is_json: kind.is_some_and(|kind| kind.contains("json")),
                retry_after: retry::retry_after(response.headers()),
            });
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            if body.len() + chunk.len() > max_bytes {
                return Err(Cause::TooLarge(max_bytes));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Reply {
            body: Arc::new(body),
            etag: response.headers().get(ETAG).cloned(),
            confirmed_at,
        })
    }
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
