//! All that is stored of one order.

use rust_decimal::prelude::ToPrimitive;

use super::{ExportProgress, ExportState, Order};
use crate::{OrderRecord, OrderStatus, PaymentStatus, QuoteLine, ReservationStage, SoldItem};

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
    /// The lines that were agreed, each with its units as the staff have last stated them. A line
    /// that they no longer list has none, unless an item that cannot be told apart may be it.
    pub fn goods(&self) -> Vec<(&QuoteLine, u32)> {
        let Some(placement) = &self.placement else { return Vec::new() };
        let lines = &placement.order.purchase.lines;
        let mut stated = vec![None; lines.len()];
        let mut has_unknown_item = false;
        for item in &self.record.items {
            let mut matching = (0..lines.len()).filter(|row| item.is_of(&lines[*row]));
            match (matching.next(), matching.next()) {
                (Some(row), None) => {
                    let units = item.quantity.ceil().to_u32().unwrap_or(u32::MAX);
                    stated[row] = Some(units.saturating_add(stated[row].unwrap_or(0)));
                }
                _ => has_unknown_item = true,
            }
        }
        let is_complete = !has_unknown_item && !self.record.items.is_empty();
        let unlisted = |line: &QuoteLine| if is_complete { 0 } else { line.quantity };
        lines
            .iter()
            .zip(stated)
            .map(|(line, units)| (line, units.unwrap_or(unlisted(line))))
            .collect()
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

impl SoldItem {
    fn is_of(&self, line: &QuoteLine) -> bool {
        match &self.sku {
            Some(sku) => line.sku.as_ref() == Some(sku) || line.variant_source_id == *sku,
            None => self.name == line.label(),
        }
    }
}
