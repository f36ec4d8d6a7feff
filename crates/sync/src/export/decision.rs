//! What a person may decide about an order that was placed here.

use shopwright_domain::{JobKind, OrderEvent, OrderNumber, Placement};
use shopwright_orders::{OrderError, Refusal};
use shopwright_storage::StorageError;

use super::{Exporter, PATIENCE, job_for};

/// What a person decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    /// Try the export again now. What the store has is still looked at first.
    Retry,
    /// Cancel the order here, and free its stock. The store is not told.
    Cancel,
    /// The order was entered or fixed in the store by hand.
    Done,
    /// The store's stock count includes the order, so the next sync ends its reservations.
    Counted,
}

/// Why a decision changed nothing.
#[derive(Debug, thiserror::Error)]
pub enum DecisionError {
    /// There is no such order.
    #[error("{0} is not an order of the stores that are configured")]
    Unknown(OrderNumber),
    /// Its store takes no orders.
    #[error("{0} has nowhere to go; give its store a `webhook`")]
    NowhereToGo(OrderNumber),
    /// An attempt at its export did not end in time.
    #[error("{0} is being sent right now; try again in a minute")]
    BeingSent(OrderNumber),
    /// Its state rules the decision out.
    #[error("{0} {1}")]
    Refused(OrderNumber, Refusal),
    /// The database failed.
    #[error(transparent)]
    Storage(#[from] StorageError),
}

impl Exporter {
    /// Carries out what `actor` has decided, and returns the order's export as it then stands.
    pub async fn decide(
        &self,
        number: OrderNumber,
        decision: Decision,
        actor: &str,
    ) -> Result<Placement, DecisionError> {
        let unknown = || DecisionError::Unknown(number);
        let order = self.order(number).await?.ok_or_else(unknown)?;
        let store = self.stores.get(&order.record.store).ok_or_else(unknown)?;
        let event = match decision {
            Decision::Retry if store.sink.is_none() => {
                return Err(DecisionError::NowhereToGo(number));
            }
            Decision::Retry => OrderEvent::ExportRetried,
            Decision::Cancel => OrderEvent::Cancelled,
            Decision::Done => OrderEvent::EnteredByHand,
            Decision::Counted => OrderEvent::Counted,
        };
        if !self.runner.wait_until_idle(&job_for(&order, JobKind::Export), PATIENCE).await? {
            return Err(DecisionError::BeingSent(number));
        }
        shopwright_orders::change(&self.storage, async |book| {
            let order = book.order(number).await?.ok_or_else(unknown)?;
            match book.apply(&order, event, store.fulfilment(), actor).await {
                Ok(_) => Ok(()),
                Err(OrderError::Refused(refusal)) => Err(DecisionError::Refused(number, refusal)),
                Err(OrderError::Storage(error)) => Err(error.into()),
            }
        })
        .await?;
        if decision == Decision::Retry {
            self.export_now(number).await?;
        }
        self.order(number).await?.and_then(|order| order.placement).ok_or_else(unknown)
    }
}
