//! A server's tools, and what every call of one goes through.

use std::{sync::Arc, time::Instant};

use futures_util::{FutureExt, future::BoxFuture};
use rmcp::model::{MetaObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

use crate::{
    arguments::{self, Conformed},
    call_log::{self, Observer},
    caller::Caller,
    reply::{Reply, ToolError},
    schema,
};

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

/// A call named a tool that is not there.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no such tool; the tools are {0}")]
pub struct UnknownTool(String);

type Handler = Box<
    dyn Fn(Caller, Conformed) -> BoxFuture<'static, Result<Reply<Value>, ToolError>> + Send + Sync,
>;

/// A tool in a toolbox.
pub struct Listing {
    tool: Tool,
    effect: Effect,
    scope: Option<&'static str>,
    handler: Handler,
}

/// An MCP App: a page in which a host shows the results of tools.
pub struct App {
    /// Its `ui://` address.
    pub uri: &'static str,
    /// What a host calls it.
    pub name: &'static str,
    /// The whole page.
    pub html: &'static str,
    /// The origins that it loads pictures from. It may load nothing else.
    pub image_origins: Box<dyn Fn() -> BoxFuture<'static, Vec<String>> + Send + Sync>,
}

/// The tools of one server.
pub struct Toolbox {
    pub(crate) name: &'static str,
    pub(crate) instructions: &'static str,
    pub(crate) new_session: Option<Box<dyn Fn() -> String + Send + Sync>>,
    pub(crate) app: Option<App>,
    logged_arguments: &'static [&'static str],
    observer: Option<Arc<dyn Observer>>,
    entries: Vec<Listing>,
}

impl Toolbox {
    /// An empty toolbox. `instructions` tell a model how the tools fit together.
    pub fn new(name: &'static str, instructions: &'static str) -> Self {
        let entries = Vec::new();
        Self {
            name,
            instructions,
            new_session: None,
            app: None,
            logged_arguments: &[],
            observer: None,
            entries,
        }
    }

    /// Gives each HTTP client that sends `initialize` an `Mcp-Session-Id` from `mint`.
    pub fn with_sessions(self, mint: impl Fn() -> String + Send + Sync + 'static) -> Self {
        Self { new_session: Some(Box::new(mint)), ..self }
    }

    /// Serves `app` as a resource.
    pub fn with_app(self, app: App) -> Self {
        Self { app: Some(app), ..self }
    }

    /// Lets the call log show the text of these arguments, which are ids and choices.
    pub fn logging(self, logged_arguments: &'static [&'static str]) -> Self {
        Self { logged_arguments, ..self }
    }

    /// Tells `observer` of every call.
    pub fn observe(&mut self, observer: Arc<dyn Observer>) {
        self.observer = Some(observer);
    }

    /// Adds a tool. Its schemas come from its types, and its arguments are checked against theirs.
    pub fn add<A, R, F>(
        &mut self,
        spec: ToolSpec,
        run: impl Fn(Caller, A) -> F + Send + Sync + 'static,
    ) -> &mut Listing
    where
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
        let handler = move |caller, Conformed { known, unknown }| {
            let running =
                serde_json::from_value(Value::Object(known)).map(|typed| run(caller, typed));
            let unreadable = |error| ToolError::invalid_arguments(&format!("{error}."));
            async move { running.map_err(unreadable)?.await?.into_json(unknown) }.boxed()
        };
        self.entries.push_mut(Listing { tool, effect, scope: None, handler: Box::new(handler) })
    }

    /// The tools that `caller` may call, as `tools/list` gives them.
    pub fn tools(&self, caller: &Caller) -> impl Iterator<Item = &Tool> {
        self.entries.iter().filter(|entry| entry.admits(caller)).map(|entry| &entry.tool)
    }

    /// Calls the tool `name`. One that `caller` may not call is, to them, not there.
    pub async fn call(
        &self,
        name: &str,
        caller: Caller,
        arguments: Map<String, Value>,
    ) -> Result<Result<Reply<Value>, ToolError>, UnknownTool> {
        self.call_if(Ok(()), name, caller, arguments).await
    }

    /// A call that is not `admitted` is logged like any other.
    pub(crate) async fn call_if(
        &self,
        admitted: Result<(), ToolError>,
        name: &str,
        caller: Caller,
        arguments: Map<String, Value>,
    ) -> Result<Result<Reply<Value>, ToolError>, UnknownTool> {
        let started = Instant::now();
        let nothing = Map::new();
        let entry = self.entries.iter().find(|entry| entry.tool.name == name);
        let Some(entry) = entry.filter(|entry| entry.admits(&caller)) else {
            let known = entry.map_or("?", |entry| &entry.tool.name);
            self.record(
                call_log::Entry::new(&caller, &nothing, &[]),
                known,
                "unknown_tool",
                started,
            );
            return Err(UnknownTool(
                Vec::from_iter(self.tools(&caller).map(|it| &*it.name)).join(", "),
            ));
        };
        let read = admitted.and_then(|()| entry.read(arguments));
        let logged = read.as_ref().map_or(&nothing, |read| &read.known);
        let logged = call_log::Entry::new(&caller, logged, self.logged_arguments);
        let outcome = async { (entry.handler)(caller, read?).await }.await;
        self.record(
            logged,
            name,
            outcome.as_ref().map_or_else(|error| error.code, |_| "ok"),
            started,
        );
        Ok(outcome)
    }

    fn record(&self, entry: call_log::Entry, tool: &str, outcome: &'static str, started: Instant) {
        let took = started.elapsed();
        entry.write(tool, outcome, took);
        if let Some(observer) = &self.observer {
            observer.called(tool, outcome, took);
        }
    }
}

impl Listing {
    /// Only a caller with `scope` sees the tool, or can call it.
    pub fn needs(&mut self, scope: &'static str) {
        self.scope = Some(scope);
    }

    /// A host shows the tool's results in the app at `uri`.
    pub fn shown_in(&mut self, uri: &str) {
        self.link_to(uri, json!({ "resourceUri": uri }));
    }

    /// A host lets the app at `uri` call the tool, and hides it from the model.
    pub fn only_for(&mut self, uri: &str) {
        self.link_to(uri, json!({ "resourceUri": uri, "visibility": ["app"] }));
    }

    /// Some hosts read only the flat key.
    fn link_to(&mut self, uri: &str, ui: Value) {
        let meta = [("ui".into(), ui), ("ui/resourceUri".into(), uri.into())];
        self.tool.meta = Some(MetaObject(Map::from_iter(meta)));
    }

    fn admits(&self, caller: &Caller) -> bool {
        self.scope.is_none_or(|scope| caller.has_scope(scope))
    }

    fn read(&self, given: Map<String, Value>) -> Result<Conformed, ToolError> {
        let is_blank_figure = |(name, value): &(&String, &Value)| {
            let kind = self.tool.input_schema["properties"][name]["type"].as_str();
            matches!(kind, Some("number" | "boolean"))
                && value.as_str().is_some_and(|it| it.trim().is_empty())
        };
        // A blank amount must not come to mean all of it.
        if let Some((name, _)) =
            given.iter().find(is_blank_figure).filter(|_| self.effect == Effect::MovesMoney)
        {
            return Err(ToolError::invalid_arguments(&format!(
                "{name} is blank; give it a value or leave it out."
            )));
        }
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
        Ok(read)
    }
}
