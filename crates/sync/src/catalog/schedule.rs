//! Passes at start and on an interval.

use std::time::Duration;

use jiff::Timestamp;

use super::{Syncer, log_outcome};

/// The first wait after a failed pass. It doubles up to the interval.
const FIRST_RETRY: Duration = Duration::from_secs(5);

impl Syncer {
    /// Syncs now and then on the plan's interval, sooner after a failure, and never returns.
    /// `after_pass` runs when a pass has ended either way. Replicas share the passes between them.
    pub async fn keep_in_sync<F: Future<Output = ()>>(self, mut after_pass: impl FnMut() -> F) {
        let (mut retry, mut no_older_than) = (FIRST_RETRY, Timestamp::now());
        loop {
            let outcome = self.catch_up(no_older_than).await.transpose();
            outcome.iter().for_each(|outcome| log_outcome(self.store(), outcome));
            no_older_than = Timestamp::now();
            after_pass().await;
            let wait = if outcome.is_none_or(|pass| pass.is_ok_and(|pass| pass.stale.is_none())) {
                retry = FIRST_RETRY;
                self.plan.interval
            } else {
                let wait = retry.min(self.plan.interval);
                retry = wait.saturating_mul(2);
                wait
            };
            tokio::time::sleep(wait).await;
        }
    }
}
