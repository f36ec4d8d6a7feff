//! The catalog's words as written: what typos are corrected to, and what gets a vector of its own.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{language::LEXICON, token::Token};

/// In a large catalog, rarer words are mostly model names, which mean nothing to the encoder.
const EMBEDDED_FROM_USES: u32 = 3;
const LARGE_CATALOG: usize = 2_000;

#[derive(Serialize, Deserialize)]
pub(crate) struct Vocabulary {
    /// By length.
    spellings: Vec<Spelling>,
    /// In alphabetical order.
    embedded: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Spelling {
    length: usize,
    /// A bit for each letter, to pass over most words without comparing them.
    letters: u64,
    uses: u32,
    word: String,
}

#[derive(Default)]
pub(super) struct WordCounts(HashMap<String, Uses>);

#[derive(Default)]
struct Uses {
    strong: u32,
    all: u32,
}

impl WordCounts {
    pub(super) fn count(&mut self, tokens: &[Token], is_strong: bool) {
        for token in tokens.iter().filter(|token| token.text.chars().all(char::is_alphabetic)) {
            let uses = match self.0.get_mut(&token.text) {
                Some(uses) => uses,
                None => self.0.entry(token.text.clone()).or_default(),
            };
            uses.all += 1;
            uses.strong += u32::from(is_strong);
        }
    }

    pub(super) fn into_vocabulary(mut self, products: usize) -> Vocabulary {
        let from_uses = if products < LARGE_CATALOG { 1 } else { EMBEDDED_FROM_USES };
        let common =
            self.0.iter().filter(|(word, uses)| uses.strong >= from_uses && word.len() > 1);
        let mut embedded: Vec<String> = common.map(|(word, _)| word.clone()).collect();
        embedded.sort_unstable();
        // A misspelled synonym should still find its concept.
        for word in LEXICON.languages.iter().flat_map(|language| language.words()) {
            self.0.entry(word.to_owned()).or_default();
        }
        let spelling = |(word, uses): (String, Uses)| Spelling {
            length: word.chars().count(),
            letters: letters(&word),
            uses: uses.all,
            word,
        };
        let mut spellings: Vec<Spelling> = self.0.into_iter().map(spelling).collect();
        spellings.sort_unstable_by(|a, b| (a.length, &a.word).cmp(&(b.length, &b.word)));
        Vocabulary { spellings, embedded }
    }
}

fn letters(word: &str) -> u64 {
    word.chars().fold(0, |letters, letter| letters | 1 << (u32::from(letter) % 64))
}

impl Vocabulary {
    pub(crate) fn embedded(&self) -> &[String] {
        &self.embedded
    }

    /// The word that `typo` most likely stands for. People seldom get the first letter wrong, and
    /// changing one letter of a short word mostly gives another real word.
    pub(crate) fn correct(&self, typo: &str) -> Option<&str> {
        let (length, own_letters, first) =
            (typo.chars().count(), letters(typo), typo.chars().next()?);
        let max_edits = match length {
            0..4 => return None,
            4..8 => 1,
            8.. => 2,
        };
        let start =
            self.spellings.partition_point(|known| known.length + max_edits < length.max(5));
        let near =
            self.spellings[start..].iter().take_while(|known| known.length <= length + max_edits);
        near.filter(|known| (known.letters ^ own_letters).count_ones() as usize <= 2 * max_edits)
            .filter(|known| known.word.starts_with(first))
            .filter(|known| length > 5 || known.length != length || known.letters == own_letters)
            .map(|known| (strsim::osa_distance(typo, &known.word), known))
            // What the catalog itself never says is a less likely meaning.
            .filter(|(edits, known)| {
                *edits <= if known.uses > 0 { max_edits } else { usize::from(length >= 7) }
            })
            .min_by_key(|(edits, known)| {
                (*edits, known.letters != own_letters, std::cmp::Reverse(known.uses))
            })
            .map(|(_, known)| known.word.as_str())
    }
}
