//! What can go wrong with the database, in words for whoever runs the server.

use diesel::result::Error as DieselError;
use diesel_async::pooled_connection::deadpool::PoolError;

/// A database operation failed. Whatever it was part of is rolled back.
#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    /// The database's disk refused a write.
    #[error("the database cannot be written ({0}): the disk is probably full, so free some space")]
    DiskFull(String),
    /// Another transaction kept a lock, or this one ran, for too long.
    #[error("the database is busy: another process has held its lock for too long")]
    Busy,
    /// Another process has taken the work over.
    #[error("another process has taken this work over")]
    TakenOver,
    /// No connection could be made.
    #[error("the database cannot be opened: {0}")]
    Unreachable(String),
    /// The schema could not be brought up to date.
    #[error("the database cannot be migrated: {0}")]
    Migration(String),
    /// A later version has migrated it.
    #[error("the database is from a newer version of Shopwright; upgrade this one")]
    Newer,
    /// A row does not hold what this version wrote.
    #[error("a stored row cannot be read: {0}")]
    Corrupt(String),
    /// A query failed.
    #[error("a database query failed: {0}")]
    Query(DieselError),
}

impl StorageError {
    /// Whether it only means that nothing can be written for now, while reading goes on.
    pub fn is_read_only_for_now(&self) -> bool {
        matches!(self, Self::DiskFull(_) | Self::Busy)
    }

    /// Neither driver reports a full disk by kind, only in the message.
    fn unless_disk_full(message: String, otherwise: impl FnOnce(String) -> Self) -> Self {
        let signs = ["disk is full", "disk I/O error", "No space left on device"];
        if signs.iter().any(|sign| message.contains(sign)) {
            Self::DiskFull(message)
        } else {
            otherwise(message)
        }
    }

    pub(crate) fn unreachable(cause: impl ToString) -> Self {
        Self::unless_disk_full(cause.to_string(), Self::Unreachable)
    }

    pub(crate) fn migration(cause: impl ToString) -> Self {
        Self::unless_disk_full(cause.to_string(), Self::Migration)
    }

    pub(crate) fn corrupt(cause: impl ToString) -> Self {
        Self::Corrupt(cause.to_string())
    }
}

impl From<DieselError> for StorageError {
    fn from(error: DieselError) -> Self {
        let message = error.to_string();
        if ["database is locked", "due to lock timeout"].iter().any(|sign| message.contains(sign)) {
            return Self::Busy;
        }
        Self::unless_disk_full(message, |_| Self::Query(error))
    }
}

impl From<PoolError> for StorageError {
    fn from(error: PoolError) -> Self {
        match error {
            PoolError::Backend(cause) => Self::unreachable(cause),
            PoolError::Timeout(_) => Self::Busy,
            other => Self::unreachable(other),
        }
    }
}

impl From<serde_json::Error> for StorageError {
    fn from(error: serde_json::Error) -> Self {
        // serde's own message can quote the row, which may be personal data.
        Self::Corrupt(format!("unexpected JSON at column {}", error.column()))
    }
}

impl From<jiff::Error> for StorageError {
    fn from(error: jiff::Error) -> Self {
        Self::corrupt(error)
    }
}
