//! Errors by their audience: a refusal is for the shopper, a fault for whoever runs the server.

use shopwright_domain::{MoneyError, ports::EmbedError};
use shopwright_search::IndexError;
use shopwright_storage::StorageError;

use crate::Message;

/// Why a use case did nothing.
#[derive(Debug, thiserror::Error)]
pub enum ShopError {
    /// The request cannot be met as it stands.
    #[error(transparent)]
    Refused(#[from] Refusal),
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

/// What to tell the shopper, with a next step.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    /// The kind of refusal.
    pub code: Code,
    /// The reason, and what to do.
    pub message: Message,
}

macro_rules! codes {
    ($($(#[$doc:meta])* $name:ident = $text:literal,)*) => {
        /// The kinds of refusal.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Code {
            $($(#[$doc])* $name,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The name that clients see.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => $text,)*
                }
            }
        }
    };
}

codes! {
    /// An argument's value makes no sense.
    InvalidArguments = "invalid_arguments",
    /// The caller is nobody, and the call needs somebody.
    SessionRequired = "session_required",
    /// The token was not minted here, or has expired.
    InvalidSession = "invalid_session",
    /// No catalog can be searched yet.
    CatalogUnavailable = "catalog_unavailable",
    /// No such store, product, choice, line or quote.
    NotFound = "not_found",
    /// The variant is open or does not exist.
    VariantRequired = "variant_required",
    /// There are fewer units than wanted.
    OutOfStock = "out_of_stock",
    /// The product has no price.
    PriceOnRequest = "price_on_request",
    /// A quantity, a cart or a number of orders is over its limit.
    LimitExceeded = "limit_exceeded",
    /// There is nothing to check out.
    CartEmpty = "cart_empty",
    /// The idempotency key stands for another request.
    IdempotencyConflict = "idempotency_conflict",
    /// The store takes no orders from guests.
    SignInRequired = "sign_in_required",
    /// The store could not confirm price and stock.
    StoreUnavailable = "store_unavailable",
    /// The server's disk is full.
    StorageFull = "storage_full",
    /// Something passing went wrong.
    TryAgain = "try_again",
}

impl Code {
    pub(crate) fn because(self, message: Message) -> ShopError {
        ShopError::Refused(Refusal { code: self, message })
    }
}

impl ShopError {
    /// What the shopper may know of it. A fault's details are for the log.
    pub fn for_shopper(&self) -> Refusal {
        match self {
            Self::Refused(refusal) => refusal.clone(),
            Self::Storage(StorageError::DiskFull(_)) => {
                Refusal { code: Code::StorageFull, message: message!("disk_full") }
            }
            _ => Refusal { code: Code::TryAgain, message: message!("server_fault") },
        }
    }
}

/// Prices are checked when they are read, so only a sum can fail here.
impl From<MoneyError> for ShopError {
    fn from(_: MoneyError) -> Self {
        Code::LimitExceeded.because(message!("amount_too_large"))
    }
}

impl From<std::io::Error> for ShopError {
    fn from(error: std::io::Error) -> Self {
        Self::Index(error.into())
    }
}

/// Runs `work` off the async runtime.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ShopError> + Send + 'static,
) -> Result<T, ShopError> {
    tokio::task::spawn_blocking(work).await.map_err(std::io::Error::other)?
}
