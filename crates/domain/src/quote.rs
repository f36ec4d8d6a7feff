//! The full cost of a purchase, fixed before it is ordered.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    Adjustment, Attributes, Currency, Money, MoneyError, ProductId, Recipient, ShopperId, StoreId,
    StoreQuote, VariantId,
};

/// Terms that one shopper may confirm until they expire.
#[derive(Debug, Clone, PartialEq)]
pub struct Quote {
    /// What a confirmation names.
    pub id: String,
    /// The only shopper who may confirm it.
    pub shopper: ShopperId,
    /// The id of the checkout that it was made for.
    pub checkout: String,
    /// What is agreed.
    pub terms: QuoteTerms,
    /// When it lapses.
    pub expires_at: Timestamp,
}

/// Everything that a confirmation agrees to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct QuoteTerms {
    /// Who gets the goods.
    pub recipient: Recipient,
    /// The goods are for someone else.
    pub gift: bool,
    /// A note for the stores.
    pub note: Option<String>,
    /// One part for each order to be placed.
    pub stores: Vec<StoreQuote>,
}

/// A variant at a fixed price and quantity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct QuoteLine {
    /// The product.
    pub product: ProductId,
    /// The variant.
    pub variant: VariantId,
    /// What its units are reserved under.
    pub stock_id: VariantId,
    /// The store's own id for the product.
    pub product_source_id: String,
    /// The store's own id for the variant.
    pub variant_source_id: String,
    /// The variant's stock-keeping unit.
    pub sku: Option<String>,
    /// The product's title.
    pub title: String,
    /// The variant's options.
    pub options: Attributes,
    /// How many units.
    pub quantity: u32,
    /// The price of one.
    pub price: Money,
    /// It was sought for someone else, so its size says nothing of the shopper.
    pub for_someone_else: bool,
    /// Its shares of the order's discounts and tax, for all its units together.
    #[serde(default)]
    pub adjustments: Vec<Adjustment>,
}

/// One way in which today's terms differ from what the shopper saw.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub enum QuoteChange {
    /// A unit price moved.
    Price { item: String, before: Money, after: Money },
    /// A line was added (from 0), removed (to 0), resized, or cut to the stock that is left.
    Quantity { item: String, before: u32, after: u32 },
    /// What is paid to a store moved.
    Total { store: StoreId, before: Money, after: Money },
    /// The recipient, a method, the note or a product's wording differs.
    Details,
    /// The quote's time ran out.
    Expired,
}

impl QuoteLine {
    /// What `lines` cost together.
    pub fn sum(lines: &[Self], currency: Currency) -> Result<Money, MoneyError> {
        let zero = Money::zero(currency);
        lines.iter().try_fold(zero, |sum, line| sum.plus(line.price.times(line.quantity)?))
    }

    /// The title with the options, such as `Tee (Red, M)`.
    pub fn label(&self) -> String {
        crate::label(&self.title, &self.options)
    }
}

impl QuoteTerms {
    /// The lines of every store.
    pub fn lines(&self) -> impl Iterator<Item = &QuoteLine> {
        self.stores.iter().flat_map(|part| &part.lines)
    }

    fn line(&self, variant: VariantId) -> Option<&QuoteLine> {
        self.lines().find(|line| line.variant == variant)
    }

    /// How `newer` differs from these terms. Empty only if they are equal.
    pub fn changes_to(&self, newer: &Self) -> Vec<QuoteChange> {
        let added = newer.lines().filter(|line| self.line(line.variant).is_none());
        let mut changes = Vec::new();
        for line in self.lines().chain(added) {
            let old = self.line(line.variant);
            let new = newer.line(line.variant);
            let before = old.map_or(0, |line| line.quantity);
            let after = new.map_or(0, |line| line.quantity);
            if before != after {
                changes.push(QuoteChange::Quantity { item: line.label(), before, after });
            }
            if let Some(new) = new.filter(|new| new.price != line.price) {
                let before = line.price;
                let after = new.price;
                changes.push(QuoteChange::Price { item: line.label(), before, after });
            }
        }
        let mut other_details =
            (&self.recipient, self.gift, &self.note) != (&newer.recipient, newer.gift, &newer.note);
        for old in &self.stores {
            let same_order = |new: &&StoreQuote| {
                new.store == old.store && new.total.currency() == old.total.currency()
            };
            let Some(new) = newer.stores.iter().find(same_order) else { continue };
            other_details |= new.delivery != old.delivery || new.payment != old.payment;
            if new.total != old.total {
                let store = old.store.clone();
                changes.push(QuoteChange::Total { store, before: old.total, after: new.total });
            }
        }
        if other_details || (changes.is_empty() && self != newer) {
            changes.push(QuoteChange::Details);
        }
        changes
    }
}
