//! From candidates to the hits of a reply, each shown by a variant within the limits.

use shopwright_domain::{Attributes, Money, ProductId};

use super::{
    limits::{self, Fit, Limits},
    matching::Candidate,
};
use crate::{Hit, Index, NearMiss, index::Listing};

const NEAR_MISSES: usize = 3;
/// How many products may come close, and the number of hits that they fill a reply up to.
const MOST_CLOSEST: usize = 5;
pub(super) const ENOUGH_HITS: usize = 10;

/// A product that answers the query within its limits.
pub(super) struct Found {
    pub(super) candidate: Candidate,
    pub(super) fit: Fit,
    /// Copied from its listing, since ordering reads them often.
    pub(super) rating: f32,
    pub(super) currency: u16,
}

impl Index {
    /// The best of those that come `close`, to stand beside `total` hits.
    pub(super) fn closest(
        &self,
        close: &[Candidate],
        total: usize,
        limits: &Limits<'_>,
    ) -> Vec<Hit> {
        let mut found = self.within(limits, close);
        found.sort_by(|a, b| {
            b.candidate
                .score
                .total_cmp(&a.candidate.score)
                .then(a.candidate.row.cmp(&b.candidate.row))
        });
        found.truncate(ENOUGH_HITS.saturating_sub(total).min(MOST_CLOSEST));
        found.iter().map(|found| self.hit(found, limits)).collect()
    }

    pub(super) fn within(&self, limits: &Limits<'_>, candidates: &[Candidate]) -> Vec<Found> {
        let mut found = Vec::with_capacity(candidates.len());
        found.extend(candidates.iter().filter_map(|it| Some(self.found(*it, limits.fit(it.row)?))));
        found
    }

    fn found(&self, candidate: Candidate, fit: Fit) -> Found {
        let Listing { rating, currency, .. } = *self.listing(&candidate);
        Found { candidate, fit, rating, currency }
    }

    pub(super) fn listing(&self, candidate: &Candidate) -> &Listing {
        &self.listings.rows[candidate.row as usize]
    }

    /// Those that break the fewest limits, and the price by the least.
    pub(super) fn near_misses(
        &self,
        candidates: Vec<Candidate>,
        limits: &Limits<'_>,
    ) -> Vec<NearMiss> {
        let closest = |candidate: Candidate| Some((limits.closest_miss(candidate.row)?, candidate));
        let mut misses: Vec<_> = candidates.into_iter().filter_map(closest).collect();
        misses.sort_by(|(a, of_a), (b, of_b)| {
            (of_a.matched, a.distance())
                .cmp(&(of_b.matched, b.distance()))
                .then(of_b.score.total_cmp(&of_a.score))
        });
        let near_miss = |(miss, candidate): (limits::Miss, Candidate)| {
            let product = self.hit(&self.found(candidate, miss.fit), limits);
            NearMiss { product: Hit { options: Attributes::new(), ..product }, breaks: miss.breaks }
        };
        misses.into_iter().take(NEAR_MISSES).map(near_miss).collect()
    }

    pub(super) fn hit(&self, found: &Found, limits: &Limits<'_>) -> Hit {
        let tables = &self.listings;
        let listing = self.listing(&found.candidate);
        let currency = tables.currencies[listing.currency as usize];
        let details = &tables.details[found.candidate.row as usize];
        let offer = &tables.offers_of(details)[found.fit.offer as usize];
        let texts = tables.texts_of(found.candidate.row);
        let money = |minor| Money::from_minor(minor, currency).ok().and_then(Money::non_zero);
        Hit {
            id: ProductId(details.id),
            store: tables.stores[listing.store as usize].clone(),
            source_id: texts.source_id.into(),
            title: texts.title.into(),
            brand: listing.brand().map(|brand| tables.brands[brand as usize].clone()),
            category: listing
                .category()
                .and_then(|path| tables.categories[path as usize].last().cloned()),
            image: texts.image.map(String::from),
            rating: (listing.rating > 0.0).then_some(listing.rating),
            price: money(offer.price),
            former_price: money(offer.former_price),
            currency,
            in_stock: found.fit.in_stock,
            options: limits.settled_options(found.candidate.row),
            matched: found.candidate.matched,
        }
    }
}
