//! From a request's headers to who calls.

use std::sync::Arc;

use axum::http::{HeaderMap, header::AUTHORIZATION};

use crate::{
    identity::{Credentials, Identity},
    oauth::Issuer,
    refusal::Refusal,
};

/// The scope under which `X-Shopper-Id` names the person whom a call is for.
pub const IMPERSONATE: &str = "impersonate";
const SUBJECT_HEADER: &str = "x-shopper-id";
const MAX_SUBJECT_BYTES: usize = 256;

/// What a caller without a token is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Anonymous {
    /// Refused, with 401.
    Refused,
    /// Let in as this.
    Admitted(Identity),
}

/// Who may use an endpoint.
#[derive(Clone)]
pub struct Access {
    /// Where tokens are looked up.
    pub tokens: Option<Arc<dyn Credentials>>,
    /// The authorization server whose JWTs are accepted too.
    pub issuer: Option<Arc<Issuer>>,
    /// The `aud` that they must have, if not the endpoint's URL.
    pub audience: Option<String>,
    /// A token needs one of these.
    pub scopes: Vec<&'static str>,
    /// What a caller without one is.
    pub anonymous: Anonymous,
}

impl Access {
    /// Everyone is a guest, and no token is accepted.
    pub fn guests_only() -> Self {
        let anonymous = Anonymous::Admitted(Identity::Guest);
        Self { tokens: None, issuer: None, audience: None, scopes: Vec::new(), anonymous }
    }

    /// The scopes that a client should ask for. No end user's client needs to impersonate.
    pub fn advertised_scopes(&self) -> Vec<&'static str> {
        self.scopes.iter().copied().filter(|scope| *scope != IMPERSONATE).collect()
    }

    /// A token that is sent must be good, even where none is needed: a person whose token has
    /// expired must not go on as a guest unawares.
    pub(crate) async fn identify(
        &self,
        headers: &HeaderMap,
        urls: &[String],
    ) -> Result<Identity, Refusal> {
        let subject = headers.get(SUBJECT_HEADER);
        let Some(credential) = headers.get(AUTHORIZATION) else {
            return match (&self.anonymous, subject) {
                (Anonymous::Admitted(identity), None) => Ok(identity.clone()),
                _ => Err(Refusal::NoToken),
            };
        };
        let credential = credential.to_str().ok().and_then(|it| it.split_once(' '));
        let (_, token) =
            credential.filter(|it| it.0.eq_ignore_ascii_case("bearer")).ok_or(Refusal::NoToken)?;
        let grant = match (token.trim(), &self.issuer, &self.tokens) {
            (jwt, Some(issuer), _) if jwt.contains('.') => {
                let audiences = self.audience.as_ref().map_or(urls, std::slice::from_ref);
                issuer.grant(jwt, audiences).await
            }
            (token, _, Some(tokens)) => tokens.grant(token).await,
            _ => Ok(None),
        };
        let grant = grant.map_err(|cause| {
            tracing::error!("a token could not be checked: {cause}");
            Refusal::Unavailable("The token cannot be checked right now. Try again.")
        });
        let mut grant = grant?.ok_or(Refusal::BadToken)?;
        if !self.scopes.iter().any(|scope| grant.has_scope(scope)) {
            return Err(Refusal::Scope(self.advertised_scopes().join(" ")));
        }
        if let Some(subject) = subject {
            if !grant.has_scope(IMPERSONATE) {
                return Err(Refusal::Scope(IMPERSONATE.into()));
            }
            let subject = str::from_utf8(subject.as_bytes()).ok();
            let subject = subject.filter(|id| (1..=MAX_SUBJECT_BYTES).contains(&id.len()));
            let subject =
                subject.ok_or(Refusal::BadRequest("X-Shopper-Id is 1 to 256 bytes of text."))?;
            grant.subject = Some(format!("named {subject}"));
        }
        Ok(Identity::Holder(grant))
    }
}
