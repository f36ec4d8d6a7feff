//! Keeps one shopper's calls from getting in each other's way, or in anybody else's.
//!
//! A change is worked out with no lock held, and saved only if what it read still stands. Within a
//! process, a shopper's changes also take turns, so only another process makes one start again.

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;
use shopwright_domain::ShopperId;
use shopwright_storage::StorageError;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{error::ShopError, facts::Refusal};

const PATIENCE: Duration = Duration::from_secs(20);
const MOST_SHOPPERS_WAITING: u64 = 10_000;
const ATTEMPTS: usize = 16;

/// A queue for each shopper.
pub(crate) struct Turns(Cache<ShopperId, Arc<Semaphore>>);

impl Turns {
    pub(crate) fn new() -> Self {
        Self(
            Cache::builder().max_capacity(MOST_SHOPPERS_WAITING).time_to_idle(PATIENCE * 3).build(),
        )
    }

    /// The turn lasts until it is dropped.
    pub(crate) async fn take(&self, shopper: &ShopperId) -> Result<OwnedSemaphorePermit, Refusal> {
        wait_for(self.0.get_with_by_ref(shopper, || Arc::new(Semaphore::new(1)))).await
    }
}

pub(crate) async fn wait_for(queue: Arc<Semaphore>) -> Result<OwnedSemaphorePermit, Refusal> {
    match tokio::time::timeout(PATIENCE, queue.acquire_owned()).await {
        Ok(Ok(turn)) => Ok(turn),
        _ => Err(Refusal::Busy),
    }
}

/// Why an attempt at a change saved nothing.
pub(crate) enum Setback {
    /// Something that it had read has changed since.
    Outdated,
    Failed(ShopError),
}

impl From<ShopError> for Setback {
    fn from(error: ShopError) -> Self {
        Self::Failed(error)
    }
}

impl From<StorageError> for Setback {
    fn from(error: StorageError) -> Self {
        Self::Failed(error.into())
    }
}

impl From<Refusal> for Setback {
    fn from(refusal: Refusal) -> Self {
        Self::Failed(refusal.into())
    }
}

/// Repeats `attempt` for as long as it is outdated.
pub(crate) async fn until_current<T, F>(attempt: impl Fn() -> F) -> Result<T, ShopError>
where
    F: Future<Output = Result<T, Setback>>,
{
    for _ in 0..ATTEMPTS {
        match attempt().await {
            Ok(value) => return Ok(value),
            Err(Setback::Failed(error)) => return Err(error),
            Err(Setback::Outdated) => {}
        }
    }
    Err(Refusal::Busy.into())
}
