//! Passes at start and on an interval.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};

use super::{Syncer, log_outcome};

/// The first wait after a failed pass. It doubles up to the interval.
const FIRST_RETRY: Duration = Duration::from_secs(5);

impl Syncer {
    /// Syncs now and then on the plan's interval, sooner after a failure, and never returns.
    /// `after_pass` runs when a pass has ended either way. Replicas share the passes between them.
    pub async fn keep_in_sync<F: Future<Output = ()>>(self, mut after_pass: impl FnMut() -> F) {
        let interval = self.plan.interval;
        let backoff = ExponentialBuilder::new()
            .with_min_delay(FIRST_RETRY.min(interval))
            .with_max_delay(interval)
            .without_max_times();
        let mut retries = backoff.build();
        let mut no_older_than = self.storage.now();
        loop {
            let mut has_failed = false;
            if let Some(outcome) = self.catch_up(no_older_than).await.transpose() {
                log_outcome(self.store(), &outcome);
                has_failed = !outcome.is_ok_and(|report| report.stale.is_none());
            }
            no_older_than = self.storage.now();
            after_pass().await;
            let wait = if has_failed {
                retries.next().unwrap_or(interval)
            } else {
                retries = backoff.build();
                interval
            };
            tokio::time::sleep(wait).await;
        }
    }
}
