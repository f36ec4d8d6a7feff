//! Whether a variant is the one that a member of staff names.

use shopwright_domain::{Product, Variant, text::words};
use shopwright_storage::Sieve;

/// A code beats any number of words.
const BY_CODE: usize = usize::MAX;
/// Words from this length on may differ in their last two letters, as plurals and cases do.
const INFLECTED_FROM: usize = 5;
/// The letters that two forms of a word start with alike.
const LEAST_SHARED: usize = 3;

#[derive(Clone)]
pub(super) struct Sought {
    code: String,
    words: Vec<String>,
}

fn is_same_word(a: &str, b: &str) -> bool {
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    if shared < LEAST_SHARED || a.contains(char::is_numeric) {
        return a == b;
    }
    let lengths = [a, b].map(|word| word.chars().count());
    let shorter = lengths[0].min(lengths[1]);
    let longer = lengths[0].max(lengths[1]);
    (shared == shorter && longer <= shared + 1)
        || (shorter >= INFLECTED_FROM && shared >= 4 && longer <= shared + 2)
}

impl Sought {
    pub(super) fn new(query: &str) -> Self {
        Self { code: query.trim().to_owned(), words: words(query) }
    }

    /// What has over half of the words has one of any half of them. The longer ones tell more.
    pub(super) fn sieve(&self) -> Sieve {
        let mut words = self.words.clone();
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        words.truncate(words.len().div_ceil(2));
        let start = |word: String| match word.contains(char::is_numeric) {
            true => word,
            false => word.chars().take(LEAST_SHARED).collect(),
        };
        Sieve::AnyWordStarting(words.into_iter().map(start).collect())
    }

    /// Whether `score` is that of a variant which has all that was named.
    pub(super) fn is_full(&self, score: usize) -> bool {
        score >= self.words.len().max(1)
    }

    pub(super) fn best_in(&self, product: &Product) -> usize {
        let lacking = self.lacking(product);
        product
            .variants
            .iter()
            .map(|variant| self.score_given(&lacking, product, variant))
            .max()
            .unwrap_or(0)
    }

    /// How many of the words it has; 0 unless that is over half.
    pub(super) fn score(&self, product: &Product, variant: &Variant) -> usize {
        self.score_given(&self.lacking(product), product, variant)
    }

    fn lacking(&self, product: &Product) -> Vec<&str> {
        let own = words(&Vec::from_iter(product.names()).join(" "));
        self.words
            .iter()
            .map(String::as_str)
            .filter(|word| !own.iter().any(|it| is_same_word(word, it)))
            .collect()
    }

    fn score_given(&self, lacking: &[&str], product: &Product, variant: &Variant) -> usize {
        let is_code = |code: &str| {
            code.eq_ignore_ascii_case(&self.code)
                || (!code.is_ascii() && code.to_lowercase() == self.code.to_lowercase())
        };
        if variant.codes().chain([&*product.source_id]).any(is_code) {
            return BY_CODE;
        }
        let own = Vec::from_iter(variant.labels().flat_map(words));
        let found = self.words.len()
            - lacking.iter().filter(|word| !own.iter().any(|it| is_same_word(word, it))).count();
        if found * 2 > self.words.len() { found } else { 0 }
    }
}
