//! How often a store is read, and how patiently its orders are sent.

use std::time::Duration;

/// When a store's catalog is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SyncPlan {
    /// The time between passes.
    pub interval: Duration,
    /// The time between full passes, where the others read only changes.
    pub full_interval: Duration,
    /// How long a pass may read before it is given up.
    pub timeout: Duration,
    /// Stands for the adapter's settings. When it changes, the next pass is a full one.
    pub source_digest: u64,
}

impl Default for SyncPlan {
    fn default() -> Self {
        Self {
            interval: Duration::from_mins(15),
            full_interval: Duration::from_hours(1),
            timeout: Duration::from_mins(10),
            source_digest: 0,
        }
    }
}

impl SyncPlan {
    /// The usual plan for a platform whose passes read only what has changed.
    pub fn incremental() -> Self {
        let interval = Duration::from_mins(5);
        // A full pass goes page by page, at the platform's rate limit.
        Self { interval, timeout: Duration::from_hours(2), ..Self::default() }
    }
}

/// How patiently one store's orders and refunds are sent.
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
}

impl Default for ExportPlan {
    fn default() -> Self {
        Self {
            first_retry: Duration::from_secs(2),
            give_up_after: Duration::from_hours(24),
            lease: Duration::from_secs(15),
            settling_time: Duration::from_secs(30),
        }
    }
}
