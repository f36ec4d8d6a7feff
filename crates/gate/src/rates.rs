//! Counts how often each caller asks.

use std::{
    hash::{BuildHasher, Hash, RandomState},
    num::NonZeroU32,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use governor::{
    Quota, RateLimiter,
    clock::{Clock, DefaultClock},
    state::keyed::HashMapStateStore,
};

/// Past this many callers in a minute, they share this many counts, so that memory stays bounded.
const MAX_KEYS: u64 = 100_000;
const CHECKS_PER_SWEEP: usize = 10_000;

/// Counts requests by any key.
pub struct Limiter {
    counts: RateLimiter<u64, HashMapStateStore<u64>, DefaultClock>,
    hasher: RandomState,
    checks: AtomicUsize,
}

impl Limiter {
    /// A key may spend a minute's allowance at once, and it then refills evenly.
    pub fn per_minute(limit: NonZeroU32) -> Self {
        let counts = RateLimiter::hashmap(Quota::per_minute(limit));
        Self { counts, hasher: RandomState::new(), checks: AtomicUsize::new(0) }
    }

    /// Counts one against `key`. The error is how long to wait.
    pub fn check(&self, key: impl Hash) -> Result<(), Duration> {
        if self.checks.fetch_add(1, Ordering::Relaxed).is_multiple_of(CHECKS_PER_SWEEP) {
            self.counts.retain_recent();
            self.counts.shrink_to_fit();
        }
        let key = self.hasher.hash_one(key);
        let key = if (self.counts.len() as u64) < MAX_KEYS { key } else { key % MAX_KEYS };
        self.counts.check_key(&key).map_err(|early| early.wait_time_from(self.counts.clock().now()))
    }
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
}
