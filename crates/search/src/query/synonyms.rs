//! The store's own words for its products. They are read with each query, so changing them
//! rebuilds nothing.

use std::{ops::Range, sync::Arc};

use crate::{
    Index,
    token::{Token, tokenize},
};

/// Groups of phrases that mean the same.
#[derive(Debug, Clone, Default, PartialEq, Hash)]
pub struct Synonyms(Arc<[Vec<Vec<Token>>]>);

impl Synonyms {
    /// Each of `groups` lists phrases that find each other's products.
    pub fn new<'a>(groups: impl IntoIterator<Item = &'a Vec<String>>) -> Self {
        Self(
            groups
                .into_iter()
                .map(|group| group.iter().map(|phrase| tokenize(phrase)).collect())
                .collect(),
        )
    }

    /// Where `tokens` hold one of the phrases, in any of its forms, each with that phrase's group.
    pub(super) fn found_in(
        &self,
        index: &Index,
        tokens: &[Token],
    ) -> Vec<(Range<usize>, &[Vec<Token>])> {
        let is_same = |(one, other): (&Token, &Token)| {
            one.text.chars().next() == other.text.chars().next()
                && index.stems(one) == index.stems(other)
        };
        let mut found = Vec::new();
        for group in self.0.iter() {
            for phrase in group.iter().filter(|phrase| !phrase.is_empty()) {
                let start = tokens
                    .windows(phrase.len())
                    .position(|words| words.iter().zip(phrase).all(is_same));
                found.extend(start.map(|start| (start..start + phrase.len(), group.as_slice())));
            }
        }
        found
    }
}
