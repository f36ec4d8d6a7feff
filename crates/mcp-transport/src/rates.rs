//! How often a caller may ask.

use std::{num::NonZeroU32, sync::Arc};

use shopwright_gate::{Identity, Limiter, network_of};

use crate::{caller::Caller, reply::ToolError};

/// How often one caller may ask. `None` is no limit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rates {
    /// For each signed-in person, and else each address. Going over it gets 429.
    pub requests_per_minute: Option<NonZeroU32>,
    /// For each token and MCP session, and else address. Going over it gets a tool error, which a
    /// model reads.
    pub calls_per_minute: Option<NonZeroU32>,
}

/// Stops a model that calls in a loop.
#[derive(Clone)]
pub(crate) struct CallLimit {
    limiter: Arc<Limiter>,
    per_minute: NonZeroU32,
}

impl CallLimit {
    pub(crate) fn per_minute(limit: NonZeroU32) -> Self {
        Self { limiter: Arc::new(Limiter::per_minute(limit)), per_minute: limit }
    }

    pub(crate) fn check(&self, caller: &Caller) -> Result<(), ToolError> {
        let session_or_network = caller.session.as_ref().ok_or(caller.address.map(network_of));
        let holder = matches!(caller.identity, Identity::Holder(_)).then(|| caller.name());
        self.limiter.check((holder, session_or_network)).map_err(|wait| {
            let message = format!(
                "Over {} calls in a minute. Stop calling, and answer the user with what you have; \
                calls are taken again in {} s.",
                self.per_minute,
                wait.as_secs() + 1
            );
            ToolError::new("rate_limited", message)
        })
    }
}
