//! Where a checkout stands.

use shopwright_domain::{Detail, OrderNumber, Quote, QuoteTerms};
use shopwright_preferences::Key;
use shopwright_storage::PlacedOrder;

use crate::facts::Notice;

/// Where a checkout stands.
#[derive(Debug, Clone)]
pub enum CheckoutOutcome {
    /// These details are lacking.
    NeedsDetails(Vec<Detail>),
    /// Nothing is ordered until this is confirmed.
    Preview(Preview),
    /// The confirmed quote no longer holds, and nothing was ordered.
    Changed {
        /// The differences.
        changes: Vec<Notice>,
        /// What can be confirmed instead, if anything can.
        preview: Option<Preview>,
    },
    /// The quote holds. Put these terms to the shopper, and call again with their answer.
    Ask(Box<QuoteTerms>),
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
    /// Some of the prices and counts are from a catalog that could not be refreshed.
    pub stale: bool,
    /// All that, where the quote differs from the cart, and what its totals leave out.
    pub notices: Vec<Notice>,
}

impl CheckoutOutcome {
    /// What has happened.
    pub fn summary(&self) -> Vec<Notice> {
        match self {
            Self::NeedsDetails(missing) => {
                vec![Notice::DetailsMissing { missing: missing.iter().map(Into::into).collect() }]
            }
            Self::Preview(_) | Self::Ask(_) => vec![Notice::Preview],
            Self::Changed { preview: Some(_), .. } => vec![Notice::Changed],
            Self::Changed { preview: None, .. } => vec![Notice::ChangedToNothing],
            Self::Declined => vec![Notice::Declined],
            Self::Placed { orders: placed, is_repeat } => {
                let orders = placed.iter().map(|placed| placed.order.number).collect();
                let first = if *is_repeat {
                    Notice::PlacedBefore { orders }
                } else {
                    Notice::Placed { orders }
                };
                [first].into_iter().chain(placed.iter().map(Notice::export_of)).collect()
            }
        }
    }
}
