//! Which candidates answer the query. Sharing a word with it, or being its nearest vector, is not
//! enough: if nothing fits, the answer is empty.

use super::{
    matching::{Candidate, Matches},
    scope::Scope,
    understanding::Query,
};
use crate::{Index, Match, Meaning, index::Nature, intent::Part, vectors::Probe};

/// In a large catalog, a product or two can have all the words by chance. So with fewer full
/// matches than one in this many products, close ones are admitted too.
const PRODUCTS_PER_EXPECTED_HIT: usize = 150;
const MOST_EXPECTED_HITS: usize = 10;
/// The most products that are found by meaning alone.
const MAX_BY_MEANING: usize = 50;
/// They are at most this much less similar than the best.
const MEANING_SPREAD: f32 = 0.12;
/// A sentence is less like any one product than a name is, so each further word lowers the bar.
const ALLOWANCE_PER_WORD: f32 = 0.025;
/// Having all the words counts as this much similarity, and some of them as their share of it.
const WORDS_AS_SIMILARITY: f32 = 0.3;
/// Once keywords have proved weak, their score does little more than break ties.
const WEAK_KEYWORD_WEIGHT: f32 = 0.05;
/// A query that names a kind of product wants this much more similarity from products
/// whose kind is not known.
const OTHER_KIND_MARGIN: f32 = 0.15;

/// Keeps the candidates that answer the query, and adds those that its vector finds. Returns
/// whether the keywords were too weak to decide.
pub(super) fn admit(
    index: &Index,
    query: &Query<'_>,
    scope: &Scope,
    matches: &mut Matches,
    meaning: Option<Meaning<'_>>,
) -> bool {
    if query.parsed.words.is_empty() {
        return false;
    }
    let Matches { candidates, required, unknown, .. } = matches;
    let judge = Judge {
        index,
        required: *required,
        head: query.head_words(),
        noun: query.head_nouns(),
        brands: query.words_where(|word| word.part == Part::Brand),
    };
    for candidate in candidates.iter_mut().filter(|c| c.words & *required == *required) {
        candidate.matched = candidate.matched.min(Match::AllWords);
    }
    if candidates.iter().any(|candidate| judge.is_convincing(candidate)) {
        judge.keep_full_matches(candidates);
        return false;
    }
    candidates.retain(|candidate| candidate.words & judge.brands == judge.brands);
    let has_close = judge.keep_close_matches(candidates);
    // An unknown word is mostly a model's name, but across languages it may only be untranslated.
    if has_close && (*unknown & *required == 0 || !query.is_foreign_to_some_store(index)) {
        return false;
    }
    match meaning.and_then(|meaning| Some((meaning, Probe::new(meaning.query?)))) {
        Some((meaning, probe)) => {
            let similarity =
                |place: u32| meaning.vectors.similarity(place as usize, &probe).unwrap_or(0.0);
            judge.score_by_meaning(candidates, similarity);
            if !has_close {
                judge.keep_similar(candidates, scope, similarity, meaning.min_similarity);
            }
        }
        None if has_close => {}
        None => candidates.retain(|candidate| judge.is_plausible(candidate)),
    }
    true
}

/// Weighs candidates against sets of the query's words, as bits.
struct Judge<'a> {
    index: &'a Index,
    required: u32,
    /// What names the thing sought; 0 if the lexicon does not know it.
    head: u32,
    noun: u32,
    brands: u32,
}

pub(super) fn is_full(candidate: &Candidate) -> bool {
    candidate.matched <= Match::AllWords
}

