//! The transition table: an order and an event give the new order and its effects.

use jiff::Timestamp;
use strum::{Display, EnumString, IntoStaticStr};

use super::{ExportProgress, ExportState, Fulfilment, Order, OrderState, Placement, StoreOrder};
use crate::{CarrierStatus, OrderRecord, OrderStatus, ReservationStage, ports::Checkpoint};

/// Something that happens to an order.
#[derive(Debug, Clone, PartialEq)]
pub enum OrderEvent {
    /// An export is about to take this step, which cannot safely be repeated.
    ExportStepBegun(String),
    /// The store has taken it, under this name if it gave one.
    Exported(Option<StoreOrder>),
    /// An attempt failed for this reason, and another will follow.
    ExportDelayed(String),
    /// No further attempt is made, for this reason.
    ExportFailed(String),
    /// It is not sent, since it was cancelled before sending began.
    ExportDropped,
    /// Its store takes no orders.
    Kept,
    /// A person wants the export tried again.
    ExportRetried,
    /// A person has entered it in the store.
    EnteredByHand,
    /// A person says that the store's stock count now includes it.
    Counted,
    /// A person cancels it.
    Cancelled,
    /// The staff say that this is how it stands.
    StaffReported(Box<OrderRecord>),
    /// Its platform was asked, and said this or nothing.
    PlatformReported(Option<Box<OrderRecord>>),
}

/// An order's next state, and what must be committed with it.
#[derive(Debug, Clone, PartialEq)]
pub struct Transition {
    order: OrderState,
    effects: Vec<Effect>,
}

/// What follows from a transition.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Its goods are reserved. The transition is refused if they are not in stock.
    Reserve(ReservationStage),
    /// Its reservations move on to this stage.
    MoveReservations(ReservationStage),
    /// Its reservations grow or shrink with its quantities, and are at this stage.
    Resize(ReservationStage),
    /// Its reservations end.
    Release,
    /// This job is due now.
    Schedule(JobKind),
    /// The audit log gets an entry.
    Audit(Action),
}

/// Work that goes on after the call that caused it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum JobKind {
    /// Hand an order to its store.
    Export,
    /// Ask a platform what has become of an order.
    FollowUp,
    /// Take an order's refunds to its store.
    Payout,
}

/// What the audit log calls a transition.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// It was placed.
    Placed,
    /// Its export came to this state.
    Export(ExportState),
    /// The staff changed it.
    Imported,
    /// Its platform changed it.
    StatusChanged,
    /// A person said that the stock count includes it.
    Counted,
}

/// Why an event cannot happen to an order. Each text follows the order's number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each has its text")]
pub enum IllegalTransition {
    #[error("was not placed through Shopwright")]
    NotPlacedHere,
    #[error("is cancelled already")]
    Cancelled,
    #[error("is exported already")]
    Exported,
    #[error("is not being exported")]
    NotBeingExported,
    #[error("is in the store's own system; cancel it there")]
    CancelledByPlatformOnly,
    #[error(
        "has been shipped already; if it never left or has come back, mark it processing first"
    )]
    Shipped,
    #[error("is cancelled, so it cannot be shipped; reopen it as processing first")]
    ShippingCancelled,
    #[error(
        "is sent to the store only as it was agreed; enter it there by hand, and run `exports done` before you change its items or total"
    )]
    SendingAmended,
}

impl Transition {
    /// The first state of `order`, which is exported under `key`.
    pub fn place(order: Order, key: String) -> Self {
        let record = OrderRecord { export_key: Some(key.clone()), ..OrderRecord::from(&order) };
        let progress = ExportProgress { key, ..ExportProgress::default() };
        let placement = Placement { order, export: ExportState::Pending, progress };
        Self {
            order: OrderState { record, placement: Some(placement), is_mirror: false },
            effects: vec![
                Effect::Reserve(ReservationStage::default()),
                Effect::Schedule(JobKind::Export),
                Effect::Audit(Action::Placed),
            ],
        }
    }

    /// The first state of an order that the store took itself.
    pub fn import(record: OrderRecord, fulfilment: Fulfilment) -> Self {
        let is_mirror = fulfilment == Fulfilment::ByPlatform;
        Self { order: OrderState { record, placement: None, is_mirror }, effects: Vec::new() }
    }

