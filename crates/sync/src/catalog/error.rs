//! Why a pass did not finish.

use std::io;

use shopwright_domain::ports::SourceError;
use shopwright_storage::StorageError;

/// Why a pass did not finish.
#[derive(Debug, thiserror::Error)]
pub enum SyncError {
    /// The store could not be read.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// The database could not be read or written.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// The changes could not be set aside.
    #[error("a temporary file cannot be used: {0}")]
    Scratch(#[from] io::Error),
}

/// Runs `work` off the async runtime.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, SyncError> + Send + 'static,
) -> Result<T, SyncError> {
    tokio::task::spawn_blocking(work).await.map_err(io::Error::other)?
}
