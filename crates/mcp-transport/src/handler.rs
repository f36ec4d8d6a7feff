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
        InitializeResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
        ReadResourceResponse, ServerCapabilities, ServerConfig, Tool,
    },
    service::{RequestContext, ServerInitializeError},
};

use crate::{Asker, Caller, Origin, Toolbox, toolbox::to_result};

pub(crate) const SESSION_HEADER: &str = "mcp-session-id";

/// Carried by an HTTP request, for `initialize` to leave the new session's id in.
#[derive(Clone, Default)]
pub(crate) struct SessionSlot(pub(crate) Arc<OnceLock<String>>);

#[derive(Clone, Copy)]
pub(crate) enum Transport {
    Stdio,
    Http,
}

#[derive(Clone)]
pub(crate) struct Handler {
    pub(crate) toolbox: Arc<Toolbox>,
    pub(crate) transport: Transport,
}

/// Serves `toolbox` on standard input and output, until the client closes them.
pub async fn serve_stdio(toolbox: Arc<Toolbox>) -> io::Result<()> {
    let handler = Handler { toolbox, transport: Transport::Stdio };
    match handler.serve(rmcp::transport::io::stdio_pipes()).await {
        Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new(self.toolbox.name, env!("CARGO_PKG_VERSION")))
            .with_instructions(self.toolbox.instructions)
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        let slot = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get());
        if let (Some(SessionSlot(slot)), Some(mint)) = (slot, &self.toolbox.new_session) {
            slot.get_or_init(mint);
        }
        context.peer.set_peer_info(request.clone());
        self.negotiate_initialize(&request)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.toolbox.tools().cloned().collect()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        Err(ErrorData::resource_not_found(
            "there is no such resource",
            Some(serde_json::json!({ "uri": request.uri })),
        ))
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.toolbox.tools().find(|tool| tool.name == name).cloned()
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let origin = match self.transport {
            Transport::Stdio => Origin::Local,
            Transport::Http => {
                let header =
                    context.extensions.get::<Parts>().and_then(|p| p.headers.get(SESSION_HEADER));
                Origin::Remote { session: header.and_then(|id| id.to_str().ok()).map(String::from) }
            }
        };
        let asker = Asker::of(&context, self.transport, request.input_responses);
        let caller = Caller { origin, asker: asker.clone() };
        let outcome =
            self.toolbox.call(&request.name, caller, request.arguments.unwrap_or_default()).await;
        let outcome =
            outcome.map_err(|unknown| ErrorData::invalid_params(unknown.to_string(), None))?;
        let question = asker.and_then(|asker| asker.open_question());
        Ok(question.map_or_else(|| to_result(outcome).into(), Into::into))
    }
}