impl Judge<'_> {
    fn share(&self, words: u32) -> f32 {
        (words & self.required).count_ones() as f32 / self.required.count_ones().max(1) as f32
    }

    /// Nothing shows the product to be another kind of thing than the one sought.
    fn may_be_it(&self, place: u32) -> bool {
        self.head == 0 || self.index.listings.rows[place as usize].nature.is_open()
    }

    /// It has every word, and not by chance.
    fn is_convincing(&self, candidate: &Candidate) -> bool {
        let Candidate { strong, is_kind, place, .. } = *candidate;
        let is_named_so = match self.head {
            // Many words may all turn up in one long description.
            0 => self.share(strong) >= 0.5 || self.required.count_ones() <= 2,
            head => {
                strong & head == head
                    || (strong & self.noun != 0 && (is_kind || self.may_be_it(place)))
            }
        };
        candidate.matched == Match::Code || (is_full(candidate) && is_named_so)
    }

    /// It is the right kind of thing, whatever words it lacks.
    fn is_close(&self, candidate: &Candidate) -> bool {
        match self.head {
            0 => self.share(candidate.strong) > 0.6,
            head => {
                candidate.is_kind
                    || (candidate.strong & head == head && self.may_be_it(candidate.place))
            }
        }
    }

    /// All that can be said for a weak match without vectors.
    fn is_plausible(&self, candidate: &Candidate) -> bool {
        let has_enough = self.share(candidate.words) >= 0.5
            && (candidate.words & self.required).count_ones() > 1;
        self.may_be_it(candidate.place) && (is_full(candidate) || (self.head == 0 && has_enough))
    }

    fn keep_full_matches(&self, candidates: &mut Vec<Candidate>) {
        // A blanket whose description mentions a sofa is no sofa.
        candidates.retain(|c| !is_full(c) || self.is_convincing(c) || self.may_be_it(c.place));
        let enough = (self.index.len() / PRODUCTS_PER_EXPECTED_HIT).min(MOST_EXPECTED_HITS);
        let wants_more = candidates.iter().filter(|c| is_full(c)).count() < enough
            && candidates.iter().all(|candidate| candidate.matched != Match::Code);
        let lacks_one = |c: &Candidate| {
            (self.required & !c.strong).count_ones() == 1 && c.strong & self.head == self.head
        };
        candidates.retain(|c| {
            is_full(c)
                || (wants_more
                    && c.words & self.brands == self.brands
                    && (self.is_close(c) || lacks_one(c)))
        });
    }

    /// If any is close, keeps those and the ones that match as well, and returns true.
    fn keep_close_matches(&self, candidates: &mut Vec<Candidate>) -> bool {
        let shares = candidates.iter().filter(|c| self.is_close(c)).map(|c| self.share(c.words));
        let Some(closest) = shares.reduce(f32::max) else { return false };
        candidates.retain(|c| {
            let is_as_good =
                self.share(c.strong) >= closest.max(0.5) && c.strong & self.noun == self.noun;
            self.is_close(c) || is_as_good || is_full(c) || c.is_of_wider_kind
        });
        // "Running shoes" may well be the "sneakers for running" that were asked for.
        candidates.iter_mut().filter(|c| c.is_of_wider_kind).for_each(|c| c.words |= self.head);
        true
    }

    fn score_by_meaning(&self, candidates: &mut [Candidate], similarity: impl Fn(u32) -> f32) {
        let best = candidates.iter().map(|c| c.score).fold(f32::MIN_POSITIVE, f32::max);
        for candidate in candidates {
            candidate.score = similarity(candidate.place)
                + WORDS_AS_SIMILARITY * self.share(candidate.words).powi(2)
                + WEAK_KEYWORD_WEIGHT * candidate.score / best;
        }
    }

    /// A tennis net is very like a tennis racket, so a product of another known kind is never kept.
    fn keep_similar(
        &self,
        candidates: &mut Vec<Candidate>,
        scope: &Scope,
        similarity: impl Fn(u32) -> f32,
        min_similarity: f32,
    ) {
        let floor = match self.head {
            0 => {
                min_similarity
                    - ALLOWANCE_PER_WORD * (self.required.count_ones().clamp(1, 4) - 1) as f32
            }
            _ => min_similarity + OTHER_KIND_MARGIN,
        };
        candidates.retain(|c| {
            (self.head == 0 && is_full(c))
                || ((self.may_be_it(c.place) || c.is_of_wider_kind)
                    && c.score >= floor + WEAK_KEYWORD_WEIGHT)
        });
        if self.brands == 0 {
            let places = (0..self.index.len() as u32)
                .filter(|place| self.may_be_it(*place) && scope.contains(self.index, *place));
            add_nearest(candidates, places.map(|place| (similarity(place), place)), floor);
        }
    }
}

/// Another order than relevance would mix the loosest matches by meaning in with the best.
pub(super) fn keep_most_similar(candidates: &mut Vec<Candidate>) {
    let best = candidates.iter().map(|candidate| candidate.score).fold(0.0, f32::max);
    candidates.retain(|candidate| candidate.score >= best - MEANING_SPREAD);
}

fn add_nearest(
    candidates: &mut Vec<Candidate>,
    similarities: impl Iterator<Item = (f32, u32)>,
    floor: f32,
) {
    let mut nearest: Vec<(f32, u32)> =
        similarities.filter(|(similarity, _)| *similarity >= floor).collect();
    nearest.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let floor = nearest.first().map_or(floor, |best| best.0 - MEANING_SPREAD);
    for (score, place) in
        nearest.into_iter().take(MAX_BY_MEANING).take_while(|near| near.0 >= floor)
    {
        if !candidates.iter().any(|candidate| candidate.place == place) {
            candidates.push(Candidate { score, ..Candidate::new(place, Match::Meaning) });
        }
    }
}

/// A sort or a price bound would bring whatever is cheapest to the top, however loosely it fits.
/// So it applies to the best matches only: "cheapest laptop" is among laptops, not their bags.
pub(super) fn narrow_to_what_is_sought(index: &Index, query: &Query<'_>, matches: &mut Matches) {
    let Matches { candidates, required, .. } = matches;
    let nature = |candidate: &Candidate| index.listing(candidate).nature;
    let head = query.head_words();
    let names_a_model =
        query.words_where(|word| word.part == Part::Plain && word.senses.is_empty()) & *required
            != 0;
    prefer(candidates, |candidate| candidate.matched == Match::Code);
    if candidates.iter().any(|candidate| candidate.is_kind) {
        candidates.retain(|c| {
            c.is_kind
                || (c.is_of_wider_kind && c.words & head == head)
                || (c.strong & head == head && nature(c) == Nature::Unknown)
        });
    } else if head == 0 && names_a_model {
        prefer(candidates, |candidate| {
            nature(candidate) != Nature::Accessory && !candidate.is_made_for_it
        });
    }
    let words = |candidate: &Candidate| {
        // What a partial match merely mentions is too little to shut others out.
        let counted = if is_full(candidate) {
            candidate.words
        } else {
            candidate.strong | (candidate.words & head)
        };
        (counted & *required).count_ones()
    };
    let most = candidates.iter().map(words).max();
    candidates.retain(|candidate| Some(words(candidate)) == most);
    prefer(candidates, |candidate| candidate.strong & *required != 0);
}

/// Keeps only those that are `better`, if any is.
fn prefer(candidates: &mut Vec<Candidate>, better: impl Fn(&Candidate) -> bool) {
    if candidates.iter().any(&better) {
        candidates.retain(better);
    }
}