    /// What becomes of `before` when `event` happens `now`.
    pub fn of(
        before: &OrderState,
        event: OrderEvent,
        fulfilment: Fulfilment,
        now: Timestamp,
    ) -> Result<Self, IllegalTransition> {
        let mut next = Self { order: before.clone(), effects: Vec::new() };
        let action = next.apply(event, now)?;
        let order = &mut next.order;
        let is_resized =
            order.record.items != before.record.items && order.goods() != before.goods();
        let was_sending_amended = before.is_being_exported() && before.is_amended();
        if order.is_being_exported() && order.is_amended() && !was_sending_amended {
            return Err(IllegalTransition::SendingAmended);
        }
        if is_resized && before.record.is_counted_in_stock {
            // The count included the old quantities.
            order.record.is_counted_in_stock = false;
        }
        let is_exported =
            order.placement.as_ref().map(|it| it.export) == Some(ExportState::Exported);
        order.is_mirror = fulfilment == Fulfilment::ByPlatform
            && (is_exported || order.record.in_store.is_some());
        if order.is_mirror && order.record.in_store.is_none() {
            // It was entered by hand, so the platform cannot be asked whether it has counted it.
            order.record.is_counted_in_stock = true;
        }

        let stock = match (before.reservation_stage(), order.reservation_stage()) {
            (Some(_), None) => Some(Effect::Release),
            (None, Some(stage)) if !order.is_mirror => Some(Effect::Reserve(stage)),
            (Some(old), Some(stage)) if old != stage => Some(Effect::MoveReservations(stage)),
            _ => None,
        };
        let holds_stock = !order.is_mirror && before.reservation_stage().is_some();
        let resize =
            order.reservation_stage().filter(|_| is_resized && holds_stock).map(Effect::Resize);
        // Reserving may be refused, so it comes before anything is written.
        next.effects.splice(..0, resize.into_iter().chain(stock));
        if order.is_mirror && !before.is_mirror && is_exported {
            next.effects.push(Effect::Schedule(JobKind::FollowUp));
        }
        next.effects.extend(action.map(Effect::Audit));
        Ok(next)
    }

    /// The order afterwards.
    pub fn order(&self) -> &OrderState {
        &self.order
    }

    /// What must be committed with it.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// Changes the order. Returns what the audit log is told, if anything.
    fn apply(
        &mut self,
        event: OrderEvent,
        now: Timestamp,
    ) -> Result<Option<Action>, IllegalTransition> {
        use ExportState as Export;
        use IllegalTransition as Illegal;
        use OrderEvent as Event;

        let OrderState { record, placement, is_mirror } = &mut self.order;
        let Some(Placement { export, progress, .. }) = placement else {
            // The store's own books have the last word on its own orders.
            let Event::StaffReported(report) = event else { return Err(Illegal::NotPlacedHere) };
            let has_changed = *report != *record;
            *record = *report;
            return Ok(has_changed.then_some(Action::Imported));
        };
        let is_cancelled = record.status == OrderStatus::Cancelled;
        let next_export = match (event, *export) {
            (Event::StaffReported(report), _) => return self.take_staff_report(*report),
            (Event::PlatformReported(report), Export::Exported) => {
                progress.checked_at = Some(now);
                return Ok(report.and_then(|report| take_platform_report(record, *report)));
            }
            (Event::PlatformReported(_), _) => return Err(Illegal::NotBeingExported),

            (Event::Cancelled, Export::Cancelled) => return Err(Illegal::Cancelled),
            (Event::Cancelled, _) if *is_mirror => return Err(Illegal::CancelledByPlatformOnly),
            (Event::Cancelled, _) if record.status.has_shipped() => return Err(Illegal::Shipped),
            (Event::Cancelled, _) => {
                record.status = OrderStatus::Cancelled;
                progress.failure = None;
                Export::Cancelled
            }

            (Event::Exported(in_store), _) if is_cancelled => {
                let number = in_store.map(|it| format!(" as {}", it.number)).unwrap_or_default();
                progress.failure = Some(format!(
                    "it was cancelled while it was being sent, and the store has it{number}"
                ));
                Export::Stuck
            }
            (Event::ExportFailed(cause), Export::Pending | Export::Unknown) => {
                progress.failure = Some(cause);
                Export::Stuck
            }
            (Event::ExportDropped, Export::Pending) if is_cancelled => Export::Cancelled,
            (_, _) if is_cancelled => return Err(Illegal::Cancelled),

            (Event::Counted, _) => {
                record.is_counted_in_stock = true;
                return Ok(Some(Action::Counted));
            }
            (_, Export::Exported) => return Err(Illegal::Exported),

            (Event::ExportStepBegun(step), Export::Pending | Export::Unknown) => {
                progress.checkpoint = Some(Checkpoint { step, at: now });
                // Every export passes through this state, so the audit log is not told.
                *export = Export::Unknown;
                return Ok(None);
            }
            (Event::ExportDelayed(cause), Export::Pending | Export::Unknown) => {
                progress.failure = Some(cause);
                return Ok(None);
            }
            (Event::Exported(in_store), Export::Pending | Export::Unknown) => {
                record.in_store = in_store;
                progress.exported_at = Some(now);
                progress.failure = None;
                Export::Exported
            }
            (Event::Kept, Export::Pending) => Export::Kept,
            (Event::EnteredByHand, _) => {
                progress.exported_at = Some(now);
                progress.failure = None;
                Export::Exported
            }
            (Event::ExportRetried, _) => {
                progress.failure = None;
                self.effects.push(Effect::Schedule(JobKind::Export));
                state_before_attempt(progress)
            }
            (
                Event::ExportStepBegun(_)
                | Event::ExportDelayed(_)
                | Event::ExportFailed(_)
                | Event::Exported(_)
                | Event::ExportDropped
                | Event::Kept,
                _,
            ) => return Err(Illegal::NotBeingExported),
        };
        let has_changed = *export != next_export;
        *export = next_export;
        Ok(has_changed.then_some(Action::Export(next_export)))
    }

