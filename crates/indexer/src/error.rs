//! Why the copy could not be brought up to date.

use shopwright_domain::ports::EmbedError;
use shopwright_search::IndexError;
use shopwright_storage::StorageError;

/// Why the copy could not be brought up to date. It stays as it was.
#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    /// The database failed.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// The search index failed.
    #[error(transparent)]
    Index(#[from] IndexError),
    /// Vectors could not be made.
    #[error(transparent)]
    Embed(#[from] EmbedError),
}

impl From<std::io::Error> for CopyError {
    fn from(error: std::io::Error) -> Self {
        Self::Index(error.into())
    }
}

/// Runs `work` off the async runtime.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, CopyError> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(std::io::Error::other)?)
}
