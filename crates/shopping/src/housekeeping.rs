//! Keeps the database from growing with what nobody will ask for again.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use shopwright_storage::{Cutoffs, Quota, Quotas};

use crate::{error::ShopError, identity::GUEST_IDLE_LIMIT, shop::Shop};

/// Until then, confirming an expired quote gets a new one instead of an error.
const QUOTES_KEPT: SignedDuration = SignedDuration::from_hours(1);
const SEARCHES_KEPT: SignedDuration = SignedDuration::from_hours(24);
const MISSES_KEPT: SignedDuration = SignedDuration::from_hours(30 * 24);
const FIRST_PRUNE: Duration = Duration::from_secs(20);
const PRUNE_INTERVAL: Duration = Duration::from_mins(1);
const QUOTAS: Quotas = Quotas {
    misses: 5_000,
    searches: Quota { per_shopper: 200, per_tenant: 500_000 },
    checkouts: Quota { per_shopper: 20, per_tenant: 100_000 },
    quotes: Quota { per_shopper: 20, per_tenant: 20_000 },
    keys: Quota { per_shopper: 200, per_tenant: 200_000 },
    guests: 0,
};

impl Shop {
    /// Deletes the checkouts, quotes, searches, idempotency keys and guests that are too old as of `now` or too
    /// many, and says how many rows that was. [`Self::keep_fresh`] does it regularly.
    pub async fn prune(&self, now: Timestamp) -> Result<usize, ShopError> {
        let before = |age| now.saturating_sub(age).unwrap_or(Timestamp::MIN);
        let cutoffs = Cutoffs {
            quotes: before(QUOTES_KEPT),
            searches: before(SEARCHES_KEPT),
            misses: before(MISSES_KEPT),
            guests: before(GUEST_IDLE_LIMIT),
        };
        let pruned = self.storage.unflushed_transaction(async |it| it.prune(cutoffs).await).await?;
        Ok(pruned
            + self.storage.trim(Quotas { guests: self.settings.max_guests, ..QUOTAS }).await?)
    }

    pub(crate) async fn keep_pruning(&self) {
        tokio::time::sleep(FIRST_PRUNE).await;
        loop {
            if let Err(error) = self.prune(self.storage.now()).await {
                tracing::warn!("old quotes, searches and guests were not pruned: {error}");
            }
            tokio::time::sleep(PRUNE_INTERVAL).await;
        }
    }
}
