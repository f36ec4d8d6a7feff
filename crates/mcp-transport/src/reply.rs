//! What a call ends with, and its form on the wire.

use rmcp::model::{CallToolResult, ContentBlock, MetaObject};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

/// Most metadata fits, and so is not copied as it grows.
const USUAL_BYTES: usize = 4 << 10;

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
pub struct Meta(
    /// The members of a JSON object, each after a comma.
    Vec<u8>,
);

impl Meta {
    /// Adds an entry, unless JSON cannot hold `value`.
    pub fn with(mut self, name: &'static str, value: impl Serialize) -> Self {
        let before = self.0.len();
        self.0.reserve(USUAL_BYTES.saturating_sub(before));
        self.0.push(b',');
        let named = serde_json::to_writer(&mut self.0, name);
        self.0.push(b':');
        if named.and_then(|()| serde_json::to_writer(&mut self.0, &value)).is_err() {
            self.0.truncate(before);
        }
        self
    }

    /// The entries, if there are any.
    pub fn to_map(&self) -> Option<Map<String, Value>> {
        serde_json::from_slice(&[b"{", self.0.get(1..)?, b"}"].concat()).ok()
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

/// A call's end, with the reply's body as JSON text. Hosts show a model either the text or the
/// structure of a result, so each is complete. An error is text only, because clients hold any
/// structure to the tool's schema.
pub(crate) struct Written(pub(crate) Result<Reply<String>, ToolError>);

impl<T: Serialize> Reply<T> {
    pub(crate) fn write(self, ignored_arguments: Vec<String>) -> Result<Reply<String>, ToolError> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Whole<T> {
            #[serde(flatten)]
            own: T,
            ignored_arguments: Vec<String>,
        }
        let body = serde_json::to_string(&Whole { own: self.body, ignored_arguments });
        Ok(Reply { body: body.map_err(ToolError::unwritable)?, meta: self.meta })
    }
}

impl Written {
    pub(crate) fn into_result(self) -> serde_json::Result<CallToolResult> {
        let Reply { body, meta } = match self.0 {
            Ok(reply) => reply,
            Err(error) => {
                return Ok(CallToolResult::error(vec![ContentBlock::text(
                    error.to_json().to_string(),
                )]));
            }
        };
        let structure = serde_json::from_str(&body)?;
        let mut result = CallToolResult::success(vec![ContentBlock::text(body)]);
        (result.structured_content, result.meta) = (Some(structure), meta.to_map().map(MetaObject));
        Ok(result)
    }

    /// Appends the members of the same result, without building it.
    pub(crate) fn write_members(&self, out: &mut Vec<u8>) -> serde_json::Result<()> {
        out.extend(br#""content":[{"type":"text","text":"#);
        match &self.0 {
            Ok(Reply { body, meta }) => {
                serde_json::to_writer(&mut *out, body)?;
                out.extend(br#"}],"isError":false,"structuredContent":"#);
                out.extend(body.as_bytes());
                if let Some(members) = meta.0.get(1..) {
                    out.extend(br#","_meta":{"#);
                    out.extend(members);
                    out.push(b'}');
                }
            }
            Err(error) => {
                serde_json::to_writer(&mut *out, &error.to_json().to_string())?;
                out.extend(br#"}],"isError":true"#);
            }
        }
        Ok(())
    }
}
