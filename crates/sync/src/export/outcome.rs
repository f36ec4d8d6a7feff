//! What the workers share: the order that a job is about, and saving what became of it.

use shopwright_domain::{Fulfilment, OrderEvent, OrderNumber, OrderState};
use shopwright_jobs::Attempt;
use shopwright_orders::{OrderBook, OrderError};
use shopwright_storage::StorageError;

pub(super) fn number_of(attempt: &Attempt) -> Result<OrderNumber, StorageError> {
    attempt.job().subject.parse().map_err(|_| StorageError::Corrupt("a job names no order".into()))
}

pub(super) async fn order_of(attempt: &Attempt) -> Result<Option<OrderState>, StorageError> {
    attempt.storage().connect().await?.order(number_of(attempt)?).await
}

/// Lets `event` happen to the job's order, and says whether it did. It does not if a person has
/// changed the order meanwhile.
pub(super) async fn apply(
    book: &mut OrderBook<'_>,
    attempt: &Attempt,
    event: OrderEvent,
    fulfilment: Fulfilment,
    actor: &str,
) -> Result<bool, StorageError> {
    let Some(order) = book.order(number_of(attempt)?).await? else { return Ok(false) };
    match book.apply(&order, event, fulfilment, actor).await {
        Ok(_) => Ok(true),
        Err(OrderError::Refused(_)) => Ok(false),
        Err(OrderError::Storage(error)) => Err(error),
    }
}
