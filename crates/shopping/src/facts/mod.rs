//! What a shopper is told, as data. Each serialises as its `kind` and its fields, and each surface
//! puts it into words of its own.

mod notice;
mod refusal;

use std::fmt::Display;

use serde::Serializer;

pub use self::{
    notice::Notice,
    refusal::{Code, Refusal},
};

/// A caller's own text, made safe to repeat back.
pub(crate) fn echo(text: &str) -> String {
    shopwright_domain::text::line(text, 80)
}

fn as_text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn as_texts<S: Serializer>(values: &[impl Display], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().map(ToString::to_string))
}
