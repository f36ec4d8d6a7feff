//! Failures, named for the store's owner.

use std::time::Duration;

use reqwest::StatusCode;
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
    /// No whole reply came.
    #[error("cannot be reached: {0}")]
    Network(String),
    /// The reply is not a success.
    #[error("answered {status}{}", advice(*.status))]
    Status {
        /// The reply's status.
        status: StatusCode,
        /// The wait that the store asked for.
        retry_after: Option<Duration>,
        /// It came as JSON, and so from the API and not from a proxy or a wrong route.
        is_json: bool,
    },
    /// The reply is larger than the limit.
    #[error("sent more than the limit of {} MiB", .0 >> 20)]
    TooLarge(usize),
    /// The reply is not what the adapter expects.
    #[error("sent an unexpected reply: {0}")]
    Invalid(String),
}

fn advice(status: StatusCode) -> &'static str {
    match status.as_u16() {
        300..=399 => "; a credential is not sent on to another host, so configure the final URL",
        401 | 403 => "; check `auth` under [stores.http]",
        404 => "; check the store's URL and `routes`",
        _ => "",
    }
}

impl HttpError {
    pub(crate) fn new(url: &Url, cause: Cause) -> Self {
        Self { origin: url.origin().ascii_serialization(), cause }
    }

    /// Whether the store said that there is no such thing.
    pub fn is_not_found(&self) -> bool {
        matches!(self.cause, Cause::Status { status: StatusCode::NOT_FOUND, is_json: true, .. })
    }
}

impl Cause {
    /// Whether the same request may well succeed later.
    pub(crate) fn is_transient(&self) -> bool {
        match self {
            Self::Network(_) => true,
            Self::Status { status, .. } => {
                status.is_server_error() || *status == StatusCode::TOO_MANY_REQUESTS
            }
            Self::TooLarge(_) | Self::Invalid(_) => false,
        }
    }
}

impl From<reqwest::Error> for Cause {
    fn from(error: reqwest::Error) -> Self {
        Self::Network(with_causes(&error.without_url()))
    }
}

impl From<HttpError> for SourceError {
    fn from(error: HttpError) -> Self {
        Self(error.to_string())
    }
}
