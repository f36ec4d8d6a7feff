//! Why a question went unanswered.

use shopwright_domain::MoneyError;
use shopwright_storage::StorageError;
use strum::{IntoStaticStr, VariantArray};

/// Why a use case did nothing.
#[derive(Debug, thiserror::Error)]
pub enum OpsError {
    /// The request cannot be met as it stands. The message says what to do next.
    #[error("{1}")]
    Refused(Code, String),
    /// The database failed.
    #[error(transparent)]
    Storage(#[from] StorageError),
}

/// The kinds of refusal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    /// An argument's value makes no sense.
    InvalidArguments,
    /// No such store, order or escalation.
    NotFound,
    /// The number is that of several orders.
    Ambiguous,
    /// A store that had to be asked did not answer.
    StoreUnavailable,
    /// No catalog has been synced yet.
    CatalogUnavailable,
    /// A sum, or a number of escalations, is over its limit.
    LimitExceeded,
    /// The idempotency key stands for another amount.
    IdempotencyConflict,
    /// The refund cannot be made, and no money moved.
    RefundRefused,
    /// The refund is recorded, and its store has not confirmed it.
    RefundUnconfirmed,
    /// Something passing went wrong.
    TryAgain,
}

impl Code {
    /// A refusal of this kind.
    pub fn because(self, message: impl Into<String>) -> OpsError {
        OpsError::Refused(self, message.into())
    }
}

impl From<MoneyError> for OpsError {
    fn from(error: MoneyError) -> Self {
        Code::LimitExceeded
            .because(format!("The amounts cannot be added up: {error}. Ask for fewer days."))
    }
}

/// A caller's own text, made safe to repeat back.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", shopwright_domain::text::line(text, 80))
}

/// Runs `work` off the async runtime.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, OpsError> + Send + 'static,
) -> Result<T, OpsError> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| Code::TryAgain.because(error.to_string()))?
}
