//! Words that were typed in the other script: by their sound, or in the wrong keyboard layout.

use crate::Index;

/// The letters of the Russian layout, and what the same keys give in the English one.
const KEYS: [&str; 2] = ["йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm"];
/// Spellings that sound alike, each with the one that stands for both.
const SOUNDS: [(&str, &str); 11] = [
    ("sch", "sh"),
    ("ph", "f"),
    ("kh", "h"),
    ("ck", "k"),
    ("c", "k"),
    ("q", "k"),
    ("w", "v"),
    ("x", "ks"),
    ("y", "i"),
    ("z", "s"),
    ("'", ""),
];
/// Shorter words sound alike by chance.
const SHORTEST: usize = 3;

/// What `word` would be had the other layout been on.
pub(super) fn in_other_layout(word: &str) -> Option<String> {
    let [russian, english] = KEYS;
    let (typed, meant) = if word.is_ascii() { (english, russian) } else { (russian, english) };
    let other =
        |letter| typed.chars().zip(meant.chars()).find(|key| key.0 == letter).map(|key| key.1);
    word.chars().map(other).collect::<Option<String>>().filter(|it| it.chars().count() > SHORTEST)
}

/// The Latin word of the products' names that the Cyrillic `word` spells by its sound.
pub(super) fn in_latin<'a>(index: &'a Index, word: &str) -> Option<&'a str> {
    let wanted = Some(word).filter(|it| !it.is_ascii() && it.chars().count() >= SHORTEST)?;
    let wanted = sound(&deunicode::deunicode(wanted).to_lowercase());
    let spellings = SOUNDS.iter().filter(|(_, to)| !to.is_empty() && wanted.starts_with(to));
    let starts = spellings.filter_map(|(from, _)| from.chars().next()).chain(wanted.chars().next());
    let mut names = starts.flat_map(|start| index.vocabulary.names_starting(start));
    names.find(|name| name.len().abs_diff(wanted.len()) <= 2 && sound(name) == wanted)
}

fn sound(latin: &str) -> String {
    let spelled = SOUNDS.iter().fold(latin.to_owned(), |word, (from, to)| word.replace(from, to));
    let mut letters = Vec::from_iter(spelled.chars());
    letters.dedup();
    String::from_iter(letters)
}
