//! Splits text into words, numbers and signs, the same way for catalogs and queries.

mod fraction;

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

const SIGNS: &str = "$€₽£¥₹%\"″”°<>≤≥";
/// What stands between the numbers of a dimension. The second is Cyrillic.
const TIMES: [char; 4] = ['x', 'х', '×', '*'];
/// Cyrillic letters, and the Latin ones that look the same in capitals.
const LOOKALIKES: [&str; 2] = ["авекмнорстух", "abekmhopctyx"];
/// Letters after a number, up to this many, are its unit: `16gb`.
const MAX_UNIT_LETTERS: usize = 4;

#[derive(Debug, Clone, PartialEq, Hash)]
pub(crate) struct Token {
    /// In lower case and without accents.
    pub(crate) text: String,
    pub(crate) kind: Kind,
    /// What separates it from the token before.
    pub(crate) gap: Gap,
    /// Where it stands in the text.
    pub(crate) span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Word,
    Number,
    Sign,
}

/// Ordered by how firmly it separates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Gap {
    None,
    Hyphen,
    Space,
    /// The `x` of `3x2`.
    Times,
    /// `&`, `/` or `+`.
    And,
    /// A hyphen with a space beside it.
    Dash,
    /// A comma, a bracket or the like.
    Break,
}

pub(crate) fn tokenize(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = 0;
    let mut gap = Gap::Break;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let last = tokens.last();
        let after_number = last.is_some_and(|last| last.kind == Kind::Number);
        let ends_a_word = last.is_some_and(|last| {
            last.kind == Kind::Word && gap == Gap::None && last.span.end == start
        });
        let following = &rest[first.len_utf8()..];
        let is_times = last.is_some_and(|last| last.text.ends_with(|c: char| c.is_ascii_digit()))
            && gap <= Gap::Space
            && is_times_sign(first)
            && following.trim_start().starts_with(|c: char| c.is_ascii_digit());
        let is_open_end = first == '+' && after_number && gap == Gap::None;
        // "S24+" is said as "S24 plus".
        let is_plus = first == '+'
            && ends_a_word
            && !following.starts_with(|c: char| c == '+' || c.is_alphanumeric());
        let mut reading = None;
        let (kind, length) = if is_times {
            (None, first.len_utf8())
        } else if is_plus {
            reading = Some("plus".to_owned());
            (Some(Kind::Word), 1)
        } else if let Some((value, length)) =
            first.is_numeric().then(|| fraction::read(rest)).flatten()
        {
            reading = Some(value.to_string());
            (Some(Kind::Number), length)
        } else if first.is_alphanumeric() {
            let (kind, length) = measure(rest, gap == Gap::None);
            (Some(kind), length)
        } else {
            ((is_open_end || SIGNS.contains(first)).then_some(Kind::Sign), first.len_utf8())
        };
        match kind {
            Some(kind) => {
                let span = start..start + length;
                let text = reading.unwrap_or_else(|| fold(&rest[..length]));
                tokens.push(Token { text, kind, gap, span });
                gap = Gap::None;
            }
            None if is_times => gap = Gap::Times,
            None => gap = widen(gap, first),
        }
        start += length;
    }
    tokens
}

fn is_times_sign(sign: char) -> bool {
    sign.to_lowercase().all(|c| TIMES.contains(&c))
}

fn widen(gap: Gap, separator: char) -> Gap {
    let own = match separator {
        '-' | '‐' | '‑' | '–' | '—' => Gap::Hyphen,
        '&' | '/' | '+' => Gap::And,
        ',' | ';' | ':' | '|' | '(' | ')' | '[' | ']' | '!' | '?' | '•' => Gap::Break,
        _ => Gap::Space,
    };
    match (gap, own) {
        (Gap::Hyphen, Gap::Space) | (Gap::Space, Gap::Hyphen) => Gap::Dash,
        _ => gap.max(own),
    }
}

/// The kind and length of the token that `text` starts with.
fn measure(text: &str, is_unit: bool) -> (Kind, usize) {
    let word = run(text, |c| c.is_alphanumeric() || is_combining_mark(c));
    let number = run(text, |c| c.is_ascii_digit());
    let after = &text[number..word];
    let is_dimension = after.strip_prefix(is_times_sign);
    let stands_alone = is_dimension.is_some_and(|r| r.starts_with(|c: char| c.is_ascii_digit()))
        || (after.chars().count() <= MAX_UNIT_LETTERS && after.chars().all(char::is_alphabetic));
    if number > 0 && !is_unit && stands_alone {
        (Kind::Number, number)
    } else if number == word {
        (Kind::Number, word)
    } else {
        (Kind::Word, word_length(text, word))
    }
}