    fn take_staff_report(
        &mut self,
        report: OrderRecord,
    ) -> Result<Option<Action>, IllegalTransition> {
        let OrderState { record, placement, is_mirror } = &mut self.order;
        let Some(Placement { export, progress, .. }) = placement else {
            return Err(IllegalTransition::NotPlacedHere);
        };
        if report == *record {
            return Ok(None);
        }
        match (record.status, report.status) {
            // The report only repeats what the platform has done.
            _ if *is_mirror => {}
            (OrderStatus::Cancelled, OrderStatus::Cancelled) => {}
            (OrderStatus::Shipped | OrderStatus::Delivered, OrderStatus::Cancelled) => {
                return Err(IllegalTransition::Shipped);
            }
            (OrderStatus::Cancelled, OrderStatus::Shipped | OrderStatus::Delivered) => {
                return Err(IllegalTransition::ShippingCancelled);
            }
            (OrderStatus::Cancelled, _) if *export == ExportState::Cancelled => {
                *export = match progress.exported_at {
                    Some(_) => ExportState::Exported,
                    None => state_before_attempt(progress),
                };
            }
            _ => {}
        }
        let was_cancelled = record.status == OrderStatus::Cancelled;
        let is_cancelled = report.status == OrderStatus::Cancelled;
        if was_cancelled != is_cancelled && export.is_under_way() {
            self.effects.push(Effect::Schedule(JobKind::Export));
        }
        *record = report;
        // The count that included a cancelled order may have had its units put back.
        record.is_counted_in_stock &= !is_cancelled;
        progress.is_marked = true;
        Ok(Some(Action::Imported))
    }
}

/// An export that has taken a step must look at what the store has before it sends anything.
fn state_before_attempt(progress: &ExportProgress) -> ExportState {
    if progress.checkpoint.is_some() { ExportState::Unknown } else { ExportState::Pending }
}

fn take_platform_report(record: &mut OrderRecord, mut report: OrderRecord) -> Option<Action> {
    // A copy of what decides a refund would outlive a correction in the store.
    report.risk_score = None;
    report.shipment.status.take_if(|status| *status == CarrierStatus::Exception);
    let report = report.completed_from(record);
    let summary = |it: &OrderRecord| (it.status, it.total, it.payment.status, it.shipment.status);
    let has_changed = summary(&report) != summary(record);
    *record = report;
    has_changed.then_some(Action::StatusChanged)
}
