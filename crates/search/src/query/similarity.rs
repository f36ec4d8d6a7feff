//! Where the words leave doubt, meaning decides. It ranks their candidates together with the nearest
//! vectors, and parts those that answer the query from those that only come close.

use std::io;

use foldhash::HashSet;

use super::{
    admission::{Evidence, Judge, is_full},
    hits::ENOUGH_HITS,
    matching::{self, Candidate},
    understanding::Query,
    word_set::WordSet,
};
use crate::{Match, Meaning, Vectors, vectors::Probe};

/// How many nearest vectors are weighed, and how many products that share too few words.
const CONSIDERED: usize = 50;
/// What having all the words adds to a cosine, and what the best keyword score does.
const WORDS_WEIGHT: f32 = 0.3;
const KEYWORD_WEIGHT: f32 = 0.05;
/// A product with none of the words is at most this much less similar than the most similar.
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

/// What is left over once doubt is settled.
pub(super) struct Doubt {
    /// The products that are no answer, but come close.
    pub(super) close: Vec<Candidate>,
    /// Settling it takes the query's own vector, which was not given.
    pub(super) wants_encoder: bool,
}

/// Leaves in `admitted` what answers the query.
pub(super) fn settle(
    judge: &Judge<'_>,
    query: &Query<'_>,
    evidence: Evidence,
    meaning: Option<Meaning<'_>>,
    admitted: &mut Vec<Candidate>,
) -> io::Result<Doubt> {
    let sharing = || io::Result::Ok(matching::find(judge.index, query, judge.scope)?.candidates);
    let close = match meaning {
        _ if evidence == Evidence::Firm => Vec::new(),
        Some(meaning @ Meaning { query: Some(vector), .. }) => Comparison::new(
            judge,
            meaning,
            Probe::new(vector),
        )
        .decide(evidence, admitted, sharing()?),
        Some(meaning) if !query.needs_encoder(judge.index) => {
            let words = meaning.vectors.blend(&[(&query.word_texts(judge.index), 1.0)]);
            let comparison = Comparison::new(judge, meaning, words);
            comparison.confirm(evidence, admitted);
            if admitted.len() < ENOUGH_HITS {
                comparison.others(admitted, sharing()?)
            } else {
                Vec::new()
            }
        }
        _ => {
            let is_stray =
                |it: &mut Candidate| evidence == Evidence::Stray && !judge.is_plausible(it);
            return Ok(Doubt {
                close: admitted.extract_if(.., is_stray).collect(),
                wants_encoder: meaning.is_some(),
            });
        }
    };
    Ok(Doubt { close, wants_encoder: false })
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
        Self {
            judge,
            vectors: meaning.vectors,
            probe,
            bar: meaning.min_similarity + BAR_PER_TENFOLD * tenfolds,
        }
    }

    /// By the mean of the words' vectors, which is too rough to rank the `admitted` by or to add to them.
    fn confirm(&self, evidence: Evidence, admitted: &mut Vec<Candidate>) {
        let Judge { plain, required, .. } = *self.judge;
        if evidence == Evidence::Stray {
            admitted.retain(|it| it.strong.contains_any(plain) && self.judge.may_be_it(it.row));
        }
        // Codes and numbers have no vector, so the mean would not speak for such a query.
        if plain == required && !self.bears_out(evidence, admitted) {
            admitted.clear();
        }
    }

    /// By the query's own vector. Returns what only comes close. `sharing` all have a word of the query.
    fn decide(
        &self,
        evidence: Evidence,
        admitted: &mut Vec<Candidate>,
        sharing: Vec<Candidate>,
    ) -> Vec<Candidate> {
        if evidence == Evidence::Stray || !self.bears_out(evidence, admitted) {
            admitted.clear();
        }
        let best = best_score(&sharing);
        let mut others = self.others(admitted, sharing);
        self.score(admitted, best);
        let possible = Vec::from_iter(
            admitted.iter().chain(&others).filter(|it| self.judge.may_be_it(it.row)).copied(),
        );
        let least_cosine =
            self.cosines(&possible).into_iter().flatten().fold(0.0, f32::max) - MEANING_SPREAD;
        // The score of a product with none of the words is its cosine.
        let is_near = |it: &Candidate| !it.words.is_empty() || it.score >= least_cosine;
        admitted.extend(others.extract_if(.., |it| is_near(it) && self.answers_by_meaning(it)));
        others
    }

    /// The nearest vectors and the best of those `sharing` a word, scored, less the `admitted`.
    fn others(&self, admitted: &[Candidate], mut sharing: Vec<Candidate>) -> Vec<Candidate> {
        let Judge { index, scope, .. } = *self.judge;
        let in_scope = |row: u32| index.is_listed(row) && scope.contains(index, row);
        let mut nearest = self.vectors.nearest(index.text_of_row(0), in_scope, &self.probe);
        nearest.truncate(CONSIDERED);
        let near_rows = HashSet::from_iter(nearest.iter().map(|(_, row)| *row));
        let mut others =
            Vec::from_iter(sharing.iter().filter(|it| near_rows.contains(&it.row)).copied());
        others.extend_from_slice(strongest(&mut sharing, CONSIDERED));
        others.extend(nearest.into_iter().map(|(_, row)| Candidate::new(row, Match::Meaning)));
        let mut seen = HashSet::from_iter(admitted.iter().map(|it| it.row));
        others.retain(|it| seen.insert(it.row));
        self.score(&mut others, best_score(&sharing));
        others
    }

    /// Replaces keyword scores, of which the highest is `best`, by ones that go mostly by meaning.
    fn score(&self, candidates: &mut [Candidate], best: f32) {
        let cosines = self.cosines(candidates);
        for (candidate, cosine) in candidates.iter_mut().zip(cosines) {
            candidate.score = cosine.unwrap_or(0.0)
                + WORDS_WEIGHT * self.judge.share(candidate.words).powi(2)
                + KEYWORD_WEIGHT * candidate.score / best;
        }
    }

    fn cosines(&self, candidates: &[Candidate]) -> Vec<Option<f32>> {
        self.vectors.similarities(
            candidates.iter().map(|it| self.judge.index.text_of_row(it.row)),
            &self.probe,
        )
    }

    /// Whether one of the best of the `admitted` is close enough, or has no vector yet.
    fn bears_out(&self, evidence: Evidence, admitted: &mut [Candidate]) -> bool {
        let allowance = match evidence {
            Evidence::Firm | Evidence::Loose | Evidence::Untranslated => return true,
            Evidence::Namesakes | Evidence::Stray => ALLOWANCE_FOR_A_WORD,
            Evidence::RareKind => ALLOWANCE_FOR_A_RARE_KIND,
        };
        let cosines = self.cosines(strongest(admitted, 2 * CONSIDERED));
        cosines.into_iter().any(|it| it.is_none_or(|it| it >= self.bar - allowance))
    }

    /// A tennis net is very like a tennis racket, so a product of another known kind only comes close.
    fn answers_by_meaning(&self, candidate: &Candidate) -> bool {
        let Judge { required, head, brands, .. } = *self.judge;
        let bar = match head {
            WordSet::EMPTY => {
                self.bar - ALLOWANCE_PER_WORD * (required.len().clamp(1, 4) - 1) as f32
            }
            _ => self.bar + OTHER_KIND_MARGIN,
        };
        let bar = if candidate.words.is_empty() { bar } else { bar + KEYWORD_WEIGHT };
        let may_be_it = self.judge.may_be_it(candidate.row) || candidate.is_of_wider_kind;
        candidate.words.contains_all(brands)
            && ((head.is_empty() && is_full(candidate)) || (may_be_it && candidate.score >= bar))
    }
}

/// The `count` with the highest scores, in no order.
fn strongest(candidates: &mut [Candidate], count: usize) -> &[Candidate] {
    if count < candidates.len() {
        candidates.select_nth_unstable_by(count, |a, b| b.score.total_cmp(&a.score));
    }
    &candidates[..count.min(candidates.len())]
}

fn best_score(candidates: &[Candidate]) -> f32 {
    candidates.iter().map(|it| it.score).fold(f32::MIN_POSITIVE, f32::max)
}
