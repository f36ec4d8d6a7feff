//! A server's tools, and what every call of one goes through.

use std::{sync::Arc, time::Instant};

use futures_util::{FutureExt, future::BoxFuture};
use rmcp::model::{CallToolResult, ContentBlock, MetaObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

use crate::{
    Asker, arguments,
    schema::{self, IGNORED_ARGUMENTS},
};

/// What the transport knows of who calls.
#[derive(Debug, Clone)]
pub struct Caller {
    /// Where the call comes from.
    pub origin: Origin,
    /// How to ask their user, if their client can.
    pub asker: Option<Asker>,
}

/// Where a call comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// The user who started the process, over stdio or the command line.
    Local,
    /// Anyone, over HTTP.
    Remote {
        /// The `Mcp-Session-Id` that they sent. Nothing has checked it.
        session: Option<String>,
    },
}

/// How a tool presents itself.
#[derive(Debug, Clone, Copy)]
pub struct ToolSpec {
    /// What a call names.
    pub name: &'static str,
    /// What a host shows to people.
    pub title: &'static str,
    /// All that a model knows of it.
    pub description: &'static str,
    /// What a call does to the world.
    pub effect: Effect,
}

/// What a call does to the world. The MCP annotations follow from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Nothing.
    Reads,
    /// It adds something, and again when repeated.
    Adds,
    /// It replaces or removes something. A repeat changes nothing more.
    Replaces,
    /// It commits someone to pay, once. An unknown argument is refused, since it may have been
    /// meant to hold the payment back.
    MovesMoney,
}

/// A tool's success.
#[derive(Debug, Clone)]
pub struct Reply<T> {
    /// What the model reads.
    pub body: T,
    /// What only a user interface needs.
    pub meta: Map<String, Value>,
}

impl<T> From<T> for Reply<T> {
    fn from(body: T) -> Self {
        Self { body, meta: Map::new() }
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

    /// The error as clients get it.
    pub fn to_json(&self) -> Value {
        json!({ "ok": false, "code": self.code, "message": self.message })
    }
}

/// A call named a tool that is not there.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no such tool; the tools are {0}")]
pub struct UnknownTool(String);

type Outcome = Result<Reply<Value>, ToolError>;
type Handler = Box<dyn Fn(Caller, Map<String, Value>) -> BoxFuture<'static, Outcome> + Send + Sync>;

struct Entry {
    tool: Tool,
    effect: Effect,
    handler: Handler,
}

/// The tools of one server.
pub struct Toolbox {
    pub(crate) name: &'static str,
    pub(crate) instructions: &'static str,
    pub(crate) new_session: Option<Box<dyn Fn() -> String + Send + Sync>>,
    entries: Vec<Entry>,
}

impl Toolbox {
    /// An empty toolbox. `instructions` tell a model how the tools fit together.
    pub fn new(name: &'static str, instructions: &'static str) -> Self {
        Self { name, instructions, new_session: None, entries: Vec::new() }
    }

    /// Gives each HTTP client that sends `initialize` an `Mcp-Session-Id` from `mint`.
    pub fn with_sessions(self, mint: impl Fn() -> String + Send + Sync + 'static) -> Self {
        Self { new_session: Some(Box::new(mint)), ..self }
    }

    /// Adds a tool. Its schemas come from its types, and its arguments are checked against theirs.
    pub fn add<A, R, F>(
        &mut self,
        spec: ToolSpec,
        run: impl Fn(Caller, A) -> F + Send + Sync + 'static,
    ) where
        A: DeserializeOwned + JsonSchema,
        R: Serialize + JsonSchema,
        F: Future<Output = Result<Reply<R>, ToolError>> + Send + 'static,
    {
        let ToolSpec { name, title, description, effect } = spec;
        let annotations = ToolAnnotations::new()
            .read_only(effect == Effect::Reads)
            .destructive(matches!(effect, Effect::Replaces | Effect::MovesMoney))
            .idempotent(effect != Effect::Adds)
            .open_world(effect == Effect::MovesMoney);
        let tool = Tool::new(name, description, schema::for_arguments::<A>())
            .with_title(title)
            .with_raw_output_schema(Arc::new(schema::for_reply::<R>()))
            .with_annotations(annotations);
        let handler = move |caller, arguments| {
            let running =
                serde_json::from_value(Value::Object(arguments)).map(|typed| run(caller, typed));
            async move {
                let unreadable = |error| ToolError::invalid_arguments(&format!("{error}."));
                let Reply { body, meta } = running.map_err(unreadable)?.await?;
                let unwritable = |error: serde_json::Error| ToolError {
                    code: "try_again",
                    message: error.to_string(),
                };
                Ok(Reply { body: serde_json::to_value(body).map_err(unwritable)?, meta })
            }
            .boxed()
        };
        self.entries.push(Entry { tool, effect, handler: Box::new(handler) });
    }

    /// The tools, as `tools/list` gives them.
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.entries.iter().map(|entry| &entry.tool)
    }

    /// Calls the tool `name`.
    pub async fn call(
        &self,
        name: &str,
        caller: Caller,
        arguments: Map<String, Value>,
    ) -> Result<Outcome, UnknownTool> {
        let Some(entry) = self.entries.iter().find(|entry| entry.tool.name == name) else {
            return Err(UnknownTool(
                self.tools().map(|tool| &*tool.name).collect::<Vec<_>>().join(", "),
            ));
        };
        let started = Instant::now();
        let outcome = entry.call(caller, arguments).await;
        let code = outcome.as_ref().map_or_else(|error| error.code, |_| "ok");
        tracing::debug!("{name}: {code} in {:?}", started.elapsed());
        Ok(outcome)
    }
}

impl Entry {
    async fn call(&self, caller: Caller, given: Map<String, Value>) -> Outcome {
        let read = arguments::conform(&self.tool.input_schema, given);
        let read = read.map_err(|problem| ToolError::invalid_arguments(&problem))?;
        if self.effect == Effect::MovesMoney && !read.unknown.is_empty() {
            let known =
                self.tool.input_schema["properties"].as_object().into_iter().flat_map(Map::keys);
            let problem = format!(
                "This tool does not take {:?}. It takes {:?}.",
                read.unknown,
                Vec::from_iter(known)
            );
            return Err(ToolError::invalid_arguments(&problem));
        }
        let mut reply = (self.handler)(caller, read.known).await?;
        if let Value::Object(body) = &mut reply.body {
            body.insert(IGNORED_ARGUMENTS.into(), read.unknown.into());
        }
        Ok(reply)
    }
}

/// Hosts show a model either the text or the structure, so each is complete. An error is text only,
/// because clients hold any structure to the tool's schema.
pub(crate) fn to_result(outcome: Outcome) -> CallToolResult {
    match outcome {
        Ok(Reply { body, meta }) => {
            let text = serde_json::to_string(&body).unwrap_or_default();
            let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
            result.structured_content = Some(body);
            result.meta = (!meta.is_empty()).then_some(MetaObject(meta));
            result
        }
        Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_json().to_string())]),
    }
}
