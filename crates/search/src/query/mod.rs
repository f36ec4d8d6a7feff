//! One search, stage by stage: understand the words, find the products that have them, admit those
//! that answer the query, settle doubt by meaning, hold them to the limits, and put them in order.

mod admission;
mod audience;
mod facets;
mod hits;
mod likeness;
mod limits;
mod matching;
mod narrowing;
mod ranking;
mod scope;
mod scripts;
mod similarity;
mod spelling;
mod synonyms;
mod taste;
mod understanding;
mod word_set;

use std::collections::HashMap;

use shopwright_domain::VariantId;

pub use self::synonyms::Synonyms;
pub(crate) use self::understanding::Query;
use self::{admission::Judge, audience::Audiences, limits::Limits, scope::Scope};
use crate::{Index, IndexError, Meaning, Request, Results, Sort};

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
        let example = likeness::example(self, request, &scope, &mut query, &mut matches)?;
        query.settle_sizes(self, &mut matches);
        let limits = Limits::new(self, request, &query, reserved)?;
        let sort = request.sort.or(query.parsed.sort).unwrap_or_default();
        let mut intent = query.intent(self, &matches, &limits, sort);

        let judge = Judge::new(self, &scope, &query, matches.required);
        let evidence = admission::admit(&judge, &query, &mut matches);
        let mut doubt =
            similarity::settle(&judge, &query, evidence, meaning, &mut matches.candidates)?;
        // Unlike an argument, an order or a price in the query's own words is part of what it seeks.
        let is_narrowed = query.parsed.sort.is_some() || query.parsed.price.is_set();
        if !query.is_browsing() && (is_narrowed || sort != Sort::Relevance) {
            narrowing::set_aside(self, &query, &mut matches);
            matches.candidates.retain(|it| !(is_narrowed && it.is_aside));
        }
        if let Some(row) = example {
            likeness::keep_alike(self, row, meaning, &mut matches.candidates)?;
            doubt.close.clear();
        }
        intent.category.take_if(|_| !matches.candidates.iter().any(|it| it.is_kind));

        let mut found = self.within(&limits, &matches.candidates);
        let total = found.len();
        if !query.is_browsing() {
            ranking::weigh(self, &query, &mut found);
        }
        let audiences = Audiences::of(self, &query)?;
        audiences.favour(found.iter_mut().map(|it| &mut it.candidate).chain(&mut doubt.close));
        let taste_met = taste::apply(self, &request.taste, &mut found);
        ranking::order(
            self,
            &query,
            meaning,
            sort,
            &mut found,
            request.offset.saturating_add(request.limit),
        );

        let page = found.iter().skip(request.offset).take(request.limit);
        let is_only_page = request.offset == 0 && total <= request.limit;
        Ok(Results {
            intent,
            hits: page.map(|found| self.hit(found, &limits)).collect(),
            total,
            closest: if is_only_page {
                self.closest(&doubt.close, total, &limits)
            } else {
                Vec::new()
            },
            near_misses: if total == 0 {
                self.near_misses(matches.candidates, &limits)
            } else {
                Vec::new()
            },
            facets: facets::count(
                &self.listings,
                &query.parsed,
                found.iter().map(|found| self.listing(&found.candidate)),
            ),
            has_usual_size: request.usual_size.is_some()
                && found.iter().any(|found| limits.has_usual_size(found.candidate.row, found.fit)),
            taste_met,
            text_to_embed: doubt.wants_encoder.then(|| query.text_to_embed()),
        })
    }
}
