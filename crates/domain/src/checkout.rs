//! One purchase, from the choice of its goods to its orders.

use std::collections::BTreeSet;

use strum::{EnumString, IntoStaticStr};

use crate::{CartLine, CheckoutDetails, VariantId};

/// A purchase that a shopper is making. They may have several at once.
#[derive(Debug, Clone, PartialEq)]
pub struct Checkout {
    /// Its id among the shopper's.
    pub id: String,
    /// Where its lines come from.
    pub source: CheckoutSource,
    /// The goods.
    pub lines: Vec<CartLine>,
    /// The details given so far.
    pub details: CheckoutDetails,
    /// Whether it can still be changed.
    pub state: CheckoutState,
    /// How often it has been saved. A save fails if another has come between.
    pub revision: i64,
}

/// Where a checkout's lines come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum CheckoutSource {
    /// They follow the shopper's cart, and leave it when they are ordered.
    Cart,
    /// They were named for this purchase alone.
    Direct,
}

/// Whether a checkout can still be changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum CheckoutState {
    /// It takes details, and gives quotes.
    Open,
    /// Its orders are placed.
    Completed,
}

impl Checkout {
    /// An open checkout with no details, which has not been saved.
    pub fn new(id: String, source: CheckoutSource, lines: Vec<CartLine>) -> Self {
        let details = CheckoutDetails::default();
        Self { id, source, lines, details, state: CheckoutState::Open, revision: 0 }
    }

    /// Whether it has been saved at all.
    pub fn is_saved(&self) -> bool {
        self.revision > 0
    }

    /// Whether both are for the same quantities of the same variants.
    pub fn has_same_goods(&self, other: &Self) -> bool {
        self.goods() == other.goods()
    }

    /// Closes it. Its orders have the goods and the personal data from now on.
    pub fn complete(&mut self) {
        self.state = CheckoutState::Completed;
        self.lines.clear();
        self.details = CheckoutDetails::default();
    }

    fn goods(&self) -> BTreeSet<(VariantId, u32)> {
        self.lines.iter().map(|line| (line.variant, line.quantity)).collect()
    }
}
