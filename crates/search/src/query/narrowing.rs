//! A sort or a price bound would bring whatever is cheapest to the top, however loosely it fits.
//! So it applies to the best matches only: "cheapest laptop" is among laptops, not their bags.

use super::{
    admission::is_full,
    matching::{Candidate, Matches},
    understanding::Query,
};
use crate::{Index, Match, index::Nature, intent::Part};

pub(super) fn keep_what_is_sought(index: &Index, query: &Query<'_>, matches: &mut Matches) {
    let Matches { candidates, required, .. } = matches;
    let nature = |candidate: &Candidate| index.listing(candidate).nature();
    let head = query.head_words();
    let names_a_model = query
        .words_where(|word| word.part == Part::Plain && word.senses.is_empty())
        .contains_any(*required);
    prefer(candidates, |candidate| candidate.matched == Match::Code);
    if candidates.iter().any(|candidate| candidate.is_kind) {
        candidates.retain(|c| {
            c.is_kind
                || (c.is_of_wider_kind && c.words.contains_all(head))
                || (c.strong.contains_all(head) && nature(c) == Nature::Unknown)
        });
    } else if head.is_empty() && names_a_model {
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
        (counted & *required).len()
    };
    let most = candidates.iter().map(words).max();
    candidates.retain(|candidate| Some(words(candidate)) == most);
    prefer(candidates, |candidate| candidate.strong.contains_any(*required));
}

/// Keeps only those that are `better`, if any is.
fn prefer(candidates: &mut Vec<Candidate>, better: impl Fn(&Candidate) -> bool) {
    if candidates.iter().any(&better) {
        candidates.retain(better);
    }
}
