//! What a product is, as against what its title mentions: a laptop bag is no laptop.

use super::Nature;
use crate::{
    language::{Concept, Mention, Reading},
    token::{Token, tokenize},
};

/// A title or one level of a category, with the concepts that it names.
pub(crate) struct Name {
    pub(crate) tokens: Vec<Token>,
    pub(crate) mentions: Vec<Mention>,
}

impl Name {
    pub(crate) fn new(reading: Reading, text: &str) -> Self {
        let tokens = tokenize(text);
        Self { mentions: reading.mentions(&tokens, &reading.stems(&tokens)), tokens }
    }
}

/// Narrows each mention with several senses to the one whose topic the product names most.
/// Beside "processor" a notebook is a laptop.
pub(super) fn settle_senses<'a>(mentions: impl Iterator<Item = &'a mut Mention>) {
    let (open, clear): (Vec<_>, Vec<_>) = mentions.partition(|mention| mention.senses.len() > 1);
    let support =
        |sense: &Concept| clear.iter().filter(|m| m.senses[0].topic() == sense.topic()).count();
    for mention in open {
        let best = mention.senses.iter().map(support).max();
        mention.senses.retain(|sense| Some(support(sense)) == best);
    }
}

/// The concepts that the product is, its own first and wider ones included.
pub(crate) fn classify(
    reading: Reading,
    title: &Name,
    category: &[Name],
) -> (Vec<Concept>, Nature) {
    let heads = reading.heads(&title.tokens, &title.mentions);
    let mut kinds: Vec<Concept> = heads.iter().map(|head| head.senses[0]).collect();
    let title_is_accessory = kinds.iter().any(|kind| kind.is_accessory());
    let is_doubtful = heads.last().is_some_and(|head| reading.runs_on(&title.tokens, head));
    let is_what_it_is_for = |kind: Concept| {
        let mut nouns = title.mentions.iter().filter(|m| is_doubtful || !heads.contains(m));
        nouns.any(|noun| noun.senses[0].lineage().any(|wider| wider == kind))
    };

    let mut from_category = Vec::new();
    for (depth, level) in category.iter().rev().enumerate() {
        let nouns = reading.heads(&level.tokens, &level.mentions).into_iter();
        let nouns = nouns.filter(|noun| !reading.runs_on(&level.tokens, noun));
        let mut nouns: Vec<Concept> = nouns.map(|noun| noun.senses[0]).collect();
        // Under "Kettles and coffee makers", the title says which.
        if nouns.iter().any(|noun| kinds.contains(noun)) {
            nouns.retain(|noun| kinds.contains(noun));
        }

        from_category.extend(nouns.iter().filter(|noun| {
            let is_contradicted = (title_is_accessory && !noun.is_accessory())
                || (depth > 0 && is_what_it_is_for(**noun));
            !is_contradicted
        }));
        // What stands above "Accessories" is what they are for.
        if nouns.iter().any(|noun| noun.is_accessory()) {
            break;
        }
    }
    if is_doubtful && !title_is_accessory {
        kinds.clear();
    }
    // The title's own noun decides: gloves under "Accessories" are a product.
    let nature = match kinds.first().or(from_category.first()) {
        None if is_doubtful => Nature::Doubtful,
        None => Nature::Unknown,
        Some(kind) if kind.is_accessory() => Nature::Accessory,
        Some(_) => Nature::Product,
    };
    (kinds.into_iter().chain(from_category).flat_map(Concept::lineage).collect(), nature)
}
