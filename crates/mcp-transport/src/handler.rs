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
use serde_json::{Map, json};
use shopwright_gate::{Visitor, network_of};

use crate::{
    asking::{Asker, Connection},
    caller::Caller,
    rates::CallLimit,
    reply,
    toolbox::{App, Toolbox},
};

pub(crate) const SESSION_HEADER: &str = "mcp-session-id";
const APPS_EXTENSION: &str = "io.modelcontextprotocol/ui";
const APP_TYPE: &str = "text/html;profile=mcp-app";

/// Carried by an HTTP request, for `initialize` to leave the new session's id in.
#[derive(Clone, Default)]
pub(crate) struct NewSession(pub(crate) Arc<OnceLock<String>>);

#[derive(Clone)]
pub(crate) enum Transport {
    Stdio { user: String },
    Http { call_limit: Option<CallLimit>, public_origin: Option<Arc<str>> },
}

#[derive(Clone)]
pub(crate) struct Handler {
    pub(crate) toolbox: Arc<Toolbox>,
    pub(crate) transport: Transport,
}

/// Serves `toolbox` on standard input and output to `user`, until the client closes them.
pub async fn serve_stdio(toolbox: Arc<Toolbox>, user: String) -> io::Result<()> {
    let handler = Handler { toolbox, transport: Transport::Stdio { user } };
    match handler.serve(rmcp::transport::io::stdio_pipes()).await {
        Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}

impl Handler {
    fn caller(&self, context: &RequestContext<RoleServer>) -> Result<Caller, ErrorData> {
        if let Transport::Stdio { user } = &self.transport {
            return Ok(Caller::local(user.clone()));
        }
        let head = context.extensions.get::<Parts>();
        let Some((head, visitor)) =
            head.and_then(|head| Some((head, head.extensions.get::<Visitor>()?)))
        else {
            return Err(ErrorData::internal_error("the request has not passed the gate", None));
        };
        Ok(Caller {
            identity: visitor.identity.clone(),
            address: Some(visitor.address),
            network: visitor.is_remote.then(|| network_of(visitor.address)),
            session: head
                .headers
                .get(SESSION_HEADER)
                .and_then(|id| id.to_str().ok())
                .map(String::from),
            asker: None,
        })
    }

    /// A host takes the policy from the resource, and ignores one on a tool.
    async fn policy(&self, app: &App) -> MetaObject {
        let policy = json!({ "csp": { "resourceDomains": (app.image_origins)().await }, "prefersBorder": true });
        let mut meta = Map::from_iter([("ui".into(), policy)]);
        if let Transport::Http { public_origin: Some(origin), .. } = &self.transport {
            // Not `ui.domain`, whose form differs from host to host.
            meta.insert("openai/widgetDomain".into(), (**origin).into());
        }
        MetaObject(meta)
    }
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
        let new_session = context.extensions.get::<Parts>().and_then(|head| head.extensions.get());
        if let (Some(NewSession(id)), Some(mint)) = (new_session, &self.toolbox.new_session) {
            id.get_or_init(mint);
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
                    .with_meta(self.policy(app).await),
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
        Ok(ReadResourceResult::new(vec![contents.with_meta(self.policy(app).await)]).into())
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
        let (connection, call_limit) = match &self.transport {
            Transport::Stdio { .. } => (Connection::Lasting, None),
            Transport::Http { call_limit, .. } => (Connection::PerRequest, call_limit.as_ref()),
        };
        let asker = Asker::of(&context, connection, request.input_responses);
        let caller = Caller { asker: asker.clone(), ..self.caller(&context)? };
        let admitted = call_limit.map_or(Ok(()), |limit| limit.check(&caller));
        let arguments = request.arguments.unwrap_or_default();
        let outcome = self.toolbox.call_if(admitted, &request.name, caller, arguments).await;
        let outcome =
            outcome.map_err(|unknown| ErrorData::invalid_params(unknown.to_string(), None))?;
        if let Some(question) = asker.and_then(|asker| asker.open_question()) {
            return Ok(question.into());
        }
        reply::to_result(outcome)
            .map(Into::into)
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }
}
