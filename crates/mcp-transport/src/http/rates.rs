//! How often a caller may ask, and whose address a request counts against.

use std::{
    hash::{BuildHasher, Hash, RandomState},
    net::{IpAddr, Ipv6Addr, SocketAddr},
    num::NonZeroU32,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use axum::http::HeaderMap;
use governor::{
    Quota, RateLimiter,
    clock::{Clock, DefaultClock},
    state::keyed::HashMapStateStore,
};
use ipnet::IpNet;

use crate::{Caller, Identity, ToolError};

/// Past this many callers in a minute, they share this many counts, so that memory stays bounded.
const MAX_KEYS: u64 = 100_000;
const CHECKS_PER_SWEEP: usize = 10_000;

/// How often one caller may ask. `None` is no limit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rates {
    /// For each signed-in person, and else each address. Going over it gets 429.
    pub requests_per_minute: Option<NonZeroU32>,
    /// For each token and MCP session, and else address. Going over it gets a tool error, which a
    /// model reads.
    pub calls_per_minute: Option<NonZeroU32>,
}

pub(super) struct Limiter {
    counts: RateLimiter<u64, HashMapStateStore<u64>, DefaultClock>,
    hasher: RandomState,
    checks: AtomicUsize,
}

impl Limiter {
    pub(super) fn per_minute(limit: NonZeroU32) -> Self {
        let counts = RateLimiter::hashmap(Quota::per_minute(limit));
        Self { counts, hasher: RandomState::new(), checks: AtomicUsize::new(0) }
    }

    /// Counts one against `key`. The error is how long to wait.
    pub(super) fn check(&self, key: impl Hash) -> Result<(), Duration> {
        if self.checks.fetch_add(1, Ordering::Relaxed).is_multiple_of(CHECKS_PER_SWEEP) {
            self.counts.retain_recent();
            self.counts.shrink_to_fit();
        }
        let key = self.hasher.hash_one(key);
        let key = if (self.counts.len() as u64) < MAX_KEYS { key } else { key % MAX_KEYS };
        self.counts.check_key(&key).map_err(|early| early.wait_time_from(self.counts.clock().now()))
    }
}

/// Stops a model that calls in a loop.
#[derive(Clone)]
pub(crate) struct CallLimit(Arc<Limiter>, NonZeroU32);

impl CallLimit {
    pub(super) fn per_minute(limit: NonZeroU32) -> Self {
        Self(Arc::new(Limiter::per_minute(limit)), limit)
    }

    pub(crate) fn check(&self, caller: &Caller) -> Result<(), ToolError> {
        let place = caller.session.as_ref().ok_or(caller.address.map(network_of));
        let holder = matches!(caller.identity, Identity::Holder(_)).then(|| caller.name());
        self.0.check((holder, place)).map_err(|wait| ToolError {
            code: "rate_limited",
            message: format!(
                "Over {} calls in a minute. Stop calling, and answer the user with what you have; \
                 calls are taken again in {} s.",
                self.1,
                wait.as_secs() + 1
            ),
        })
    }
}

/// One subscriber has a whole /64 of IPv6 addresses.
pub(super) fn network_of(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(own) => Ipv6Addr::from_bits(own.to_bits() >> 64 << 64).into(),
    }
}

/// The nearest hop that is not a trusted proxy. Whatever stands before it may be made up.
pub(super) fn client_address(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().rev();
    let hops = lines.flat_map(|line| line.to_str().unwrap_or_default().rsplit(',').map(str::trim));
    let mut client = peer.to_canonical();
    for hop in hops {
        let hop = hop.parse().or_else(|_| hop.parse().map(|it: SocketAddr| it.ip()));
        match hop {
            Ok(hop) if proxies.iter().any(|proxy| proxy.contains(&client)) => {
                client = hop.to_canonical()
            }
            _ => break,
        }
    }
    client
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counts_stay_bounded_however_many_callers_come() {
        let limiter = Limiter::per_minute(NonZeroU32::MIN);
        (0..4 * MAX_KEYS).for_each(|caller| _ = limiter.check(caller));
        assert!(limiter.counts.len() as u64 <= 2 * MAX_KEYS);
    }

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        let proxies = ["10.0.0.0/8".parse().unwrap()];
        let forwarded =
            ("x-forwarded-for".parse().unwrap(), "192.0.2.1, 192.0.2.2, 10.0.0.2".parse().unwrap());
        let client = |peer: &str| {
            client_address(
                peer.parse().unwrap(),
                &HeaderMap::from_iter([forwarded.clone()]),
                &proxies,
            )
        };
        assert_eq!(client("10.0.0.1").to_string(), "192.0.2.2");
        assert_eq!(client("192.0.2.9").to_string(), "192.0.2.9");
    }
}
