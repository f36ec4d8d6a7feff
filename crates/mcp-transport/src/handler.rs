//! A toolbox as rmcp sees it, and stdio.

use std::{
    io,
    sync::{Arc, OnceLock},
};

use axum::http::request::Parts;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, Implementation, InitializeRequestParams,
        InitializeResult, ListResourcesResult, ListToolsResult, MetaObject, PaginatedRequestParams,
        ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource,
        ResourceContents, ServerCapabilities, ServerConfig, Tool,
    },
    service::{RequestContext, ServerInitializeError},
};
use serde_json::{Map, Value, json};

use crate::{App, Asker, Caller, Toolbox, UnknownTool, http::CallLimit, reply::Written};

const APPS_EXTENSION: &str = "io.modelcontextprotocol/ui";
const APP_TYPE: &str = "text/html;profile=mcp-app";

/// Carried by an HTTP request that was let in.
pub(crate) struct Admission {
    pub(crate) caller: Caller,
    /// For `initialize` to leave the new session's id in.
    pub(crate) new_session: OnceLock<String>,
}

#[derive(Clone)]
pub(crate) enum Transport {
    /// With the name of its user.
    Stdio(String),
    Http(Option<CallLimit>),
}

#[derive(Clone)]
pub(crate) struct Handler {
    pub(crate) toolbox: Arc<Toolbox>,
    pub(crate) transport: Transport,
}

/// Serves `toolbox` on standard input and output to `user`, until the client closes them.
pub async fn serve_stdio(toolbox: Arc<Toolbox>, user: String) -> io::Result<()> {
    let handler = Handler { toolbox, transport: Transport::Stdio(user) };
    match handler.serve(rmcp::transport::io::stdio_pipes()).await {
        Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}

fn admission(context: &RequestContext<RoleServer>) -> Option<&Arc<Admission>> {
    context.extensions.get::<Parts>()?.extensions.get()
}

impl Handler {
    pub(crate) async fn call(
        &self,
        tool: &str,
        caller: Caller,
        arguments: Map<String, Value>,
    ) -> Result<Written, UnknownTool> {
        let admitted = match &self.transport {
            Transport::Http(Some(limit)) => limit.check(&caller),
            _ => Ok(()),
        };
        self.toolbox.call_if(admitted, tool, caller, arguments).await
    }

    fn caller(&self, context: &RequestContext<RoleServer>) -> Result<Caller, ErrorData> {
        match &self.transport {
            Transport::Stdio(user) => Ok(Caller::local(user.clone())),
            Transport::Http(_) => admission(context)
                .map(|admitted| admitted.caller.clone())
                .ok_or_else(|| ErrorData::internal_error("the request was not admitted", None)),
        }
    }
}

/// A host takes the policy from the resource, and ignores one on a tool.
async fn policy(app: &App) -> MetaObject {
    let policy =
        json!({ "csp": { "resourceDomains": (app.image_origins)().await }, "prefersBorder": true });
    MetaObject(Map::from_iter([("ui".into(), policy)]))
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities =
            ServerCapabilities::builder().enable_tools().enable_resources().build();
        let types = Map::from_iter([("mimeTypes".into(), json!([APP_TYPE]))]);
        capabilities.extensions =
            self.toolbox.app.as_ref().map(|_| [(APPS_EXTENSION.into(), types)].into());
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new(self.toolbox.name, env!("CARGO_PKG_VERSION")))
            .with_instructions(self.toolbox.instructions)
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        if let Some((admitted, mint)) = admission(&context).zip(self.toolbox.new_session.as_ref()) {
            admitted.new_session.get_or_init(mint);
        }
        context.peer.set_peer_info(request.clone());
        self.negotiate_initialize(&request)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.toolbox.tools(&self.caller(&context)?).cloned().collect(),
        ))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let mut resources = Vec::new();
        if let Some(app) = &self.toolbox.app {
            resources.push(
                Resource::new(app.uri, app.name)
                    .with_mime_type(APP_TYPE)
                    .with_meta(policy(app).await),
            );
        }
        Ok(ListResourcesResult::with_all_items(resources))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let Some(app) = self.toolbox.app.as_ref().filter(|app| app.uri == request.uri) else {
            let uri = json!({ "uri": request.uri });
            return Err(ErrorData::resource_not_found("there is no such resource", Some(uri)));
        };
        let contents = ResourceContents::text(app.html, app.uri).with_mime_type(APP_TYPE);
        Ok(ReadResourceResult::new(vec![contents.with_meta(policy(app).await)]).into())
    }

    /// rmcp asks this for the arguments that are mirrored in headers, and none is.
    fn get_tool(&self, _: &str) -> Option<Tool> {
        None
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let asker = Asker::of(&context, &self.transport, request.input_responses);
        let caller = Caller { asker: asker.clone(), ..self.caller(&context)? };
        let outcome = self.call(&request.name, caller, request.arguments.unwrap_or_default()).await;
        let outcome =
            outcome.map_err(|unknown| ErrorData::invalid_params(unknown.to_string(), None))?;
        if let Some(question) = asker.and_then(|asker| asker.open_question()) {
            return Ok(question.into());
        }
        let result = outcome.into_result();
        result.map(Into::into).map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }
}