/// The length of a word whose letters and digits take `length`. A single letter keeps its signs, as
/// in `C++`, and a thread ends before the bolt's length, as in `M8x40`.
fn word_length(text: &str, length: usize) -> usize {
    let (word, after) = text.split_at(length);
    let mut tail = word.chars();
    let is_letter = tail.next().is_some_and(char::is_alphabetic);
    let tail = tail.as_str();
    if tail.is_empty() {
        let sign = ["+++", "++", "#"].into_iter().find(|sign| after.starts_with(sign));
        return length
            + sign
                .filter(|sign| !after[sign.len()..].starts_with(char::is_numeric))
                .map_or(0, str::len);
    }
    let size = run(tail, |c| c.is_ascii_digit());
    let is_thread = is_letter
        && size > 0
        && tail[size..]
            .strip_prefix(is_times_sign)
            .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    if is_thread { length - tail.len() + size } else { length }
}

/// The length of the leading characters that `belongs`, with the decimal marks between digits and
/// the apostrophes between letters.
fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    let mut previous = ' ';
    for (offset, c) in text.char_indices() {
        let next = || text[offset + c.len_utf8()..].chars().next().unwrap_or(' ');
        let joins = match c {
            '.' | ',' => previous.is_ascii_digit() && next().is_ascii_digit(),
            '\'' | '’' => previous.is_alphabetic() && next().is_alphabetic(),
            _ => belongs(c),
        };
        if !joins {
            return offset;
        }
        previous = c;
    }
    text.len()
}

fn fold(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii() && byte != b'\'') {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for c in text.chars().filter(|c| !matches!(c, '\'' | '’')) {
        decompose_compatible(c, |part| match part {
            // `й` is a letter of its own, not an accented `и`.
            '\u{306}' if folded.ends_with('и') => folded.replace_range(folded.len() - 2.., "й"),
            _ if is_combining_mark(part) || part.is_whitespace() => {}
            _ => folded.extend(part.to_lowercase()),
        });
    }
    if !folded.contains(|c: char| c.is_ascii_digit()) {
        return folded;
    }
    // Codes such as E27 are typed in either script.
    let [cyrillic, latin] = LOOKALIKES;
    let lookalike =
        |c: char| cyrillic.chars().zip(latin.chars()).find(|it| it.0 == c).map_or(c, |it| it.1);
    folded.chars().map(lookalike).collect()
}

/// The words and numbers of `text` joined by `separator`, for comparing names and values.
pub(crate) fn key(text: &str, separator: &str) -> String {
    let tokens = tokenize(text);
    let words = tokens.iter().filter(|token| token.kind != Kind::Sign).map(Token::plain);
    words.collect::<Vec<_>>().join(separator)
}

/// A SKU or barcode without its punctuation, or the zeros that pad a UPC into an EAN.
pub(crate) fn code(text: &str) -> String {
    let code = fold(&text.replace(|c: char| !c.is_alphanumeric(), ""));
    if code.len() >= 12 { code.trim_start_matches('0').to_owned() } else { code }
}

/// Whether the token at `position` follows the one before with no space between.
pub(crate) fn is_attached(tokens: &[Token], position: usize) -> bool {
    tokens.get(position).is_some_and(|token| token.gap <= Gap::Hyphen)
}

impl Token {
    /// The text, with one spelling for `7,5` and `7.5`, and for `3.0` and `3`.
    pub(crate) fn plain(&self) -> std::borrow::Cow<'_, str> {
        if self.kind != Kind::Number || !self.text.contains(['.', ',']) {
            return self.text.as_str().into();
        }
        let number = self.text.replace(',', ".");
        number.strip_suffix(".0").map_or(number.clone(), String::from).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_meet() {
        for (text, expected) in [
            ("Men's T-Shirt™ (Café)", "mens t shirt cafe"),
            ("Чёрный ЙОД", "черный йод"),
            ("7,32х2,44м", "7.32 2.44 м"),
            ("3 x 2, 3X2, 3,0×2", "3 2 3 2 3 2"),
            ("16GB DDR4 006R90321 2xl", "16 gb ddr4 006r90321 2 xl"),
            ("3 x ray", "3 x ray"),
        ] {
            assert_eq!(key(text, " "), expected);
        }
    }
}
