//! Answers the commonest request, a plain call of a tool that only reads, without rmcp. For each
//! request rmcp starts a service of several tasks and rebuilds the reply as a tree, which costs more
//! than a search. Whatever is unusual, or might be refused, is left to rmcp.

use axum::{
    http::{HeaderMap, HeaderValue, Method, header, request::Parts, uri::Authority},
    response::{IntoResponse, Response},
};
use rmcp::model::{ProtocolVersion, RequestId, RequestMetaObject};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{Caller, handler::Handler};

const JSON: &str = "application/json";
const CALL: &str = "tools/call";
const USUAL_REPLY_BYTES: usize = 12 << 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlainCall<'a> {
    jsonrpc: &'a str,
    id: RequestId,
    method: &'a str,
    #[serde(borrow)]
    params: Params<'a>,
    /// From MCP 2026-07-28 on.
    #[serde(skip)]
    states_result_type: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Params<'a> {
    name: &'a str,
    #[serde(default)]
    arguments: Map<String, Value>,
    #[serde(default, rename = "_meta")]
    meta: RequestMetaObject,
}

impl<'a> PlainCall<'a> {
    /// `None` unless rmcp would surely accept the request, at one of `hosts`, and call the tool.
    pub(super) fn read(head: &Parts, body: &'a [u8], hosts: &[String]) -> Option<Self> {
        let headers = &head.headers;
        let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host: Authority = text("host")?.parse().ok()?;
        let is_plain = head.method == Method::POST
            && headers.len() == headers.keys_len()
            && hosts.iter().any(|allowed| allowed == host.host())
            && !headers.contains_key(header::ORIGIN)
            && text("content-type") == Some(JSON)
            && accepts(headers, JSON)
            && accepts(headers, "text/event-stream");
        let call: Self = serde_json::from_slice(is_plain.then_some(body)?).ok()?;
        let stated = text("mcp-protocol-version").unwrap_or("2025-03-26");
        let version = ProtocolVersion::KNOWN_VERSIONS.iter().find(|it| it.as_str() == stated)?;
        let Params { name, meta, .. } = &call.params;
        let is_current = *version == ProtocolVersion::V_2026_07_28;
        let agrees = if is_current {
            meta.protocol_version().as_ref() == Some(version)
                && meta.missing_required_keys(version).is_empty()
                && text("mcp-method") == Some(CALL)
                && text("mcp-name") == Some(name)
        } else {
            stated < ProtocolVersion::V_2026_07_28.as_str() && meta.protocol_version().is_none()
        };
        (call.jsonrpc == "2.0" && call.method == CALL && agrees)
            .then_some(Self { states_result_type: is_current, ..call })
    }

    /// A tool that writes must run to its end if the client hangs up, and may have to ask its user.
    pub(super) fn only_reads(&self, handler: &Handler, caller: &Caller) -> bool {
        handler.toolbox.only_reads(self.params.name, caller)
    }

    pub(super) async fn answer(self, handler: &Handler, caller: Caller) -> Option<Response> {
        let outcome = handler.call(self.params.name, caller, self.params.arguments).await.ok()?;
        let mut bytes = Vec::with_capacity(USUAL_REPLY_BYTES);
        bytes.extend(br#"{"jsonrpc":"2.0","id":"#);
        serde_json::to_writer(&mut bytes, &self.id).ok()?;
        bytes.extend(br#","result":{"#);
        if self.states_result_type {
            bytes.extend(br#""resultType":"complete","#);
        }
        outcome.write_members(&mut bytes).ok()?;
        bytes.extend(b"}}");
        Some(([(header::CONTENT_TYPE, HeaderValue::from_static(JSON))], bytes).into_response())
    }
}

fn accepts(headers: &HeaderMap, media_type: &str) -> bool {
    let accepted = headers.get(header::ACCEPT).and_then(|value| value.to_str().ok());
    accepted.is_some_and(|all| all.split(',').any(|one| one.trim() == media_type))
}
