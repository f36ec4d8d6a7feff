//! Failures, named for the store's owner.

use std::time::Duration;

use reqwest::StatusCode;
use serde_json::Value;
use shopwright_domain::ports::{SourceError, with_causes};
use url::Url;

/// A request failed for good.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{origin} {cause}")]
pub struct HttpError {
    /// Scheme, host and port alone, since a path or query may hold a secret.
    origin: String,
    /// What went wrong.
    pub cause: Cause,
}

/// Why a request failed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// No connection was made, so the store has not seen the request.
    #[error("cannot be reached: {0}")]
    Unsent(String),
    /// No whole reply came.
    #[error("did not answer: {0}")]
    Network(String),
    /// The reply is not a success.
    #[error("answered {status}{}", advice(*.status))]
    Status {
        /// The reply's status.
        status: StatusCode,
        /// The wait that the store asked for.
        retry_after: Option<Duration>,
        /// The reply, if it is JSON, and so from the API and not from a proxy or a wrong route.
        json: Option<Box<Value>>,
    },
    /// The reply is larger than the limit.
    #[error("sent more than the limit of {} MiB", .0 >> 20)]
    TooLarge(usize),
    /// A download could not be kept.
    #[error("sent a file that cannot be kept in the temporary folder: {0}")]
    Disk(String),
    /// The reply is not what the adapter expects.
    #[error("sent an unexpected reply: {0}")]
    Invalid(String),
}

fn advice(status: StatusCode) -> &'static str {
    match status.as_u16() {
        300..=399 => "; this request does not follow a redirect, so configure the final URL",
        401 | 403 => "; check `auth` under [stores.http]",
        404 => "; check the store's URL and `routes`",
        _ => "",
    }
}

impl HttpError {
    pub(crate) fn new(url: &Url, cause: Cause) -> Self {
        Self { origin: url.origin().ascii_serialization(), cause }
    }

    /// The status and the body of a refusal that came from the API itself.
    pub fn refusal(&self) -> Option<(u16, &Value)> {
        match &self.cause {
            Cause::Status { status, json: Some(json), .. } => Some((status.as_u16(), json)),
            _ => None,
        }
    }

    /// Whether the store said that there is no such thing.
    pub fn is_not_found(&self) -> bool {
        matches!(self.refusal(), Some((404, _)))
    }
}

impl Cause {
    /// Whether the same request may well succeed later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Unsent(_) | Self::Network(_) => true,
            Self::Status { status, .. } => {
                status.is_server_error() || *status == StatusCode::TOO_MANY_REQUESTS
            }
            Self::TooLarge(_) | Self::Disk(_) | Self::Invalid(_) => false,
        }
    }
}

impl From<reqwest::Error> for Cause {
    fn from(error: reqwest::Error) -> Self {
        let kind = if error.is_connect() { Self::Unsent } else { Self::Network };
        kind(with_causes(&error.without_url()))
    }
}

impl From<std::io::Error> for Cause {
    fn from(error: std::io::Error) -> Self {
        Self::Disk(error.to_string())
    }
}

impl From<HttpError> for SourceError {
    fn from(error: HttpError) -> Self {
        Self(error.to_string())
    }
}
