//! How does work go on after the call that caused it? A job is a row, written in the transaction
//! of its cause. Any number of processes may run a [`Runner`] on it: each attempt holds a lease, and
//! a failed one is repeated after a back-off. A [`Worker`] knows one kind of job and nothing of that.

mod attempt;
mod runner;

use async_trait::async_trait;
use shopwright_storage::StorageError;

pub use self::{
    attempt::{Attempt, Next},
    runner::{Queue, Runner},
};

/// Does one kind of job for one store.
#[async_trait]
pub trait Worker: Send + Sync {
    /// Makes one attempt, and calls [`Attempt::finish`] in the transaction that saves its outcome.
    /// The process may end at any point, and another attempt then follows.
    async fn work(&self, attempt: &Attempt) -> Result<(), StorageError>;
}
