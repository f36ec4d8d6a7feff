//! The `[stores.http]` table.

use std::collections::BTreeMap;

use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use url::Url;

/// How patient and how trusting a client is.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HttpSettings {
    /// What is sent to prove who asks.
    pub auth: Auth,
    /// Paths that replace an adapter's own, by name.
    pub routes: BTreeMap<String, String>,
    /// How long one attempt may take; for a download, how long it may stall.
    pub timeout_ms: u64,
    /// How many attempts follow the first.
    pub max_retries: u32,
    /// The longest first wait. It doubles with each attempt.
    pub base_backoff_ms: u64,
    /// The longest wait, unless the store asks for more.
    pub max_backoff_ms: u64,
    /// How long a reply is reused without asking.
    pub cache_ttl_ms: u64,
    /// How many replies are kept.
    pub cache_max_entries: u32,
}

impl Default for HttpSettings {
    fn default() -> Self {
        Self {
            auth: Auth::default(),
            routes: BTreeMap::new(),
            timeout_ms: 8_000,
            max_retries: 3,
            base_backoff_ms: 300,
            max_backoff_ms: 3_000,
            cache_ttl_ms: 30_000,
            cache_max_entries: 100,
        }
    }
}

impl HttpSettings {
    /// `default`, with its path replaced if the route `name` is configured.
    pub fn route(&self, name: &str, mut default: Url) -> Url {
        if let Some(path) = self.routes.get(name) {
            let (path, query) = path.split_once('?').unwrap_or((path, ""));
            default.set_path(path);
            if !query.is_empty() {
                default.set_query(Some(query));
            }
        }
        default
    }
}

/// A credential as a header, or none. It prints as `Sensitive`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "WrittenAuth")]
pub struct Auth(pub(crate) HeaderMap);

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = r#"auth is "none", { bearer = "…" } or { header = "…", key = "…" }"#)]
enum WrittenAuth {
    None(NoAuth),
    Bearer { bearer: SecretString },
    Header { header: String, key: SecretString },
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum NoAuth {
    None,
}

impl Auth {
    /// `Authorization: Bearer <token>`.
    pub fn bearer(token: &str) -> Result<Self, &'static str> {
        Self::header(AUTHORIZATION.as_str(), &format!("Bearer {}", token.trim()))
    }

    /// These headers, and those of `other` too.
    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// An API key in the header `name`.
    pub fn header(name: &str, key: &str) -> Result<Self, &'static str> {
        let name = HeaderName::try_from(name).map_err(|_| "that is not a header's name")?;
        let mut key = HeaderValue::try_from(key.trim())
            .map_err(|_| "the key holds a character that a header cannot carry")?;
        key.set_sensitive(true);
        Ok(Self(HeaderMap::from_iter([(name, key)])))
    }
}

impl TryFrom<WrittenAuth> for Auth {
    type Error = &'static str;

    fn try_from(written: WrittenAuth) -> Result<Self, Self::Error> {
        match written {
            WrittenAuth::None(NoAuth::None) => Ok(Self::default()),
            WrittenAuth::Bearer { bearer } => Self::bearer(bearer.expose_secret()),
            WrittenAuth::Header { header, key } => Self::header(&header, key.expose_secret()),
        }
    }
}
