//! Corrects the words that neither the catalog nor a language knows.

use super::scripts;
use crate::{
    Index,
    index::{Field, Name},
    intent::Catalog,
    language::{LEXICON, Reading},
    token::{Gap, Kind, Token, is_attached},
};

/// Shorter pieces are words by chance.
const SHORTEST_PIECE: usize = 3;
const LONGEST_COMPOUND: usize = 30;

/// Replaces each unknown word by a close one, or by the two that it runs together. Returns what was
/// replaced, and by what.
pub(super) fn correct(
    index: &Index,
    tokens: &mut Vec<Token>,
    is_exempt: impl Fn(usize) -> bool,
) -> Vec<(String, String)> {
    let mut corrections = Vec::new();
    for position in (0..tokens.len()).rev().filter(|position| !is_exempt(*position)) {
        let token = &tokens[position];
        if token.kind != Kind::Word || is_in_a_code(tokens, position) || is_a_word(index, token) {
            continue;
        }
        let word = || respell(index, tokens, position).or_else(|| in_other_script(index, token));
        if let Some(words) = split(index, token).or_else(|| Some(vec![word()?])) {
            let texts = Vec::from_iter(words.iter().map(|word| word.text.as_str()));
            corrections.insert(0, (token.text.clone(), texts.join(" ")));
            tokens.splice(position..=position, words);
        }
    }
    corrections
}

pub(super) fn is_known(index: &Index, token: &Token) -> bool {
    is_a_word(index, token) || is_in(index, token, &[Field::Pairs])
}

fn is_a_word(index: &Index, token: &Token) -> bool {
    is_in(index, token, &Field::TEXT) || LEXICON.knows(&token.text)
}

/// A spelling that stands beside the word's neighbour in some title goes before a likelier one.
fn respell(index: &Index, tokens: &[Token], position: usize) -> Option<Token> {
    let typo = &tokens[position];
    if is_in(index, typo, &[Field::Pairs]) || is_half_a_word(index, tokens, position) {
        return None;
    }
    let spelled = |text: &&str| Token { text: (*text).into(), ..typo.clone() };
    let before = tokens[..position].last();
    let after = tokens.get(position + 1);
    let fits = |word: &Token| {
        let is_content =
            |other: &&Token| other.kind == Kind::Word && other.text.len() >= SHORTEST_PIECE;
        before.filter(is_content).is_some_and(|before| index.has_pair(before, word))
            || after.filter(is_content).is_some_and(|after| index.has_pair(word, after))
    };
    let likely = index.vocabulary.likely(&typo.text, |word| is_sold(index, word));
    let possible = || (tokens.len() > 1).then(|| index.vocabulary.possible(&typo.text));
    (likely.iter().map(spelled).find(fits))
        .or_else(|| possible()?.iter().map(spelled).find(fits))
        .or_else(|| likely.first().map(spelled))
}

fn in_other_script(index: &Index, token: &Token) -> Option<Token> {
    let spelled = |text: String| Token { text, ..token.clone() };
    let retyped =
        scripts::in_other_layout(&token.text).map(spelled).filter(|it| is_a_word(index, it));
    retyped.or_else(|| scripts::in_latin(index, &token.text).map(String::from).map(spelled))
}

fn is_sold(index: &Index, word: &str) -> bool {
    let name = Name::new(Reading::of_text(word), word);
    let mut senses = name.mentions.iter().flat_map(|mention| &mention.senses);
    senses.any(|sense| index.keywords.has(Field::Concepts, sense.id()))
}

fn is_in(index: &Index, token: &Token, fields: &[Field]) -> bool {
    index
        .stems(token)
        .iter()
        .any(|stem| fields.iter().any(|field| index.keywords.has(*field, stem)))
}

fn is_in_a_code(tokens: &[Token], position: usize) -> bool {
    let has_digit = |position: usize| tokens[position].text.contains(char::is_numeric);
    has_digit(position)
        || (is_attached(tokens, position) && has_digit(position - 1))
        || (is_attached(tokens, position + 1) && has_digit(position + 1))
}

/// With a neighbour it makes a word of the titles, which the search finds by itself.
fn is_half_a_word(index: &Index, tokens: &[Token], position: usize) -> bool {
    tokens[position.saturating_sub(1)..].windows(2).take(position.min(1) + 1).any(|pair| {
        let whole = Token { text: [&*pair[0].text, &pair[1].text].concat(), ..pair[0].clone() };
        pair[1].gap <= Gap::Space && pair[1].text != "s" && is_in(index, &whole, &[Field::Title])
    })
}

/// The two words that `token` runs together, if some title has them side by side.
fn split(index: &Index, token: &Token) -> Option<Vec<Token>> {
    let length = Some(token.text.chars().count()).filter(|it| *it <= LONGEST_COMPOUND)?;
    let cuts = token.text.char_indices().take((length + 1).saturating_sub(SHORTEST_PIECE));
    cuts.skip(SHORTEST_PIECE).find_map(|(cut, _)| {
        let (first, second) = token.text.split_at(cut);
        let first = Token { text: first.into(), ..token.clone() };
        let second = Token { text: second.into(), gap: Gap::Space, ..token.clone() };
        let is_titled = |word| is_in(index, word, &[Field::Title]);
        (is_titled(&first) && is_titled(&second) && index.has_pair(&first, &second))
            .then(|| vec![first, second])
    })
}
