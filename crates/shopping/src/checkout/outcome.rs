//! Where a checkout stands, and how that is put to the shopper.

use shopwright_domain::{OrderNumber, Quote, QuoteChange, QuoteTerms};
use shopwright_preferences::{Key, Value};
use shopwright_storage::PlacedOrder;

use crate::{Message, message::list};

/// Where a checkout stands.
#[derive(Debug, Clone)]
pub enum Checkout {
    /// These details are lacking.
    NeedsDetails(Vec<&'static str>),
    /// Nothing is ordered until this is confirmed.
    Preview(Preview),
    /// The confirmed quote no longer holds, and nothing was ordered.
    Changed {
        /// The differences.
        changes: Vec<Message>,
        /// What can be confirmed instead, if anything can.
        preview: Option<Preview>,
    },
    /// The quote holds. Put this question to the shopper, and call again with their answer.
    Ask(Message),
    /// The shopper said no, and the quote is void.
    Declined,
    /// The orders are stored.
    Placed {
        /// One for each store.
        orders: Vec<PlacedOrder>,
        /// An earlier call placed them.
        is_repeat: bool,
    },
}

/// A quote, and what to point out beside it.
#[derive(Debug, Clone)]
pub struct Preview {
    /// The quote.
    pub quote: Quote,
    /// What the profile filled in.
    pub from_profile: Vec<Key>,
    /// Recent orders of the very same goods.
    pub duplicate_of: Vec<OrderNumber>,
    /// All that in words, where the quote differs from the cart, and what its totals leave out.
    pub notices: Vec<Message>,
}

impl Checkout {
    /// What has happened, and what to do next.
    pub fn message(&self) -> Message {
        match self {
            Self::NeedsDetails(missing) => message!("details_missing", missing = list(missing)),
            Self::Preview(_) => message!("preview"),
            Self::Changed { preview: Some(_), .. } => message!("changed"),
            Self::Changed { preview: None, .. } => message!("changed_to_nothing"),
            Self::Ask(question) => question.clone(),
            Self::Declined => message!("declined"),
            Self::Placed { orders, is_repeat } => {
                let exports = orders.iter().map(Message::export_note).collect();
                let orders = list(orders.iter().map(|placed| placed.order.number));
                if *is_repeat {
                    message!("placed_before", orders = orders; exports = exports)
                } else {
                    message!("placed", orders = orders; exports = exports)
                }
            }
        }
    }
}

pub(super) fn question(terms: &QuoteTerms) -> Message {
    let orders = terms.stores.iter().map(|part| {
        let lines = list(part.lines.iter().map(|line| format!("{} × {}", line.quantity, line.label())));
        let delivery = vec![Message::method_name(&part.delivery.id, &part.delivery.name)];
        let payment = vec![Message::method_name(&part.payment.id, &part.payment.name)];
        message!("question_order", store = part.store, lines = lines, total = part.total; delivery = delivery; payment = payment)
    });
    let place = terms.recipient.destination.clone().map(|place| Value::Address(place).to_string());
    let recipient = list([terms.recipient.name.to_string()].into_iter().chain(place));
    message!("question", recipient = recipient; orders = orders.collect())
}

pub(super) fn describe(shop: &crate::Shop, change: QuoteChange) -> Message {
    match change {
        QuoteChange::Price { item, before, after } => {
            message!("change_price", item = item, before = before, after = after)
        }
        QuoteChange::Quantity { item, before, after } => {
            message!("change_quantity", item = item, before = before, after = after)
        }
        QuoteChange::Total { store, before, after } => {
            message!("change_total", store = shop.name_of(&store), before = before, after = after)
        }
        QuoteChange::Details => message!("change_details"),
        QuoteChange::Expired => message!("change_expired"),
    }
}
