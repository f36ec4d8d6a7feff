//! Makes a quote, with what the shopper should know before they confirm it.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use jiff::SignedDuration;
use shopwright_domain::{
    Checkout, OrderNumber, OrderStatus, Quote, QuoteTerms, StoreQuote, ports::after,
};
use shopwright_preferences::Key;
use shopwright_storage::StorageError;

use super::{
    goods::ensure_lines,
    outcome::{CheckoutOutcome, Preview},
    pricing::{Pricing, Review},
};
use crate::{
    facts::{Notice, Refusal},
    identity::Shopper,
    shop::Shop,
    tokens::random_text,
    turns::Setback,
};

const DUPLICATE_WINDOW: SignedDuration = SignedDuration::from_mins(10);
const RECENT_ORDERS_COMPARED: u32 = 20;

impl Shop {
    pub(super) async fn try_to_quote(
        &self,
        shopper: &Shopper,
        checkout: Checkout,
    ) -> Result<CheckoutOutcome, Setback> {
        ensure_lines(&checkout)?;
        match self.review(shopper, &checkout).await? {
            (review, Pricing::NothingToOrder) => {
                Err(Refusal::NothingToOrder { reasons: review.proposal.warnings }.into())
            }
            (_, Pricing::NeedsDetails(missing)) => {
                self.save(shopper, &checkout, None).await?;
                Ok(CheckoutOutcome::NeedsDetails(missing))
            }
            (review, Pricing::Terms(terms)) => Ok(CheckoutOutcome::Preview(
                self.issue_quote(shopper, &checkout, review, *terms).await?,
            )),
        }
    }

    /// Saves `checkout` with a new quote of `terms`.
    pub(super) async fn issue_quote(
        &self,
        shopper: &Shopper,
        checkout: &Checkout,
        review: Review,
        terms: QuoteTerms,
    ) -> Result<Preview, Setback> {
        let mut from_profile = review.from_profile;
        from_profile
            .retain(|key| *key != Key::DeliveryAddress || terms.recipient.destination.is_some());
        let duplicate_of = self.duplicates(shopper, &terms).await?;

        // A store that can be asked has just been, and the database is read in place of search.
        let stores = IndexSet::<_>::from_iter(terms.stores.iter().map(|part| &part.store));
        let synced = stores
            .into_iter()
            .filter(|id| self.stores.get(*id).is_some_and(|it| it.live.is_none()));
        let mut staleness = self.staleness(synced);
        staleness.retain(|notice| matches!(notice, Notice::StoreStale { .. }));
        let stale = !staleness.is_empty();

        let mut notices = review.proposal.warnings;
        notices.extend(staleness);
        for part in terms.stores.iter().filter(|part| part.delivery_cost.is_none()) {
            notices.push(Notice::DeliveryNotIncluded { store: self.name_of(&part.store) });
        }
        notices.extend(duplicate_of.iter().map(|order| Notice::DuplicateOrder { order: *order }));
        if !from_profile.is_empty() {
            notices.push(Notice::FromProfile {
                keys: from_profile.iter().map(|key| key.as_str().into()).collect(),
            });
        }

        let quote = Quote {
            id: format!("q{}", random_text()),
            shopper: shopper.id.clone(),
            checkout: checkout.id.clone(),
            terms,
            expires_at: after(self.storage.now(), self.settings.quote_lifetime),
        };
        self.save(shopper, checkout, Some(&quote)).await?;
        Ok(Preview { quote, from_profile, duplicate_of, stale, notices })
    }

    async fn duplicates(
        &self,
        shopper: &Shopper,
        terms: &QuoteTerms,
    ) -> Result<Vec<OrderNumber>, StorageError> {
        let (recent, _) = self
            .storage
            .connect()
            .await?
            .orders(&shopper.id, None, RECENT_ORDERS_COMPARED, 0)
            .await?;
        let now = self.storage.now();
        let goods = |part: &StoreQuote| {
            BTreeSet::from_iter(part.lines.iter().map(|line| (line.variant, line.quantity)))
        };
        let duplicates = recent.into_iter().filter(|placed| {
            placed.record.status != OrderStatus::Cancelled
                && now.duration_since(placed.order.placed_at) <= DUPLICATE_WINDOW
                && terms.stores.iter().any(|part| goods(part) == goods(&placed.order.purchase))
        });
        Ok(duplicates.map(|placed| placed.order.number).collect())
    }
}
