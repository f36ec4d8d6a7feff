//! The full cost of a purchase, fixed before it is ordered.

use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{
    Attributes, Currency, DeliveryMethod, Money, MoneyError, PaymentMethod, ProductId, Recipient,
    ShopperId, Store, StoreId, VariantId,
};

/// Terms that one shopper may confirm until they expire.
#[derive(Debug, Clone, PartialEq)]
pub struct Quote {
    /// What a confirmation names.
    pub id: String,
    /// The only shopper who may confirm it.
    pub shopper: ShopperId,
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

/// One store's part of a quote, in one currency.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreQuote {
    /// The store.
    pub store: StoreId,
    /// The goods.
    pub lines: Vec<QuoteLine>,
    /// How they travel.
    pub delivery: DeliveryMethod,
    /// How they are paid.
    pub payment: PaymentMethod,
    /// The sum of the lines.
    pub subtotal: Money,
    /// The cost of delivery; `None` if the total leaves it out.
    pub delivery_cost: Option<Money>,
    /// What the store takes off the goods and their delivery.
    pub discount: Option<Money>,
    /// The tax; `None` if the store states none.
    pub tax: Option<TaxCharge>,
    /// What the shopper pays.
    pub total: Money,
}

/// The tax on one order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaxCharge {
    /// How much it is.
    pub amount: Money,
    /// The prices hold it already.
    pub included: bool,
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
}

impl StoreQuote {
    /// Adds up `lines`, delivery and tax. Tax is rounded once, on the whole order.
    pub fn price(
        store: &Store,
        currency: Currency,
        lines: Vec<QuoteLine>,
        delivery: DeliveryMethod,
        payment: PaymentMethod,
    ) -> Result<Self, MoneyError> {
        let subtotal = QuoteLine::sum(&lines, currency)?;
        let delivery_cost = delivery.cost(subtotal);
        let mut total = subtotal.plus(delivery_cost.unwrap_or(Money::zero(currency)))?;
        let mut tax = None;
        if let Some(rule) = store.tax {
            let amount = if rule.included {
                total.share(rule.percent, Decimal::ONE_HUNDRED.saturating_add(rule.percent))?
            } else {
                let amount = total.share(rule.percent, Decimal::ONE_HUNDRED)?;
                total = total.plus(amount)?;
                amount
            };
            tax = Some(TaxCharge { amount, included: rule.included });
        }
        let store = store.id.clone();
        Ok(Self {
            store,
            lines,
            delivery,
            payment,
            subtotal,
            delivery_cost,
            discount: None,
            tax,
            total,
        })
    }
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
            let (old, new) = (self.line(line.variant), newer.line(line.variant));
            let [before, after] = [old, new].map(|line| line.map_or(0, |line| line.quantity));
            if before != after {
                changes.push(QuoteChange::Quantity { item: line.label(), before, after });
            }
            if let Some(new) = new.filter(|new| new.price != line.price) {
                let (before, after) = (line.price, new.price);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tax;

    fn usd(major: &str) -> Money {
        Money::from_major(major.parse().unwrap(), Currency::USD).unwrap()
    }

    fn quote(quantity: u32, percent: &str, included: bool) -> StoreQuote {
        let mut store = Store::new("shop".parse().unwrap(), Currency::USD);
        store.tax = Some(Tax { percent: percent.parse().unwrap(), included });
        let mut delivery = DeliveryMethod::new("post", "Post", Some(usd("5")));
        delivery.free_from = Some(usd("59.97"));
        let line = QuoteLine {
            product: ProductId(1),
            variant: VariantId(1),
            stock_id: VariantId(1),
            product_source_id: "1".into(),
            variant_source_id: "1".into(),
            sku: None,
            title: "Mug".into(),
            options: Attributes::new(),
            quantity,
            price: usd("19.99"),
            for_someone_else: false,
        };
        let payment = store.payment[0].clone();
        StoreQuote::price(&store, Currency::USD, vec![line], delivery, payment).unwrap()
    }

    #[test]
    fn added_tax_covers_goods_and_delivery() {
        let quote = quote(2, "8.875", false);
        assert_eq!((quote.tax.unwrap().amount, quote.total), (usd("3.99"), usd("48.97")));
    }

    #[test]
    fn included_tax_leaves_the_total_alone() {
        let quote = quote(2, "21", true);
        assert_eq!((quote.tax.unwrap().amount, quote.total), (usd("7.81"), usd("44.98")));
    }

    #[test]
    fn delivery_is_free_from_the_threshold_itself() {
        assert_eq!(quote(3, "0", false).delivery_cost, Some(usd("0")));
    }
}
