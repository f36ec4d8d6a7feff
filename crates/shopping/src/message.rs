//! Sentences for the shopper. Their wording is data, one file per language under `messages/`.

use std::{collections::HashMap, fmt, sync::LazyLock};

macro_rules! message_files {
    ($($code:literal),*) => {
        [$(($code, include_str!(concat!("../messages/", $code, ".toml")))),*]
    };
}

/// The first is the default.
const FILES: &[(&str, &str)] = &message_files!["en", "ru", "es"];

#[expect(clippy::expect_used, reason = "the files are compiled in, and a test loads them")]
static CATALOGS: LazyLock<Vec<HashMap<String, String>>> = LazyLock::new(|| {
    FILES
        .iter()
        .map(|(_, file)| toml::from_str(file).expect("the messages are well formed"))
        .collect()
});

/// `name = value` fills in text, and `; name = messages` other messages.
macro_rules! message {
    ($key:literal $(, $name:ident = $value:expr)* $(,)? $(; $nested:ident = $messages:expr)*) => {
        $crate::Message {
            key: $key,
            values: vec![$((stringify!($name), $value.to_string())),*],
            nested: vec![$((stringify!($nested), $messages)),*],
        }
    };
}

/// A language that messages can be written in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Language(usize);

impl Language {
    /// The language with this code (`es`, `es-MX`) or this name, in English or in itself.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        let name = name.split(['-', '_']).next()?;
        let is_it = |place: &usize| {
            FILES[*place].0 == name
                || CATALOGS[*place]
                    .get("names")
                    .is_some_and(|all| all.split(", ").any(|own| own == name))
        };
        (0..FILES.len()).find(is_it).map(Self)
    }

    /// Its two-letter code.
    pub fn code(self) -> &'static str {
        FILES[self.0].0
    }

    pub(crate) fn codes() -> String {
        list(FILES.iter().map(|(code, _)| code))
    }
}

/// Something to tell the shopper, or the model that acts for them. It prints in English.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    pub(crate) key: &'static str,
    pub(crate) values: Vec<(&'static str, String)>,
    pub(crate) nested: Vec<(&'static str, Vec<Message>)>,
}

impl Message {
    /// The sentence in `language`. It is one pass over the template, so braces in a value stay text.
    pub fn render(&self, language: Language) -> String {
        let template = CATALOGS[language.0].get(self.key).map_or(self.key, String::as_str);
        let fill = |name: &str| {
            let text =
                self.values.iter().find(|(own, _)| *own == name).map(|(_, text)| text.clone());
            text.or_else(|| {
                let (_, messages) = self.nested.iter().find(|(own, _)| *own == name)?;
                Some(
                    messages
                        .iter()
                        .map(|message| message.render(language))
                        .collect::<Vec<_>>()
                        .join(" "),
                )
            })
        };
        let pieces = template.split(['{', '}']).enumerate();
        pieces
            .map(
                |(place, piece)| {
                    if place % 2 == 1 { fill(piece).unwrap_or_default() } else { piece.into() }
                },
            )
            .collect()
    }

    /// What a delivery or payment method is called. The one that stands in for none is translated.
    pub fn method_name(id: &str, name: &str) -> Self {
        if id == shopwright_domain::ARRANGED_ID {
            message!("arranged")
        } else {
            message!("verbatim", text = name)
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Language::default()))
    }
}

/// The items, separated by commas.
pub(crate) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// A caller's own text, made safe to repeat back.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", shopwright_domain::text::line(text, 80))
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, fs, path::Path};

    use super::*;

    fn sources(folder: &Path) -> String {
        let read = |path: &Path| {
            if path.is_dir() { sources(path) } else { fs::read_to_string(path).unwrap() }
        };
        fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
    }

    #[test]
    fn every_language_has_every_message_with_the_same_blanks() {
        let code = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        let uses = code.split(concat!("message", "!(")).skip(1);
        let used: BTreeSet<&str> =
            uses.filter_map(|rest| rest.split('"').nth(1)).chain(["names"]).collect();
        let blanks = |template: &str| {
            BTreeSet::from_iter(template.split(['{', '}']).skip(1).step_by(2).map(String::from))
        };
        for catalog in CATALOGS.iter() {
            assert_eq!(used, catalog.keys().map(String::as_str).collect());
            for (key, template) in catalog {
                assert_eq!(blanks(template), blanks(&CATALOGS[0][key]), "{template}");
            }
        }
    }

    #[test]
    fn a_value_is_not_read_as_a_template() {
        let message = message!("line_removed", line = "{item}", item = "Mug");
        assert_eq!(message.to_string(), "Removed line {item}: Mug.");
    }
}
