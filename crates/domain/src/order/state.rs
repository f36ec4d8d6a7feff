//! All that is stored of one order.

use super::{ExportProgress, ExportState, Order};
use crate::{OrderRecord, OrderStatus, PaymentStatus, ReservationStage};

/// One order, as shoppers and staff both see it. Only a [`Transition`](super::Transition) is ever
/// saved, so changing a copy of this changes nothing.
#[derive(Debug, Clone, PartialEq)]
pub struct OrderState {
    /// Its status, goods, payment and shipment.
    pub record: OrderRecord,
    /// How it was placed here. `None` for an order of the store's own, which was imported.
    pub placement: Option<Placement>,
    /// Its store is asked about it live, so this copy is left out of lists and sums.
    pub is_mirror: bool,
}

/// What is known of an order that was placed through Shopwright.
#[derive(Debug, Clone, PartialEq)]
pub struct Placement {
    /// What the shopper agreed to.
    pub order: Order,
    /// Whether the store has it.
    pub export: ExportState,
    /// What has happened on its way there.
    pub progress: ExportProgress,
}

/// Who says what becomes of a store's orders.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fulfilment {
    /// Its platform, which can be asked.
    ByPlatform,
    /// Its staff.
    ByStaff,
}

impl OrderState {
    pub(super) fn is_being_exported(&self) -> bool {
        self.placement.as_ref().is_some_and(|it| it.export.is_under_way())
    }

    /// What the stock rule needs to know of it. `None` if it holds no stock.
    pub(super) fn reservation_stage(&self) -> Option<ReservationStage> {
        let placement = self.placement.as_ref()?;
        let status = self.record.status;
        if status == OrderStatus::Cancelled {
            return None;
        }
        let is_with_store = placement.export == ExportState::Exported
            || placement.progress.is_marked
            || status != OrderStatus::Pending;
        Some(ReservationStage {
            // A platform says itself when it has counted an order, so a fall proves nothing there.
            is_with_store: is_with_store && !self.is_mirror,
            is_shipped: status.has_shipped(),
            is_counted: self.record.is_counted_in_stock,
            is_paid: self.record.payment.status == Some(PaymentStatus::Paid),
        })
    }
}
