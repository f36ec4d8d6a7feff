//! Which candidates answer the query. Sharing a word with it, or being its nearest vector, is not
//! enough: if nothing fits, there is no hit.

use super::{
    matching::{Candidate, Matches},
    scope::Scope,
    understanding::Query,
    word_set::WordSet,
};
use crate::{Index, Match, intent::Part};

/// In a large catalog, a product or two can have all the words by chance. So with fewer full
/// matches than one in this many products, close ones are admitted too.
const PRODUCTS_PER_EXPECTED_HIT: usize = 150;
const MOST_EXPECTED_HITS: usize = 10;
/// In fewer than one of this many products, a noun may have another sense by chance.
const PRODUCTS_PER_CHANCE_MATCH: usize = 1_000;
const MOST_CHANCE_MATCHES: usize = 20;

/// With fewer joining words a query is a name, such as "hose for washer".
const GLUE_OF_A_SENTENCE: usize = 2;

/// What the words alone show about the candidates, the most certain first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    /// They answer the query.
    Firm,
    /// They have much of a sentence, or of another language, whose words may match the wrong thing.
    Loose,
    /// They have its one word, but none is known to be the thing that it names.
    Namesakes,
    /// They are of the kind sought, and the rest of the query is in another language.
    Untranslated,
    /// They are of the kind sought, but so few of a large catalog that it may be another sense.
    RareKind,
    /// They share a word or two with it, if there are any.
    Stray,
}

/// Keeps the candidates that may answer the query.
pub(super) fn admit(judge: &Judge<'_>, query: &Query<'_>, matches: &mut Matches) -> Evidence {
    let evidence = keep_plausible(judge, query, matches);
    let is_named_so = |it: &Candidate| {
        it.matched == Match::Code
            || it.strong.contains_all(judge.required)
            || (it.is_kind && is_full(it))
    };
    let is_free_text =
        query.glue_count() >= GLUE_OF_A_SENTENCE || query.is_foreign_to_some_store(judge.index);
    if evidence == Evidence::Firm
        && !query.parsed.words.is_empty()
        && is_free_text
        && !matches.candidates.iter().any(is_named_so)
    {
        return Evidence::Loose;
    }
    evidence
}

fn keep_plausible(judge: &Judge<'_>, query: &Query<'_>, matches: &mut Matches) -> Evidence {
    let Matches { candidates, required, unknown, .. } = matches;
    if query.parsed.words.is_empty() {
        return Evidence::Firm;
    }
    let mut is_any_convincing = false;
    for candidate in candidates.iter_mut() {
        if candidate.words.contains_all(*required) {
            candidate.matched = candidate.matched.min(Match::AllWords);
        }
        is_any_convincing = is_any_convincing || judge.is_convincing(candidate);
    }
    if is_any_convincing {
        judge.keep_full_matches(candidates);
        let is_it = |c: &Candidate| c.is_kind || c.matched == Match::Code;
        let is_sold = judge.head.is_empty()
            || required.len() > 1
            || judge.are_common(candidates)
            || candidates.iter().any(is_it);
        return if is_sold { Evidence::Firm } else { Evidence::Namesakes };
    }
    if !judge.brands.is_empty() {
        candidates.retain(|candidate| candidate.words.contains_all(judge.brands));
    }
    let has_close = judge.keep_close_matches(candidates);
    // An unknown word is mostly a model's name, but across languages it may only be untranslated.
    let is_read_whole =
        !unknown.contains_any(*required) || !query.is_foreign_to_some_store(judge.index);
    let has_two = |c: &Candidate| (c.strong & *required).len() > 1;
    if has_close {
        match (is_read_whole, judge.are_common(candidates)) {
            (true, true) => Evidence::Firm,
            (true, false) if candidates.iter().any(has_two) => Evidence::Firm,
            (false, true) => Evidence::Untranslated,
            (_, false) => Evidence::RareKind,
        }
    } else if is_read_whole && candidates.iter().any(|c| judge.has_half(c)) {
        candidates.retain(|c| judge.has_half(c));
        Evidence::Firm
    } else {
        Evidence::Stray
    }
}

