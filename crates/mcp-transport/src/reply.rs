//! What a call ends with, and its form on the wire.

use rmcp::model::{CallToolResult, ContentBlock, MetaObject};
use serde::{Serialize, Serializer};
use serde_json::{
    Value, json,
    value::{RawValue, to_raw_value},
};

/// A tool's success.
#[derive(Debug, Clone)]
pub struct Reply<T> {
    /// What the model reads.
    pub body: T,
    /// What only a user interface needs.
    pub meta: Meta,
}

impl<T> From<T> for Reply<T> {
    fn from(body: T) -> Self {
        Self { body, meta: Meta::default() }
    }
}

/// The entries of a result's `_meta`.
#[derive(Debug, Clone, Default)]
pub struct Meta(Vec<(&'static str, Box<RawValue>)>);

impl Meta {
    /// Adds an entry. A value that JSON cannot hold becomes null.
    pub fn with(mut self, name: &'static str, value: impl Serialize) -> Self {
        self.0.push((name, to_raw_value(&value).unwrap_or_default()));
        self
    }
}

/// Pairs that are written as a JSON object, with no map built for them.
#[derive(Debug, Clone)]
pub struct Object<I>(pub I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Object<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

impl Serialize for Meta {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// A tool's failure.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ToolError {
    /// What a program goes by.
    pub code: &'static str,
    /// What to do next, or that trying again is pointless.
    pub message: String,
}

impl ToolError {
    /// An argument is wrong, as `problem` says.
    pub fn invalid_arguments(problem: &str) -> Self {
        Self {
            code: "invalid_arguments",
            message: format!("{problem} Nothing was done; correct it and call again."),
        }
    }

    pub(crate) fn unwritable(error: serde_json::Error) -> Self {
        Self { code: "try_again", message: error.to_string() }
    }

    /// The error as clients get it.
    pub fn to_json(&self) -> Value {
        json!({ "ok": false, "code": self.code, "message": self.message })
    }
}

/// A call's end, with a reply already written as JSON.
pub(crate) type Written = Result<Reply<Box<RawValue>>, ToolError>;

impl<T: Serialize> Reply<T> {
    pub(crate) fn write(self, ignored_arguments: Vec<String>) -> Written {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Whole<T> {
            #[serde(flatten)]
            own: T,
            ignored_arguments: Vec<String>,
        }
        let body = to_raw_value(&Whole { own: self.body, ignored_arguments });
        Ok(Reply { body: body.map_err(ToolError::unwritable)?, meta: self.meta })
    }
}

/// MCP's `CallToolResult`. Hosts show a model either the text or the structure, so each is complete.
/// An error is text only, because clients hold any structure to the tool's schema.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct WireResult {
    content: [Text; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    structured_content: Option<Box<RawValue>>,
    is_error: bool,
    #[serde(rename = "_meta", skip_serializing_if = "Option::is_none")]
    meta: Option<Meta>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "text")]
struct Text {
    text: String,
}

impl From<Written> for WireResult {
    fn from(outcome: Written) -> Self {
        let (text, structured_content, meta) = match outcome {
            Ok(Reply { body, meta }) => (body.get().into(), Some(body), meta),
            Err(error) => (error.to_json().to_string(), None, Meta::default()),
        };
        Self {
            content: [Text { text }],
            is_error: structured_content.is_none(),
            structured_content,
            meta: Some(meta).filter(|meta| !meta.0.is_empty()),
        }
    }
}

impl TryFrom<WireResult> for CallToolResult {
    type Error = serde_json::Error;

    fn try_from(wire: WireResult) -> Result<Self, Self::Error> {
        let mut result = Self::success(wire.content.map(|it| ContentBlock::text(it.text)).into());
        result.is_error = Some(wire.is_error);
        result.structured_content =
            wire.structured_content.map(serde_json::to_value).transpose()?;
        if let Value::Object(meta) = serde_json::to_value(wire.meta)? {
            result.meta = Some(MetaObject(meta));
        }
        Ok(result)
    }
}
