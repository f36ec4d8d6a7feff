//! The questions that staff ask about orders, and what answers them.

use jiff::Timestamp;

use crate::{OrderRecord, OrderStatus, text};

/// Which orders are sought. All that is set must hold.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct OrderQuery {
    /// Their status.
    pub status: Option<OrderStatus>,
    /// Parts of the customer's name, in any order, [folded](text::folded).
    pub name_words: Vec<String>,
    /// The customer's whole e-mail address, in lower case.
    pub email: Option<String>,
    /// A tracking number, as it was typed.
    pub tracking: Option<String>,
    /// Placed at this time or later.
    pub from: Option<Timestamp>,
    /// Placed before this time.
    pub before: Option<Timestamp>,
}

impl OrderQuery {
    /// Whether `order` is one of them. Platforms ignore filters that they do not know, so every
    /// order that one returns is held to this.
    pub fn matches(&self, order: &OrderRecord) -> bool {
        let customer = &order.customer;
        let tracking = order.shipment.tracking.as_deref();
        let name =
            || customer.name.as_ref().map(|name| text::folded(name.reveal())).unwrap_or_default();
        let has_parcel = |wanted: &String| {
            tracking
                .is_some_and(|all| all.split(',').any(|own| text::code(own) == text::code(wanted)))
        };
        self.status.is_none_or(|status| status == order.status)
            && self.from.is_none_or(|from| from <= order.created)
            && self.before.is_none_or(|before| order.created < before)
            && (self.email.is_none()
                || self.email == customer.email.as_ref().map(|it| it.lowercased()))
            && self.tracking.as_ref().is_none_or(has_parcel)
            && self.name_words.iter().all(|word| name().contains(word))
    }
}
