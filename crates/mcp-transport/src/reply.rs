//! What a call ends with, and its form on the wire.

use rmcp::model::{CallToolResult, ContentBlock, MetaObject};
use serde::Serialize;
use serde_json::{Map, Value, json};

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
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Meta(Map<String, Value>);

impl Meta {
    /// Adds an entry, unless JSON cannot hold `value`.
    pub fn with(self, name: &'static str, value: impl Serialize) -> Self {
        match serde_json::to_value(value) {
            Ok(value) => self.with_value(name, value),
            Err(_) => self,
        }
    }

    /// Adds an entry that is an object of `pairs`.
    pub fn with_object<V: Into<Value>>(
        self,
        name: &'static str,
        pairs: impl IntoIterator<Item = (String, V)>,
    ) -> Self {
        self.with_value(name, Value::from_iter(pairs))
    }

    /// The entries, if there are any.
    pub fn into_map(self) -> Option<Map<String, Value>> {
        (!self.0.is_empty()).then_some(self.0)
    }

    fn with_value(mut self, name: &'static str, value: Value) -> Self {
        self.0.insert(name.into(), value);
        self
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
    /// What only a user interface needs.
    pub meta: Meta,
}

impl ToolError {
    /// An error with no `_meta`.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), meta: Meta::default() }
    }

    /// An argument is wrong, as `problem` says.
    pub fn invalid_arguments(problem: &str) -> Self {
        Self::new(
            "invalid_arguments",
            format!("{problem} Nothing was done; correct it and call again."),
        )
    }

    /// The error as clients get it.
    pub fn to_json(&self) -> Value {
        json!({ "ok": false, "code": self.code, "message": self.message })
    }
}

impl<T: Serialize> Reply<T> {
    pub(crate) fn into_json(
        self,
        ignored_arguments: Vec<String>,
    ) -> Result<Reply<Value>, ToolError> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Whole<T> {
            #[serde(flatten)]
            own: T,
            ignored_arguments: Vec<String>,
        }
        let body = serde_json::to_value(Whole { own: self.body, ignored_arguments });
        Ok(Reply {
            body: body.map_err(|error| ToolError::new("try_again", error.to_string()))?,
            meta: self.meta,
        })
    }
}

/// Hosts show a model either the text or the structure of a result, so each is complete. An error
/// is text only, because clients hold any structure to the tool's schema.
pub(crate) fn to_result(
    outcome: Result<Reply<Value>, ToolError>,
) -> serde_json::Result<CallToolResult> {
    let (mut result, meta) = match outcome {
        Ok(Reply { body, meta }) => {
            let mut result =
                CallToolResult::success(vec![ContentBlock::text(serde_json::to_string(&body)?)]);
            result.structured_content = Some(body);
            (result, meta)
        }
        Err(error) => (
            CallToolResult::error(vec![ContentBlock::text(error.to_json().to_string())]),
            error.meta,
        ),
    };
    result.meta = meta.into_map().map(MetaObject);
    Ok(result)
}
