//! Sentences for the shopper. Their wording is data, under `messages/`.

use std::{collections::HashMap, fmt, sync::LazyLock};

#[expect(clippy::expect_used, reason = "the file is compiled in, and a test loads it")]
static ENGLISH: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    toml::from_str(include_str!("../messages/en.toml")).expect("the messages are well formed")
});

macro_rules! message {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Message::new($key, vec![$((stringify!($name), $value.to_string())),*])
    };
}

/// Something to tell the shopper, or the model that acts for them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    key: &'static str,
    values: Vec<(&'static str, String)>,
}

impl Message {
    pub(crate) fn new(key: &'static str, values: Vec<(&'static str, String)>) -> Self {
        Self { key, values }
    }
}

/// One pass over the template, so braces in a value stay text.
impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let template = ENGLISH.get(self.key).map_or(self.key, String::as_str);
        for (place, piece) in template.split(['{', '}']).enumerate() {
            let value = self.values.iter().find(|(name, _)| place % 2 == 1 && *name == piece);
            f.write_str(value.map_or(piece, |(_, value)| value))?;
        }
        Ok(())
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
    fn the_code_and_the_catalog_name_the_same_messages() {
        let code = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        let uses = code.split(concat!("message", "!(")).skip(1);
        let used: BTreeSet<&str> = uses.filter_map(|rest| rest.split('"').nth(1)).collect();
        assert_eq!(used, ENGLISH.keys().map(String::as_str).collect());
    }

    #[test]
    fn a_value_is_not_read_as_a_template() {
        let message = message!("line_removed", line = "{item}", item = "Mug");
        assert_eq!(message.to_string(), "Removed line {item}: Mug.");
    }
}
