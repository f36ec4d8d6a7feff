//! Requests that reach no tool.

use std::time::Duration;

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

/// JSON-RPC leaves the codes from here down to the server.
const SERVER_ERROR: i32 = -32_000;

pub(super) enum Refusal {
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
    /// `challenge` holds the parameters that every `WWW-Authenticate` has; `id` is the request's.
    pub(super) fn into_response(self, challenge: &str, scopes: &str, id: Value) -> Response {
        let bearer = |details: String| {
            Some((header::WWW_AUTHENTICATE, format!("Bearer {challenge}, {details}")))
        };
        let retry = |seconds: u64| Some((header::RETRY_AFTER, seconds.to_string()));
        let (status, header, message) = match self {
            Self::NoToken => (
                StatusCode::UNAUTHORIZED,
                bearer(format!(r#"scope="{scopes}""#)),
                "This server needs a bearer token.".into(),
            ),
            Self::BadToken => (
                StatusCode::UNAUTHORIZED,
                bearer(format!(r#"error="invalid_token", scope="{scopes}""#)),
                "The token is unknown, revoked, expired or not for this server.".into(),
            ),
            Self::Scope(scope) => (
                StatusCode::FORBIDDEN,
                bearer(format!(r#"error="insufficient_scope", scope="{scope}""#)),
                format!("The token needs a scope of: {scope}."),
            ),
            Self::BadRequest(problem) => (StatusCode::BAD_REQUEST, None, problem.into()),
            Self::TooLarge(limit) => (
                StatusCode::PAYLOAD_TOO_LARGE,
                None,
                format!("A request is at most {} KiB.", limit >> 10),
            ),
            Self::TooSlow => {
                (StatusCode::REQUEST_TIMEOUT, None, "The request's body came too slowly.".into())
            }
            Self::TooOften(wait) => {
                let seconds = wait.as_secs() + 1;
                (
                    StatusCode::TOO_MANY_REQUESTS,
                    retry(seconds),
                    format!("Too many requests. Wait {seconds} s."),
                )
            }
            Self::Unavailable(problem) => {
                (StatusCode::SERVICE_UNAVAILABLE, retry(1), problem.into())
            }
        };
        let body = json!({ "jsonrpc": "2.0", "id": id, "error": { "code": SERVER_ERROR, "message": message } });
        let mut response = (status, Json(body)).into_response();
        if let Some((name, Ok(value))) =
            header.map(|(name, value)| (name, HeaderValue::try_from(value)))
        {
            response.headers_mut().insert(name, value);
        }
        response
    }
}