/// Weighs candidates against sets of the query's words.
pub(super) struct Judge<'a> {
    pub(super) index: &'a Index,
    pub(super) scope: &'a Scope,
    pub(super) required: WordSet,
    /// What names the thing sought; empty if the lexicon does not know it.
    pub(super) head: WordSet,
    noun: WordSet,
    /// The required words that mean something by themselves.
    pub(super) plain: WordSet,
    pub(super) brands: WordSet,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        index: &'a Index,
        scope: &'a Scope,
        query: &Query<'_>,
        required: WordSet,
    ) -> Self {
        Self {
            index,
            scope,
            required,
            head: query.head_words(),
            noun: query.head_nouns(),
            plain: query.plain_words() & required,
            brands: query.words_where(|word| word.part == Part::Brand),
        }
    }

    pub(super) fn share(&self, words: WordSet) -> f32 {
        (words & self.required).len() as f32 / self.required.len().max(1) as f32
    }

    fn are_common(&self, candidates: &[Candidate]) -> bool {
        // A filter leaves few of anything.
        !self.scope.is_whole()
            || candidates.len()
                >= self.index.len().div_ceil(PRODUCTS_PER_CHANCE_MATCH).min(MOST_CHANCE_MATCHES)
    }

    /// Nothing shows the product to be another kind of thing than the one sought.
    pub(super) fn may_be_it(&self, row: u32) -> bool {
        self.head.is_empty() || self.index.listings.rows[row as usize].nature().is_open()
    }

    /// It has every word, and not by chance.
    fn is_convincing(&self, candidate: &Candidate) -> bool {
        let Candidate { strong, is_kind, row, .. } = *candidate;
        let is_named_so = match self.head {
            // Many words may all turn up in one long description.
            WordSet::EMPTY => self.share(strong) >= 0.5 || self.required.len() <= 2,
            head => {
                strong.contains_all(head)
                    || (strong.contains_any(self.noun) && (is_kind || self.may_be_it(row)))
            }
        };
        candidate.matched == Match::Code || (is_full(candidate) && is_named_so)
    }

    /// It is the right kind of thing, whatever words it lacks.
    fn is_close(&self, candidate: &Candidate) -> bool {
        match self.head {
            WordSet::EMPTY => self.share(candidate.strong) > 0.6,
            head => {
                candidate.is_kind
                    || (candidate.strong.contains_all(head) && self.may_be_it(candidate.row))
            }
        }
    }

    /// Its names have half of the query, and not just the numbers.
    fn has_half(&self, candidate: &Candidate) -> bool {
        self.share(candidate.strong) >= 0.5
            && (candidate.strong & self.plain).len() >= self.plain.len().min(2)
            && candidate.words.contains_all(self.noun)
            && self.may_be_it(candidate.row)
    }

    /// All that can be said for a weak match without vectors.
    pub(super) fn is_plausible(&self, candidate: &Candidate) -> bool {
        let has_enough =
            self.share(candidate.words) >= 0.5 && (candidate.words & self.required).len() > 1;
        self.may_be_it(candidate.row)
            && (is_full(candidate) || (self.head.is_empty() && has_enough))
    }

    fn keep_full_matches(&self, candidates: &mut Vec<Candidate>) {
        // A blanket whose description mentions a sofa is no sofa.
        candidates.retain(|c| !is_full(c) || self.is_convincing(c) || self.may_be_it(c.row));
        let enough = (self.index.len() / PRODUCTS_PER_EXPECTED_HIT).min(MOST_EXPECTED_HITS);
        let wants_more = candidates.iter().filter(|c| is_full(c)).count() < enough
            && candidates.iter().all(|candidate| candidate.matched != Match::Code);
        let lacks_one = |c: &Candidate| {
            self.required.without(c.strong).len() == 1 && c.strong.contains_all(self.head)
        };
        candidates.retain(|c| {
            is_full(c)
                || (wants_more
                    && c.words.contains_all(self.brands)
                    && (self.is_close(c) || lacks_one(c)))
        });
    }

    /// If any is close, keeps those and the ones that match as well, and returns true.
    fn keep_close_matches(&self, candidates: &mut Vec<Candidate>) -> bool {
        let shares = candidates.iter().filter(|c| self.is_close(c)).map(|c| self.share(c.words));
        let Some(closest) = shares.reduce(f32::max) else { return false };
        candidates.retain(|c| {
            let is_as_good =
                self.share(c.strong) >= closest.max(0.5) && c.strong.contains_all(self.noun);
            self.is_close(c) || is_as_good || is_full(c) || c.is_of_wider_kind
        });
        // "Running shoes" may well be the "sneakers for running" that were asked for.
        for candidate in candidates.iter_mut().filter(|c| c.is_of_wider_kind) {
            candidate.words |= self.head;
        }
        true
    }
}

pub(super) fn is_full(candidate: &Candidate) -> bool {
    candidate.matched <= Match::AllWords
}
