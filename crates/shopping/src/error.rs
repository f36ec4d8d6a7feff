//! Errors by their audience: a refusal is for the shopper, a fault for whoever runs the server.

use shopwright_domain::MoneyError;
use shopwright_indexer::CopyError;
use shopwright_search::IndexError;
use shopwright_storage::StorageError;

use crate::facts::Refusal;

/// Why a use case did nothing.
#[derive(Debug, thiserror::Error)]
pub enum ShopError {
    /// The request cannot be met as it stands.
    #[error("refused: {0:?}")]
    Refused(Refusal),
    /// The database failed.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// Search failed.
    #[error(transparent)]
    Search(#[from] CopyError),
    /// Work off the async runtime was cut short.
    #[error(transparent)]
    Interrupted(#[from] tokio::task::JoinError),
}

impl ShopError {
    /// What the shopper may know of it. A fault's details are for the log.
    pub fn for_shopper(&self) -> Refusal {
        match self {
            Self::Refused(refusal) => refusal.clone(),
            Self::Storage(StorageError::DiskFull(_)) => Refusal::DiskFull,
            _ => Refusal::ServerFault,
        }
    }
}

impl From<Refusal> for ShopError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<IndexError> for ShopError {
    fn from(error: IndexError) -> Self {
        Self::Search(error.into())
    }
}

/// Prices are checked when they are read, so only a sum can fail here.
impl From<MoneyError> for ShopError {
    fn from(_: MoneyError) -> Self {
        Refusal::AmountTooLarge.into()
    }
}
