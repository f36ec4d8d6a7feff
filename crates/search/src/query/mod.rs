//! One search, step by step: understand the words, find the products that have them, decide which
//! of those answer the query, hold them to its limits, and put them in order.

mod admission;
mod facets;
mod limits;
mod matching;
mod narrowing;
mod ranking;
mod scope;
mod similarity;
mod spelling;
mod taste;
mod understanding;
mod word_set;

use std::collections::HashMap;

use shopwright_domain::{Attributes, Money, ProductId, VariantId};

pub(crate) use self::understanding::Query;
use self::{
    admission::{Evidence, Judge, is_full},
    limits::{Fit, Limits},
    matching::Candidate,
    scope::Scope,
};
use crate::{Hit, Index, IndexError, Meaning, NearMiss, Request, Results, Sort, index::Listing};

const NEAR_MISSES: usize = 3;

/// A product that answers the query within its limits.
struct Found {
    candidate: Candidate,
    fit: Fit,
    /// Copied from its listing, since ordering reads them often.
    rating: f32,
    currency: u16,
}

impl Index {
    /// Searches by keywords alone, and takes each product's stock as the store counts it.
    pub fn search(&self, request: &Request) -> Result<Results, IndexError> {
        self.search_with(request, None, &HashMap::new())
    }

    /// Searches by keywords and, given vectors, by meaning. `reserved` units do not count as stock.
    pub fn search_with(
        &self,
        request: &Request,
        meaning: Option<Meaning<'_>>,
        reserved: &HashMap<VariantId, u32>,
    ) -> Result<Results, IndexError> {
        let mut query = Query::understand(self, request)?;
        let scope = Scope::new(self, request);
        let mut matches = matching::find(self, &query, &scope)?;
        query.settle_sizes(self, &mut matches);
        let limits = Limits::new(self, request, &query, reserved)?;
        let sort = request.sort.or(query.parsed.sort).unwrap_or_default();
        let mut intent = query.intent(self, &matches, &limits, sort);

        let judge = Judge::new(self, &scope, &query, matches.required);
        let evidence = admission::admit(&judge, &query, &mut matches);
        let wants_encoder =
            similarity::settle(&judge, &query, evidence, meaning, &mut matches.candidates);
        let is_by_words = evidence <= Evidence::Namesakes;
        if !is_by_words && sort != Sort::Relevance && meaning.is_some_and(|it| it.query.is_some()) {
            similarity::keep_most_similar(&mut matches.candidates);
        }
        if !query.is_browsing() && (sort != Sort::Relevance || limits.price.is_set()) {
            narrowing::keep_what_is_sought(self, &query, &mut matches);
        }
        intent.category.take_if(|_| !matches.candidates.iter().any(|candidate| candidate.is_kind));
        let within_limits =
            |candidate: &Candidate| Some(self.found(*candidate, limits.fit(candidate.row)?));
        let mut found = Vec::with_capacity(matches.candidates.len());
        found.extend(matches.candidates.iter().filter_map(within_limits));
        // What only fills up a page must not stand in for full matches that break a limit.
        if is_by_words
            && matches.candidates.iter().any(is_full)
            && !found.iter().any(|f| is_full(&f.candidate))
        {
            found.clear();
            matches.candidates.retain(is_full);
        }
        let near_misses = if found.is_empty() {
            self.near_misses(matches.candidates, &limits)
        } else {
            Vec::new()
        };

        let wanted = request.offset.saturating_add(request.limit);
        if !query.is_browsing() {
            ranking::weigh(self, &query, &mut found);
        }
        let taste_met = taste::apply(self, &request.taste, &mut found);
        ranking::order(self, &query, meaning, sort, &mut found, wanted);
        let page = found.iter().skip(request.offset).take(request.limit);

        Ok(Results {
            intent,
            hits: page.map(|found| self.hit(found, &limits)).collect(),
            total: found.len(),
            near_misses,
            facets: facets::count(
                &self.listings,
                found.iter().map(|found| self.listing(&found.candidate)),
            ),
            has_usual_size: request.usual_size.is_some()
                && found.iter().any(|found| limits.has_usual_size(found.candidate.row, found.fit)),
            taste_met,
            text_to_embed: wants_encoder.then(|| query.text_to_embed()),
        })
    }

    fn found(&self, candidate: Candidate, fit: Fit) -> Found {
        let Listing { rating, currency, .. } = *self.listing(&candidate);
        Found { candidate, fit, rating, currency }
    }

    fn listing(&self, candidate: &Candidate) -> &Listing {
        &self.listings.rows[candidate.row as usize]
    }

    /// Those that break the fewest limits, and the price by the least.
    fn near_misses(&self, candidates: Vec<Candidate>, limits: &Limits<'_>) -> Vec<NearMiss> {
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

    fn hit(&self, found: &Found, limits: &Limits<'_>) -> Hit {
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
