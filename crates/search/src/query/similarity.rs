//! Where the words leave doubt, meaning decides. It ranks their candidates together with the nearest
//! vectors, and parts those that answer the query from those that only come close.

use std::io;

use foldhash::HashSet;

use super::{
    admission::{Evidence, Judge, is_full},
    matching::{self, Candidate},
    understanding::Query,
    word_set::WordSet,
};
use crate::{Match, Meaning, vectors::Probe};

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
#[derive(Default)]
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
    let (meaning, of_query) = match meaning {
        _ if evidence == Evidence::Firm => return Ok(Doubt::default()),
        Some(meaning @ Meaning { query: Some(vector), .. }) => {
            (meaning, QueryMeaning::Own(Probe::new(vector)))
        }
        Some(meaning) if !query.needs_encoder(judge.index) => {
            let words = meaning.vectors.blend(&[(&query.word_texts(judge.index), 1.0)]);
            (meaning, QueryMeaning::OfWords(words))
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
    let sharing = matching::find(judge.index, query, judge.scope)?.candidates;
    let close = Comparison::new(judge, meaning, of_query).settle(evidence, admitted, sharing);
    Ok(Doubt { close, wants_encoder: false })
}

/// What stands for the query among the vectors.
enum QueryMeaning {
    /// Its own vector.
    Own(Probe),
    /// The mean of its words' vectors, which is too rough to rank its answers by or to find more.
    OfWords(Probe),
}

/// One query's comparison with the products.
struct Comparison<'a> {
    judge: &'a Judge<'a>,
    meaning: Meaning<'a>,
    query: QueryMeaning,
    /// The cosine that a product with no word of the query needs.
    bar: f32,
}

/// A candidate whose score has its cosine in it.
struct Weighed {
    candidate: Candidate,
    cosine: Option<f32>,
    is_admitted: bool,
}

impl<'a> Comparison<'a> {
    fn new(judge: &'a Judge<'a>, meaning: Meaning<'a>, query: QueryMeaning) -> Self {
        let tenfolds = ((judge.index.len() as f32).clamp(SIZES.0, SIZES.1) / SIZES.0).log10();
        Self { judge, meaning, query, bar: meaning.min_similarity + BAR_PER_TENFOLD * tenfolds }
    }

    /// Leaves in `admitted` what answers the query, and returns what comes close. `sharing` are all
    /// that share a word with it.
    fn settle(
        &self,
        evidence: Evidence,
        admitted: &mut Vec<Candidate>,
        sharing: Vec<Candidate>,
    ) -> Vec<Candidate> {
        let all = self.weigh(admitted, sharing);
        let is_borne_out = self.bears_out(evidence, &all);
        let mut close = Vec::from_iter(all.iter().map(|it| it.candidate));
        match self.query {
            QueryMeaning::Own(_) => {
                let may_be_it = all.iter().filter(|it| self.judge.may_be_it(it.candidate.row));
                let least_cosine =
                    may_be_it.filter_map(|it| it.cosine).fold(0.0, f32::max) - MEANING_SPREAD;
                let by_words = is_borne_out && evidence != Evidence::Stray;
                let answers = |it: &&Weighed| {
                    let is_near = !it.candidate.words.is_empty() || it.cosine >= Some(least_cosine);
                    (by_words && it.is_admitted)
                        || (is_near && self.answers_by_meaning(&it.candidate))
                };
                *admitted = all.iter().filter(answers).map(|it| it.candidate).collect();
            }
            QueryMeaning::OfWords(_) => {
                let Judge { plain, required, .. } = *self.judge;
                if evidence == Evidence::Stray {
                    admitted
                        .retain(|it| it.strong.contains_any(plain) && self.judge.may_be_it(it.row));
                }
                // Codes and numbers have no vector, so the mean would not speak for such a query.
                if plain == required && !is_borne_out {
                    admitted.clear();
                }
            }
        }
        let answers = HashSet::from_iter(admitted.iter().map(|it| it.row));
        close.retain(|it| !answers.contains(&it.row));
        close
    }

    fn probe(&self) -> &Probe {
        let (QueryMeaning::Own(probe) | QueryMeaning::OfWords(probe)) = &self.query;
        probe
    }

    /// The `admitted`, the best of those `sharing` a word, and the nearest vectors, each once.
    fn weigh(&self, admitted: &[Candidate], mut sharing: Vec<Candidate>) -> Vec<Weighed> {
        let Judge { index, scope, .. } = *self.judge;
        let vectors = self.meaning.vectors;
        let in_scope = |row: u32| index.is_listed(row) && scope.contains(index, row);
        let mut nearest = vectors.nearest(index.text_of_row(0), in_scope, self.probe());
        nearest.truncate(CONSIDERED);
        let near_rows = HashSet::from_iter(nearest.iter().map(|(_, row)| *row));
        let mut others =
            Vec::from_iter(sharing.iter().filter(|it| near_rows.contains(&it.row)).copied());
        if CONSIDERED < sharing.len() {
            sharing.select_nth_unstable_by(CONSIDERED, |a, b| b.score.total_cmp(&a.score));
            sharing.truncate(CONSIDERED);
        }
        let best = sharing.iter().map(|it| it.score).fold(f32::MIN_POSITIVE, f32::max);
        others.extend(sharing);
        others.extend(nearest.into_iter().map(|(_, row)| Candidate::new(row, Match::Meaning)));
        let mut seen = HashSet::from_iter(admitted.iter().map(|it| it.row));
        others.retain(|it| seen.insert(it.row));

        let all = admitted.iter().chain(&others);
        let cosines =
            vectors.similarities(all.clone().map(|it| index.text_of_row(it.row)), self.probe());
        let weighed = |(position, (candidate, cosine)): (usize, (&Candidate, Option<f32>))| {
            let score = cosine.unwrap_or(0.0)
                + WORDS_WEIGHT * self.judge.share(candidate.words).powi(2)
                + KEYWORD_WEIGHT * candidate.score / best;
            Weighed {
                candidate: Candidate { score, ..*candidate },
                cosine,
                is_admitted: position < admitted.len(),
            }
        };
        all.zip(cosines).enumerate().map(weighed).collect()
    }

    /// Whether one of the admitted is close enough, or has no vector yet.
    fn bears_out(&self, evidence: Evidence, all: &[Weighed]) -> bool {
        let allowance = match evidence {
            Evidence::Firm | Evidence::Loose | Evidence::Untranslated => return true,
            Evidence::Namesakes | Evidence::Stray => ALLOWANCE_FOR_A_WORD,
            Evidence::RareKind => ALLOWANCE_FOR_A_RARE_KIND,
        };
        all.iter().any(|it| it.is_admitted && it.cosine.is_none_or(|it| it >= self.bar - allowance))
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
