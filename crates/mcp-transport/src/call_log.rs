//! One line for each call. Text is masked unless its argument is known to hold nothing personal.

use std::{fmt::Write, time::Duration};

use serde_json::{Map, Value};

use crate::caller::Caller;

const LONGEST_SHOWN: usize = 40;
/// More digits than this may be a phone or a card.
const MOST_DIGITS_SHOWN: usize = 6;

/// Is told of what a server does, to count it.
pub trait Observer: Send + Sync {
    /// A call of `tool` has ended, with `ok` or its error's code.
    fn called(&self, tool: &str, outcome: &'static str, took: Duration);

    /// An HTTP request was refused with `status` before it reached a tool.
    fn refused(&self, status: u16);
}

pub(crate) struct Entry {
    caller: String,
    address: Option<std::net::IpAddr>,
    arguments: String,
}

impl Entry {
    pub(crate) fn new(caller: &Caller, arguments: &Map<String, Value>, shown: &[&str]) -> Self {
        let mut text = String::new();
        for (name, value) in arguments {
            let _ = match value {
                Value::Bool(_) | Value::Number(_) => write!(text, "{name}={value} "),
                Value::String(word) if shown.contains(&&**name) && is_harmless(word) => {
                    write!(text, "{name}={word} ")
                }
                _ => write!(text, "{name}=*** "),
            };
        }
        text.pop();
        // An identity provider may name its users by their e-mail address.
        let caller_name = match caller.name().split_once('@') {
            Some((user, _)) => format!("{}:***", user.split(':').next().unwrap_or_default()),
            None => caller.name().escape_debug().to_string(),
        };
        Self { caller: caller_name, address: caller.address, arguments: text }
    }

    pub(crate) fn write(self, tool: &str, outcome: &str, took: Duration) {
        tracing::info!(
            target: "shopwright::calls",
            tool,
            caller = self.caller,
            address = self.address.map(tracing::field::display),
            arguments = self.arguments,
            outcome,
            micros = u64::try_from(took.as_micros()).unwrap_or(u64::MAX),
            "call"
        );
    }
}

/// A model may put anything into any argument.
fn is_harmless(word: &str) -> bool {
    let mut runs = word.split(|c: char| !c.is_ascii_digit());
    word.len() <= LONGEST_SHOWN
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_#".contains(c))
        && runs.all(|run| run.len() <= MOST_DIGITS_SHOWN)
        && word.chars().filter(char::is_ascii_digit).count() <= 8
}
