//! What the transport knows of who calls.

use std::net::IpAddr;

use shopwright_gate::{Grant, Identity};

use crate::asking::Asker;

/// Who calls, and from where.
#[derive(Debug, Clone)]
pub struct Caller {
    /// What they have proved.
    pub identity: Identity,
    /// Over HTTP, their address, as the trusted proxies tell it.
    pub address: Option<IpAddr>,
    /// If they call from another machine, or may do, the network of that address.
    pub network: Option<IpAddr>,
    /// The `Mcp-Session-Id` that they sent. Nothing has checked it.
    pub session: Option<String>,
    /// How to ask their user, if their client can.
    pub asker: Option<Asker>,
}

impl Caller {
    /// The user who started the process.
    pub fn local(name: String) -> Self {
        Self {
            identity: Identity::Local(name),
            address: None,
            network: None,
            session: None,
            asker: None,
        }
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
