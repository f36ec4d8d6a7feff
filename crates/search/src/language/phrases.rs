//! A table from runs of words to values.

use foldhash::HashMap;

use crate::token::{Gap, Token};

pub(crate) struct Phrases<T> {
    /// By first word: the other words and the value, longest phrase first.
    entries: HashMap<String, Vec<(Vec<String>, T)>>,
}

impl<T> Default for Phrases<T> {
    fn default() -> Self {
        Self { entries: HashMap::default() }
    }
}

impl<T> Phrases<T> {
    pub(crate) fn insert(&mut self, words: impl IntoIterator<Item = String>, value: T) {
        let mut words = words.into_iter();
        let Some(first) = words.next() else { return };
        let others: Vec<String> = words.collect();
        let entries = self.entries.entry(first).or_default();
        let position = entries.partition_point(|(longer, _)| longer.len() >= others.len());
        entries.insert(position, (others, value));
    }

    /// The phrases that `tokens` starts with, longest first, each with its length. `word` gives
    /// the form of the token at a position. No phrase spans a comma.
    pub(crate) fn matches<'t, 'w>(
        &'t self,
        tokens: &'w [Token],
        word: impl Fn(usize) -> &'w str,
    ) -> impl Iterator<Item = (&'t T, usize)> {
        let entries = if tokens.is_empty() { None } else { self.entries.get(word(0)) };
        entries.into_iter().flatten().filter_map(move |(others, value)| {
            let fits = |(other, position): (&String, usize)| {
                tokens.get(position).is_some_and(|token| token.gap < Gap::Break)
                    && word(position) == other
            };
            others.iter().zip(1..).all(fits).then_some((value, others.len() + 1))
        })
    }

    pub(crate) fn starting_with(&self, word: &str) -> impl Iterator<Item = &T> {
        self.entries.get(word).into_iter().flatten().map(|(_, value)| value)
    }

    /// Whether `word` is a phrase by itself.
    pub(crate) fn has_word(&self, word: &str) -> bool {
        self.entries
            .get(word)
            .and_then(|entries| entries.last())
            .is_some_and(|(others, _)| others.is_empty())
    }

    pub(crate) fn first_words(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// The words that stand in a phrase after its first.
    pub(crate) fn later_words(&self) -> impl Iterator<Item = &String> {
        self.entries.values().flatten().flat_map(|(others, _)| others)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.entries.values().flatten().map(|(_, value)| value)
    }
}
