//! What the transport knows of who calls.

use std::net::IpAddr;

use crate::Asker;

/// Who calls, and from where.
#[derive(Debug, Clone)]
pub struct Caller {
    /// What they have proved.
    pub identity: Identity,
    /// Over HTTP, their address, as the trusted proxies tell it.
    pub address: Option<IpAddr>,
    /// The `Mcp-Session-Id` that they sent. Nothing has checked it.
    pub session: Option<String>,
    /// How to ask their user, if their client can.
    pub asker: Option<Asker>,
}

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

impl Caller {
    /// The user who started the process.
    pub fn local(name: String) -> Self {
        Self { identity: Identity::Local(name), address: None, session: None, asker: None }
    }

    /// Whether they may do what `scope` guards.
    pub fn has_scope(&self, scope: &str) -> bool {
        match &self.identity {
            Identity::Local(_) => true,
            Identity::Guest => false,
            Identity::Holder(grant) => grant.has_scope(scope),
        }
    }

    /// What a record of their actions calls them.
    pub fn name(&self) -> &str {
        match &self.identity {
            Identity::Local(name) | Identity::Holder(Grant { name, .. }) => name,
            Identity::Guest => "guest",
        }
    }
}

impl Grant {
    pub(crate) fn has_scope(&self, scope: &str) -> bool {
        self.scopes.iter().any(|own| own == scope)
    }
}
