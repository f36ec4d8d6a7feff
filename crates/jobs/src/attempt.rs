//! One attempt at a job, and when the next is due.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use jiff::Timestamp;
use shopwright_domain::{
    ExportPlan,
    ports::{ExportError, after},
};
use shopwright_storage::{Failures, JobKey, Lease, Storage, StorageError, Transaction};

const LONGEST_BACKOFF: Duration = Duration::from_mins(10);
const LONGEST_ASKED_WAIT: Duration = Duration::from_hours(6);
/// The back-off is at its longest well before this many attempts.
const DOUBLINGS: u32 = 32;

/// A job, for as long as this process holds its lease.
pub struct Attempt {
    pub(crate) storage: Storage,
    pub(crate) plan: ExportPlan,
    pub(crate) lease: Lease,
}

/// What follows an attempt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Next {
    /// Nothing.
    Done,
    /// Another at this time. Nothing has failed.
    At(Timestamp),
    /// Another after the back-off, since this went wrong.
    Retry(ExportError),
}

impl Attempt {
    /// The job.
    pub fn job(&self) -> &JobKey {
        &self.lease.job
    }

    /// Where it is kept.
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// How patient its store's jobs are.
    pub fn plan(&self) -> &ExportPlan {
        &self.plan
    }

    /// Whether it has been failing for longer than the plan allows.
    pub fn has_failed_too_long(&self) -> bool {
        let deadline =
            self.lease.failures.failing_since.map(|it| after(it, self.plan.give_up_after));
        deadline.is_some_and(|deadline| deadline <= self.storage.now())
    }

    /// Renews the lease. If another process has taken the job over, `transaction` must not commit,
    /// and this fails.
    pub async fn hold(&self, transaction: &mut Transaction) -> Result<(), StorageError> {
        transaction.renew_lease(&self.lease, after(self.storage.now(), self.plan.lease)).await
    }

    /// Ends the attempt. It fails as [`Self::hold`] does.
    pub async fn finish(
        &self,
        transaction: &mut Transaction,
        next: Next,
    ) -> Result<(), StorageError> {
        let (due_at, failures) = match next {
            Next::Done => return transaction.delete_job(&self.lease).await,
            Next::At(due_at) => (due_at, Failures::default()),
            Next::Retry(error) => {
                retry(self.lease.failures, &error, &self.plan, self.storage.now())
            }
        };
        transaction.postpone_job(&self.lease, due_at, failures).await
    }
}

fn retry(
    so_far: Failures,
    error: &ExportError,
    plan: &ExportPlan,
    now: Timestamp,
) -> (Timestamp, Failures) {
    // The jitter, which up to doubles a wait, keeps a backlog from reaching a store all at once.
    let mut waits = ExponentialBuilder::new()
        .with_min_delay(plan.first_retry / 2)
        .with_max_delay(LONGEST_BACKOFF / 2)
        .with_jitter()
        .without_max_times()
        .build();
    let wait = waits.nth(so_far.attempts.min(DOUBLINGS) as usize).unwrap_or(LONGEST_BACKOFF);
    let mut due_at = after(now, wait);
    let mut not_before = None;
    match error {
        ExportError::Unsettled(until) => due_at = *until,
        ExportError::NotBefore(_, asked) => {
            let until = after(now, LONGEST_ASKED_WAIT.min(*asked));
            due_at = due_at.max(until);
            not_before = Some(until);
        }
        ExportError::Later(_) | ExportError::Stuck(_) => {}
    }
    let attempts = so_far.attempts.saturating_add(1);
    (due_at, Failures { attempts, failing_since: so_far.failing_since.or(Some(now)), not_before })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(attempts: u32, error: &ExportError) -> i64 {
        let so_far = Failures { attempts, ..Failures::default() };
        retry(so_far, error, &ExportPlan::default(), Timestamp::UNIX_EPOCH).0.as_second()
    }

    #[test]
    fn waits_double_up_to_ten_minutes_unless_the_store_asks_for_more() {
        for (attempts, range) in [(0, 1..=2), (4, 16..=32), (u32::MAX, 300..=600)] {
            assert!(range.contains(&seconds(attempts, &ExportError::Later(String::new()))));
        }
        let asked = |wait| seconds(0, &ExportError::NotBefore(String::new(), wait));
        assert_eq!([asked(Duration::from_hours(1)), asked(Duration::MAX)], [3_600, 6 * 3_600]);
    }
}
