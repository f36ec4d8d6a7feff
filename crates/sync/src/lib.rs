//! How does a store's catalog get into the database? By passes that destroy nothing: one that fails
//! or finds nothing changes nothing, and a product that is gone is only hidden.

mod pass;
mod schedule;

pub use pass::{Removals, SyncError, SyncReport, sync_catalog};
pub use schedule::{keep_in_sync, log_outcome};
