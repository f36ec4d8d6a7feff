//! Personal data. Each type prints masked; only `reveal` and storage see it whole.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::text;

const MAX_CHARS: usize = 300;

/// A contact detail that could not reach anybody. It does not repeat the value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("not {0}")]
pub struct InvalidContact(&'static str);

macro_rules! personal {
    ($(#[$doc:meta])* $name:ident, $what:literal, valid: $valid:expr, mask: $mask:expr) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
        pub struct $name(String);

        impl $name {
            /// The value in the clear.
            pub fn reveal(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = InvalidContact;

            fn from_str(raw: &str) -> Result<Self, InvalidContact> {
                let value = text::line(raw, MAX_CHARS);
                // A model that copies a masked value back must not replace the real one with it.
                let valid = $valid(&value) && !value.contains("***");
                valid.then_some(Self(value)).ok_or(InvalidContact($what))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&$mask(&self.0))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

personal! {
    /// A person's name, shown as `A*** L***`.
    PersonName, "a name", valid: has_letter, mask: mask_words
}
personal! {
    /// An e-mail address, shown as `a***@example.com`.
    Email, "an e-mail address", valid: is_email, mask: mask_email
}
personal! {
    /// A phone number, shown as `***0123`.
    Phone, "a phone number", valid: is_phone, mask: mask_phone
}
personal! {
    /// A street and house number, shown as `1*** M*** S***`.
    Street, "a street address", valid: has_letter, mask: mask_words
}

personal! {
    /// Any other text that may identify someone, masked word by word.
    Private, "text", valid: is_not_empty, mask: mask_words
}

impl Email {
    /// What two spellings of one address have in common.
    pub fn lowercased(&self) -> String {
        self.0.to_lowercase()
    }
}

fn is_not_empty(value: &str) -> bool {
    !value.is_empty()
}

fn has_letter(value: &str) -> bool {
    value.contains(char::is_alphabetic)
}

fn is_email(value: &str) -> bool {
    value.split_once('@').is_some_and(|(user, domain)| {
        let is_label = |label: &str| {
            !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-')
        };
        !user.is_empty()
            && !user.contains([' ', '<', '>', ',', ';', ':', '"'])
            && domain.contains('.')
            && domain.split('.').all(is_label)
    })
}

fn is_phone(value: &str) -> bool {
    let digits = value.chars().filter(char::is_ascii_digit).count();
    // Enough for "ext."
    let letters = value.chars().filter(|c| c.is_alphabetic()).count();
    (7..=15).contains(&digits)
        && letters <= 4
        && value.chars().all(|c| c.is_alphanumeric() || " +-–‑().,#".contains(c))
}

fn mask_word(word: &str) -> String {
    word.chars().take(1).chain("***".chars()).collect()
}

fn mask_words(value: &str) -> String {
    value.split(' ').map(mask_word).collect::<Vec<_>>().join(" ")
}

fn mask_email(value: &str) -> String {
    let (user, domain) = value.split_once('@').unwrap_or((value, ""));
    format!("{}@{domain}", mask_word(user))
}

fn mask_phone(value: &str) -> String {
    let digits: Vec<char> = value.chars().filter(char::is_ascii_digit).collect();
    let shown = (digits.len() / 2).min(4);
    "***".chars().chain(digits[digits.len() - shown..].iter().copied()).collect()
}

/// Whether `text` holds what looks like a payment card's number, in groups or in one run.
pub fn holds_card_number(text: &str) -> bool {
    // Any kind of space or dash may stand between the groups, and what is invisible anywhere.
    let plain =
        |c: char| if matches!(c, '\u{2010}'..='\u{2015}' | '\u{2212}' | '_') { '-' } else { c };
    let visible =
        text.nfkc().filter(|c| !matches!(c, '\u{200c}' | '\u{200d}') && !is_combining_mark(*c));
    let text = text::line(&String::from_iter(visible.map(plain)), usize::MAX);
    text.split(|c: char| !c.is_ascii_digit() && !matches!(c, ' ' | '-' | '.' | '+')).any(|run| {
        // A leading plus marks a phone number.
        let run = run.split('+').next().unwrap_or(run);
        let groups: Vec<&str> = run.split([' ', '-', '.']).filter(|g| !g.is_empty()).collect();
        (0..groups.len()).any(|first| {
            let mut digits = String::new();
            groups[first..].iter().take_while(|group| group.len() >= 4).take(4).any(|group| {
                digits.push_str(group);
                is_card_number(digits.as_bytes())
            })
        })
    })
}

/// Thirteen digits are left out: that is a barcode far more often than a card.
fn is_card_number(digits: &[u8]) -> bool {
    let luhn_term = |(position, digit): (usize, &u8)| {
        let value = u32::from(digit - b'0') << (position % 2);
        value / 10 + value % 10
    };
    (14..=19).contains(&digits.len())
        && matches!(digits[0], b'2'..=b'6')
        && digits.iter().rev().enumerate().map(luhn_term).sum::<u32>() % 10 == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_type_prints_masked() {
        assert_eq!(format!("{:?}", "Иван Петров".parse::<PersonName>().unwrap()), "И*** П***");
        assert_eq!("ann@example.com".parse::<Email>().unwrap().to_string(), "a***@example.com");
        assert_eq!("+1 (555) 010-0123".parse::<Phone>().unwrap().to_string(), "***0123");
        assert_eq!("12 Main St".parse::<Street>().unwrap().to_string(), "1*** M*** S***");
    }

    #[test]
    fn what_reaches_nobody_is_refused() {
        for email in ["ann", "ann@", "ann@example", "a b@example.com", "a***@example.com"] {
            assert!(email.parse::<Email>().is_err(), "{email}");
        }
        assert!("call me".parse::<Phone>().is_err());
        assert!("4111 1111 1111 1111".parse::<Phone>().is_err());
    }

    #[test]
    fn card_numbers_are_told_from_other_numbers() {
        for text in ["card 4111 1111 1111 1111 12/29", "4111-1111-1111-1111", "378282246310005"] {
            assert!(holds_card_number(text), "{text}");
        }
        for gap in
            ["\u{a0}", "\u{200b}", "\u{202f}", "\u{200d}", "\t", "\n", "–", " - ", "\u{3000}"]
        {
            assert!(holds_card_number(&["4111", "1111", "1111", "1111"].join(gap)), "{gap:?}");
        }
        assert!(holds_card_number("４１１１ １１１１ １１１１ １１１１"));
        for text in ["+49 3012 3456 7890 12", "flat 12, 101000", "4111 1111 1111 1112"] {
            assert!(!holds_card_number(text), "{text}");
        }
    }
}
