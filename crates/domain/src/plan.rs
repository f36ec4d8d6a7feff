//! How often a store is read, and how patiently its orders are sent.

use std::time::Duration;

/// When a store's catalog is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SyncPlan {
    /// The time between passes.
    pub interval: Duration,
    /// The time between full passes, where the others read only changes.
    pub full_interval: Duration,
    /// Stands for the adapter's settings. When it changes, the next pass is a full one.
    pub source_digest: u64,
}

impl Default for SyncPlan {
    fn default() -> Self {
        let (interval, full_interval) = (Duration::from_mins(15), Duration::from_hours(1));
        Self { interval, full_interval, source_digest: 0 }
    }
}

/// How one store's orders are exported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ExportPlan {
    /// The wait after a first failure. It doubles up to ten minutes.
    pub first_retry: Duration,
    /// How long attempts may fail before a person is needed.
    pub give_up_after: Duration,
    /// How long a job stays with a process that has stopped answering.
    pub lease: Duration,
    /// How long the store may go on with a request whose reply was lost.
    pub settling_time: Duration,
    /// How long a store that never says so takes to have an order in its stock count.
    pub reservation_hold: Duration,
}

impl Default for ExportPlan {
    fn default() -> Self {
        Self {
            first_retry: Duration::from_secs(2),
            give_up_after: Duration::from_hours(24),
            lease: Duration::from_secs(15),
            settling_time: Duration::from_secs(30),
            reservation_hold: Duration::from_hours(24),
        }
    }
}
