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
/// Having all the words counts as this much similarity, and some of them as their share of it.
const WORDS_AS_SIMILARITY: f32 = 0.3;
/// Once keywords have proved weak, their score does little more than break ties.
const WEAK_KEYWORD_WEIGHT: f32 = 0.05;
/// A query that names a kind of product wants this much more similarity from other kinds.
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
    let Matches { candidates, required, .. } = matches;
    let (required, head) = (*required, query.head_words());
    let noun = query.head_nouns();
    let brands = query.words_where(|word| word.part == Part::Brand);
    let share =
        |words: u32| (words & required).count_ones() as f32 / required.count_ones().max(1) as f32;
    for candidate in candidates.iter_mut().filter(|c| c.words & required == required) {
        candidate.matched = candidate.matched.min(Match::AllWords);
    }
    let is_full = |candidate: &Candidate| candidate.matched <= Match::AllWords;
    let is_close = |candidate: &Candidate| {
        let may_be_it =
            || candidate.strong & head == head && index.listing(candidate).nature.is_open();
        if head == 0 { share(candidate.strong) > 0.6 } else { candidate.is_kind || may_be_it() }
    };
    let is_convincing = |candidate: &Candidate| {
        // Many words may all turn up in one long description by chance.
        let is_named_so = match head {
            0 => share(candidate.strong) >= 0.5 || required.count_ones() <= 2,
            _ => {
                candidate.strong & head == head
                    || (candidate.strong & noun != 0
                        && (candidate.is_kind || index.listing(candidate).nature.is_open()))
            }
        };
        candidate.matched == Match::Code || (is_full(candidate) && is_named_so)
    };
    if candidates.iter().any(is_convincing) {
        // A blanket whose description mentions a sofa is no sofa.
        candidates.retain(|c| {
            !is_full(c) || head == 0 || is_convincing(c) || index.listing(c).nature.is_open()
        });
        let enough = (index.len() / PRODUCTS_PER_EXPECTED_HIT).min(MOST_EXPECTED_HITS);
        let wants_more =
            query.by_code.is_empty() && candidates.iter().filter(|c| is_full(c)).count() < enough;
        let lacks_one =
            |c: &Candidate| (required & !c.strong).count_ones() == 1 && c.strong & head == head;
        candidates.retain(|c| {
            is_full(c)
                || (wants_more && c.words & brands == brands && (is_close(c) || lacks_one(c)))
        });
        return false;
    }

    // No product has every word where it counts, but some may be the right kind of thing.
    candidates.retain(|candidate| candidate.words & brands == brands);
    let closest =
        candidates.iter().filter(|c| is_close(c)).map(|c| share(c.words)).reduce(f32::max);
    if let Some(closest) = closest {
        candidates.retain(|c| {
            is_close(c)
                || (share(c.strong) >= closest.max(0.5) && c.strong & noun == noun)
                || is_full(c)
        });
        return false;
    }

    match meaning.and_then(|meaning| Some((meaning, Probe::new(meaning.query?)))) {
        Some((meaning, probe)) => {
            let floor = meaning.min_similarity + if head == 0 { 0.0 } else { OTHER_KIND_MARGIN };
            let similarity =
                |place: u32| meaning.vectors.similarity(place as usize, &probe).unwrap_or(0.0);
            let best = candidates.iter().map(|c| c.score).fold(f32::MIN_POSITIVE, f32::max);
            candidates.retain_mut(|candidate| {
                let evidence = similarity(candidate.place)
                    + WORDS_AS_SIMILARITY * share(candidate.words).powi(2);
                candidate.score = evidence + WEAK_KEYWORD_WEIGHT * candidate.score / best;
                (head == 0 && is_full(candidate)) || evidence >= floor
            });
            if brands == 0 {
                let places = (0..index.len() as u32).filter(|place| scope.contains(index, *place));
                add_nearest(candidates, places.map(|place| (similarity(place), place)), floor);
            }
        }
        None => candidates.retain(|candidate| {
            let could_be_it = head == 0 || index.listing(candidate).nature.is_open();
            let has_enough =
                share(candidate.words) >= 0.5 && (candidate.words & required).count_ones() > 1;
            could_be_it && (is_full(candidate) || (head == 0 && has_enough))
        }),
    }
    true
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
        candidates
            .retain(|c| c.is_kind || (c.strong & head == head && nature(c) == Nature::Unknown));
    } else if head == 0 && names_a_model {
        prefer(candidates, |candidate| {
            nature(candidate) != Nature::Accessory && !candidate.is_made_for_it
        });
    }
    let words = |candidate: &Candidate| (candidate.words & *required).count_ones();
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
