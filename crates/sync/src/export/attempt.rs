//! One attempt at handing an order to its store.

use async_trait::async_trait;
use shopwright_domain::{
    ExportState, Fulfilment, OrderEvent, OrderStatus, Placement,
    ports::{ConnectedStore, Export, ExportError, Journal},
};
use shopwright_jobs::{Attempt, Next, Worker};
use shopwright_storage::StorageError;

use super::outcome::{apply, number_of, order_of};

const ACTOR: &str = "shopwright";
const INTERRUPTED: &str = "sending had begun when the order was cancelled, or when the store's \
    settings changed; see whether the store has it";

pub(super) struct ExportWorker(pub(super) ConnectedStore);

struct Steps<'a> {
    attempt: &'a Attempt,
    fulfilment: Fulfilment,
}

#[async_trait]
impl Journal for Steps<'_> {
    async fn begin(&self, step: &str) -> Result<(), ExportError> {
        let noting = shopwright_orders::change(self.attempt.storage(), async |book| {
            self.attempt.hold(book.transaction()).await?;
            let event = OrderEvent::ExportStepBegun(step.into());
            apply(book, self.attempt, event, self.fulfilment, ACTOR).await
        });
        match noting.await {
            Ok(true) => Ok(()),
            Ok(false) => Err(ExportError::Later("the order has been changed meanwhile".into())),
            Err(error) => Err(ExportError::Later(error.to_string())),
        }
    }
}

#[async_trait]
impl Worker for ExportWorker {
    async fn work(&self, attempt: &Attempt) -> Result<(), StorageError> {
        let order = order_of(attempt).await?;
        let is_cancelled =
            order.as_ref().is_some_and(|it| it.record.status == OrderStatus::Cancelled);
        let placement = order.and_then(|order| order.placement);
        let mut event = None;
        let mut error = None;
        if let Some(placement) = placement.filter(|it| it.export.is_under_way()) {
            match self.send(attempt, placement, is_cancelled).await {
                Ok(done) => event = Some(done),
                Err(failed) => {
                    event = Some(failure_event(attempt, &failed));
                    error = Some(failed);
                }
            }
        }
        let after = shopwright_orders::change(attempt.storage(), async |book| {
            if let Some(event) = event {
                apply(book, attempt, event, self.0.fulfilment(), ACTOR).await?;
            }
            // A person may have reopened it meanwhile, so its state decides and not the attempt.
            let after = book.order(number_of(attempt)?).await?.and_then(|order| order.placement);
            let next = match (&after, error) {
                (Some(it), Some(error)) if it.export.is_under_way() => Next::Retry(error),
                (Some(it), None) if it.export.is_under_way() => Next::At(book.now()),
                _ => Next::Done,
            };
            attempt.finish(book.transaction(), next).await.map(|()| after)
        });
        if let Some(placement) = after.await? {
            log(&placement);
        }
        Ok(())
    }
}

impl ExportWorker {
    async fn send(
        &self,
        attempt: &Attempt,
        placement: Placement,
        is_cancelled: bool,
    ) -> Result<OrderEvent, ExportError> {
        let Placement { order, progress, .. } = placement;
        match (&self.0.sink, progress.checkpoint) {
            (_, None) if is_cancelled => Ok(OrderEvent::ExportDropped),
            (None, None) => Ok(OrderEvent::Kept),
            (Some(sink), checkpoint) if !is_cancelled => {
                let export = Export {
                    order: &order,
                    key: &progress.key,
                    checkpoint,
                    journal: &Steps { attempt, fulfilment: self.0.fulfilment() },
                    settling_time: attempt.plan().settling_time,
                    clock: attempt.storage().clock(),
                };
                sink.send(export).await.map(OrderEvent::Exported)
            }
            _ => Err(ExportError::Stuck(INTERRUPTED.into())),
        }
    }
}

fn failure_event(attempt: &Attempt, error: &ExportError) -> OrderEvent {
    let is_final = match error {
        ExportError::Stuck(_) => true,
        ExportError::Unsettled(_) => false,
        ExportError::Later(_) | ExportError::NotBefore(..) => attempt.has_failed_too_long(),
    };
    if is_final {
        OrderEvent::ExportFailed(error.to_string())
    } else {
        OrderEvent::ExportDelayed(error.to_string())
    }
}

fn log(Placement { order, export, progress }: &Placement) {
    let store = &order.purchase.store;
    let number = order.number;
    match (export, &progress.failure) {
        (ExportState::Exported, _) => tracing::info!("{store}: exported {number}"),
        (ExportState::Stuck, Some(cause)) => {
            tracing::error!(
                "{store}: {number} is stuck and needs a person (see `status`): {cause}"
            );
        }
        (_, Some(cause)) => tracing::warn!("{store}: {number} is not exported yet: {cause}"),
        (_, None) => {}
    }
}
