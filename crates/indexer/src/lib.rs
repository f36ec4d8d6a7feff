//! How does search stay current? A [`SearchCopy`] is what one process searches: an index, its
//! vectors and the reservations. It follows the database's change sequence and applies each change
//! in place. It is built anew only when much of it has changed.
//!
//! The copy on disk is a cache. One that is missing, damaged or of another database is rebuilt.

mod building;
mod changes;
mod contents;
mod copy;
mod error;
mod folder;
mod status;
mod upkeep;
mod vectors;

pub use self::{
    contents::Contents,
    copy::SearchCopy,
    error::CopyError,
    status::{NotReady, Staleness, SyncHold, VectorState},
    vectors::EmbedProgress,
};
