//! The languages that a shopper can be answered in.

use jiff::Timestamp;
use shopwright_preferences::Profile;
use strum::VariantArray;

/// A language that a shopper can be answered in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, VariantArray)]
#[allow(missing_docs, reason = "each is named")]
pub enum Language {
    #[default]
    English,
    Russian,
    Spanish,
}

impl Language {
    /// Every language.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The language with this code (`es`, `es-MX`) or this name.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        let name = name.split(['-', '_']).next()?;
        Self::ALL.iter().copied().find(|it| it.code() == name || it.names().contains(&name))
    }

    /// Its two-letter code.
    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Russian => "ru",
            Self::Spanish => "es",
        }
    }

    pub(crate) fn of(profile: &Profile, now: Timestamp) -> Self {
        profile.language(now).and_then(Self::named).unwrap_or_default()
    }

    fn names(self) -> &'static [&'static str] {
        match self {
            Self::English => &["english", "английский", "inglés", "ingles"],
            Self::Russian => &["russian", "русский", "ruso"],
            Self::Spanish => &["spanish", "español", "espanol", "castellano", "испанский"],
        }
    }
}
