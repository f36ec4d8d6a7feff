//! Where the words leave doubt, meaning decides: it confirms or drops their candidates, and finds
//! others.

use super::{
    admission::{Evidence, Judge, is_full},
    matching::Candidate,
    understanding::Query,
    word_set::WordSet,
};
use crate::{Match, Meaning, Vectors, vectors::Probe};

/// The most products that are found by meaning alone.
const MAX_BY_MEANING: usize = 50;
/// They are at most this much less similar than the best.
const MEANING_SPREAD: f32 = 0.12;
/// The more products there are, the closer one comes to any query by chance. So the bar rises by
/// this much for each tenfold size within these.
const BAR_PER_TENFOLD: f32 = 0.045;
const SIZES: (f32, f32) = (200.0, 20_000.0);
/// A sentence is less like any one product than a name is, so each further word lowers the bar.
const ALLOWANCE_PER_WORD: f32 = 0.025;
/// It is this much lower for products that a word, or their kind, speaks for.
const ALLOWANCE_FOR_A_WORD: f32 = 0.15;
const ALLOWANCE_FOR_A_RARE_KIND: f32 = 0.04;
/// A query that names a kind of product wants this much more similarity from products
/// whose kind is not known.
const OTHER_KIND_MARGIN: f32 = 0.15;
/// Having all the words counts as this much similarity, and some of them as their share of it.
const WORDS_AS_SIMILARITY: f32 = 0.3;
/// Once keywords have proved weak, their score does little more than break ties.
const WEAK_KEYWORD_WEIGHT: f32 = 0.05;
/// How many of the best candidates are asked whether any is what was meant.
const SAMPLE: usize = 100;

/// Settles which of `candidates` answer the query. Returns whether that takes the query's own
/// vector, and it was not given.
pub(super) fn settle(
    judge: &Judge<'_>,
    query: &Query<'_>,
    evidence: Evidence,
    meaning: Option<Meaning<'_>>,
    candidates: &mut Vec<Candidate>,
) -> bool {
    match meaning {
        _ if evidence == Evidence::Firm => return false,
        Some(meaning @ Meaning { query: Some(vector), .. }) => {
            Comparison::new(judge, meaning, Probe::new(vector)).decide(evidence, candidates);
            return false;
        }
        Some(meaning) if !query.needs_encoder(judge.index) => {
            let words = meaning.vectors.blend(&[(&query.word_texts(judge.index), 1.0)]);
            Comparison::new(judge, meaning, words).confirm(evidence, candidates);
            return false;
        }
        _ if evidence == Evidence::Stray => candidates.retain(|it| judge.is_plausible(it)),
        _ => {}
    }
    meaning.is_some()
}

/// One query's comparison with the products.
struct Comparison<'a> {
    judge: &'a Judge<'a>,
    vectors: &'a Vectors,
    probe: Probe,
    /// The cosine that a product with no word of the query needs.
    bar: f32,
}

impl<'a> Comparison<'a> {
    fn new(judge: &'a Judge<'a>, meaning: Meaning<'a>, probe: Probe) -> Self {
        let tenfolds = ((judge.index.len() as f32).clamp(SIZES.0, SIZES.1) / SIZES.0).log10();
        let bar = meaning.min_similarity + BAR_PER_TENFOLD * tenfolds;
        Self { judge, vectors: meaning.vectors, probe, bar }
    }

    /// By the mean of its words' vectors, which is too rough to rank by or to find more.
    fn confirm(&self, evidence: Evidence, candidates: &mut Vec<Candidate>) {
        let Judge { plain, required, .. } = *self.judge;
        if evidence == Evidence::Stray {
            candidates.retain(|it| it.strong.contains_any(plain) && self.judge.may_be_it(it.row));
        }
        // Codes and numbers have no vector, so the mean would not speak for such a query.
        if plain == required && !self.bears_out(evidence, candidates) {
            candidates.clear();
        }
    }

    /// By the query's own vector.
    fn decide(&self, evidence: Evidence, candidates: &mut Vec<Candidate>) {
        let is_stray = evidence == Evidence::Stray;
        if !is_stray && !self.bears_out(evidence, candidates) {
            candidates.clear();
        }
        self.score(candidates);
        if is_stray || candidates.is_empty() {
            self.keep_similar(candidates);
        }
    }

    /// Whether one of the best candidates is close enough, or has no vector yet.
    fn bears_out(&self, evidence: Evidence, candidates: &mut [Candidate]) -> bool {
        let allowance = match evidence {
            Evidence::Firm | Evidence::Untranslated => return true,
            Evidence::Namesakes | Evidence::Stray => ALLOWANCE_FOR_A_WORD,
            Evidence::RareKind => ALLOWANCE_FOR_A_RARE_KIND,
        };
        let sample = candidates.len().min(SAMPLE);
        if sample < candidates.len() {
            candidates.select_nth_unstable_by(sample, |a, b| b.score.total_cmp(&a.score));
        }
        let similarities = self.similarities(&candidates[..sample]);
        similarities.into_iter().any(|it| it.is_none_or(|it| it >= self.bar - allowance))
    }

    fn similarities(&self, candidates: &[Candidate]) -> Vec<Option<f32>> {
        let texts = candidates.iter().map(|candidate| self.judge.index.text_of_row(candidate.row));
        self.vectors.similarities(texts, &self.probe)
    }

    fn score(&self, candidates: &mut [Candidate]) {
        let best = candidates.iter().map(|c| c.score).fold(f32::MIN_POSITIVE, f32::max);
        let similarities = self.similarities(candidates);
        for (candidate, similarity) in candidates.iter_mut().zip(similarities) {
            candidate.score = similarity.unwrap_or(0.0)
                + WORDS_AS_SIMILARITY * self.judge.share(candidate.words).powi(2)
                + WEAK_KEYWORD_WEIGHT * candidate.score / best;
        }
    }

    /// A tennis net is very like a tennis racket, so a product of another known kind is never kept.
    fn keep_similar(&self, candidates: &mut Vec<Candidate>) {
        let Judge { index, scope, required, head, brands, .. } = *self.judge;
        let bar = match head {
            WordSet::EMPTY => {
                self.bar - ALLOWANCE_PER_WORD * (required.len().clamp(1, 4) - 1) as f32
            }
            _ => self.bar + OTHER_KIND_MARGIN,
        };
        candidates.retain(|c| {
            (head.is_empty() && is_full(c))
                || ((self.judge.may_be_it(c.row) || c.is_of_wider_kind)
                    && c.score >= bar + WEAK_KEYWORD_WEIGHT)
        });
        if !brands.is_empty() {
            return;
        }
        let admits = |row: u32| {
            index.is_listed(row) && self.judge.may_be_it(row) && scope.contains(index, row)
        };
        let mut nearest = self.vectors.nearest(index.text_of_row(0), admits, &self.probe);
        let bar = nearest.first().map_or(bar, |best| bar.max(best.0 - MEANING_SPREAD));
        nearest.truncate(MAX_BY_MEANING);
        for (score, row) in nearest.into_iter().take_while(|near| near.0 >= bar) {
            if !candidates.iter().any(|candidate| candidate.row == row) {
                candidates.push(Candidate { score, ..Candidate::new(row, Match::Meaning) });
            }
        }
    }
}

/// Another order than relevance would mix the loosest matches by meaning in with the best.
pub(super) fn keep_most_similar(candidates: &mut Vec<Candidate>) {
    let best = candidates.iter().map(|candidate| candidate.score).fold(0.0, f32::max);
    candidates.retain(|candidate| candidate.score >= best - MEANING_SPREAD);
}
