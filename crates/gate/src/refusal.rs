//! Why a request reaches no route.

use std::time::Duration;

use axum::http::{HeaderName, StatusCode, header};

pub(crate) enum Refusal {
    Host,
    Origin,
    NoToken,
    BadToken,
    /// The token lacks this scope, or all of these.
    Scope(String),
    BadRequest(&'static str),
    TooLarge(usize),
    TooSlow,
    TooOften(Duration),
    Unavailable(&'static str),
}

impl Refusal {
    pub(crate) fn status(&self) -> StatusCode {
        match self {
            Self::Host | Self::Origin | Self::Scope(_) => StatusCode::FORBIDDEN,
            Self::NoToken | Self::BadToken => StatusCode::UNAUTHORIZED,
            Self::BadRequest(_) => StatusCode::BAD_REQUEST,
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::TooOften(_) => StatusCode::TOO_MANY_REQUESTS,
            Self::Unavailable(_) => StatusCode::SERVICE_UNAVAILABLE,
        }
    }

    pub(crate) fn message(&self) -> String {
        match self {
            Self::Host => "This host name is not answered. Set `public_url` under [access].".into(),
            Self::Origin => {
                "This origin is not let in. Add it to `allowed_origins` under [access].".into()
            }
            Self::NoToken => "This server needs a bearer token.".into(),
            Self::BadToken => {
                "The token is unknown, revoked, expired or not for this server.".into()
            }
            Self::Scope(scope) => format!("The token needs a scope of: {scope}."),
            Self::BadRequest(problem) | Self::Unavailable(problem) => (*problem).into(),
            Self::TooLarge(limit) => format!("A request is at most {} KiB.", limit >> 10),
            Self::TooSlow => "The request's body came too slowly.".into(),
            Self::TooOften(wait) => format!("Too many requests. Wait {} s.", wait.as_secs() + 1),
        }
    }

    /// What tells a client how to go on. `challenge` holds the parameters that every
    /// `WWW-Authenticate` has, and `scopes` are those to ask for.
    pub(crate) fn header(&self, challenge: &str, scopes: &str) -> Option<(HeaderName, String)> {
        let bearer =
            |details: String| (header::WWW_AUTHENTICATE, format!("Bearer {challenge}, {details}"));
        match self {
            Self::NoToken => Some(bearer(format!(r#"scope="{scopes}""#))),
            Self::BadToken => Some(bearer(format!(r#"error="invalid_token", scope="{scopes}""#))),
            Self::Scope(scope) => {
                Some(bearer(format!(r#"error="insufficient_scope", scope="{scope}""#)))
            }
            Self::TooOften(wait) => Some((header::RETRY_AFTER, (wait.as_secs() + 1).to_string())),
            Self::Unavailable(_) => Some((header::RETRY_AFTER, "1".into())),
            Self::Host | Self::Origin | Self::BadRequest(_) | Self::TooLarge(_) | Self::TooSlow => {
                None
            }
        }
    }
}
