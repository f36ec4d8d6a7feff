//! What a caller has proved, and where tokens are looked up.

use async_trait::async_trait;

/// What a caller has proved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Identity {
    /// They started the process, under this name, and have every scope.
    Local(String),
    /// Nothing, and they have no scope.
    Guest,
    /// They hold a token.
    Holder(Grant),
}

/// What a token stands for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grant {
    /// Who holds it, such as `token:support`.
    pub name: String,
    /// The person whom the call is for, if the token or its holder vouches for one.
    pub subject: Option<String>,
    /// What it allows.
    pub scopes: Vec<String>,
}

impl Grant {
    /// Whether it allows what `scope` guards.
    pub fn has_scope(&self, scope: &str) -> bool {
        self.scopes.iter().any(|own| own == scope)
    }
}

/// Looks up the tokens that this installation has made.
#[async_trait]
pub trait Credentials: Send + Sync {
    /// What `token` stands for here, as of now.
    async fn grant(&self, token: &str) -> Result<Option<Grant>, CredentialsUnavailable>;
}

/// A token can be neither accepted nor refused for now. Holds the cause, for the log.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CredentialsUnavailable(pub String);
