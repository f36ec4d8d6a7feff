//! Passes at start and on an interval.

use std::time::Duration;

use shopwright_domain::{StoreId, ports::ConnectedStore};
use shopwright_storage::Storage;

use crate::{Removals, SyncError, SyncReport, sync_catalog};

/// The first wait after a failed pass. It doubles up to the interval.
const FIRST_RETRY: Duration = Duration::from_secs(5);
const PROBLEMS_LOGGED: usize = 20;

/// Syncs `source` now and then every `interval`, sooner after a failure, and never returns.
/// `after_pass` runs when a pass has ended either way.
pub async fn keep_in_sync<F: Future<Output = ()>>(
    storage: Storage,
    source: ConnectedStore,
    interval: Duration,
    mut after_pass: impl FnMut() -> F,
) {
    let mut retry = FIRST_RETRY;
    loop {
        let outcome = sync_catalog(&storage, &source, Removals::Guarded, &drop).await;
        log_outcome(&source.store.id, &outcome);
        after_pass().await;
        let wait = if outcome.is_ok_and(|report| report.stale.is_none()) {
            retry = FIRST_RETRY;
            interval
        } else {
            let wait = retry.min(interval);
            retry = wait.saturating_mul(2);
            wait
        };
        tokio::time::sleep(wait).await;
    }
}

/// Tells the store's owner what a pass did, and what needs their attention.
pub fn log_outcome(store: &StoreId, outcome: &Result<SyncReport, SyncError>) {
    let report = match outcome {
        Ok(report) => report,
        Err(error) => return tracing::error!("{store}: not synced, and nothing changed: {error}"),
    };
    let SyncReport { products, changed, hidden, held, problems, stale } = report;
    for problem in problems.iter().take(PROBLEMS_LOGGED) {
        tracing::warn!("{store}: skipped {problem}");
    }
    if let Some(cause) = stale {
        tracing::warn!("{store}: the catalog is stale: {cause}");
    } else if *held > 0 {
        tracing::warn!(
            "{store}: {held} products are missing from the catalog but stay on sale; \
             if they are meant to go, run `sync --accept-removals`"
        );
    }
    let skipped = problems.len();
    tracing::info!(
        "{store}: {products} products, {changed} changed, {hidden} hidden, {skipped} rows skipped"
    );
}
