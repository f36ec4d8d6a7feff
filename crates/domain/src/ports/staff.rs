//! Answering the staff, and paying a refund.

use async_trait::async_trait;
use futures_util::stream::BoxStream;

use super::{ExportError, SourceError};
use crate::{OrderQuery, OrderRecord, Refund};

/// Pages of orders, the newest first.
pub type OrderPages<'a> = BoxStream<'a, Result<Vec<OrderRecord>, SourceError>>;

/// Finds orders in a store's own system, wherever they were placed. Either method may return
/// more than was asked for, so callers check each order.
#[async_trait]
pub trait OrderLookups: Send + Sync {
    /// The orders that the store's staff know by `number`, which has no `#`.
    async fn numbered(&self, number: &str) -> Result<Vec<OrderRecord>, SourceError>;

    /// The orders that fit `query`, for as long as the stream is read.
    fn scan<'a>(&'a self, query: &'a OrderQuery) -> OrderPages<'a>;
}

/// Takes a refund to a store.
#[async_trait]
pub trait RefundSink: Send + Sync {
    /// Whether the money has moved once [`Self::settle`] succeeds. If not, the store has been told.
    fn moves_money(&self) -> bool;

    /// It may be repeated, and takes effect once. [`ExportError::Stuck`] means that it surely has
    /// not, and will not.
    async fn settle(&self, refund: &Refund) -> Result<(), ExportError>;
}
