//! Puts a yes-or-no question to the user, past the model, where the client can.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use rmcp::{
    Peer, RoleServer,
    model::{
        ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema,
        InputRequest, InputRequiredResult, InputResponses, ProtocolVersion,
    },
    service::RequestContext,
};

use crate::reply::ToolError;

const PATIENCE: Duration = Duration::from_secs(5 * 60);

/// A way to ask the user of the client that is calling.
#[derive(Debug, Clone)]
pub struct Asker(Way);

#[derive(Debug, Clone)]
enum Way {
    /// Older clients take a request in the middle of a call, which needs a connection that lasts.
    DuringTheCall(Peer<RoleServer>),
    /// From MCP 2026-07-28 on, the call ends with the question and is repeated with the answer.
    OnRetry { answers: InputResponses, question: Arc<OnceLock<(String, ElicitRequestParams)>> },
}

/// How long a client stays connected.
#[derive(Clone, Copy)]
pub(crate) enum Connection {
    Lasting,
    PerRequest,
}

impl Asker {
    pub(crate) fn of(
        context: &RequestContext<RoleServer>,
        connection: Connection,
        answers: Option<InputResponses>,
    ) -> Option<Self> {
        let ability = context.client_capabilities()?.elicitation?;
        let retries =
            context.protocol_version()?.as_str() >= ProtocolVersion::V_2026_07_28.as_str();
        match connection {
            _ if ability.form.is_none() && ability.url.is_some() => None,
            _ if retries => Some(Self(Way::OnRetry {
                answers: answers.unwrap_or_default(),
                question: Arc::default(),
            })),
            Connection::Lasting => Some(Self(Way::DuringTheCall(context.peer.clone()))),
            Connection::PerRequest => None,
        }
    }

    /// Whether the user agrees. Anything but a yes, silence included, is a no. An answer holds only
    /// for the same `topic`. Pass an error on: it ends this call so that the client can ask.
    pub async fn confirm(&self, topic: &str, question: String) -> Result<bool, ToolError> {
        let request = ElicitRequestParams::FormElicitationParams {
            meta: None,
            message: question,
            requested_schema: ElicitationSchema::new(Default::default()),
        };
        let answer: Option<ElicitResult> = match &self.0 {
            Way::DuringTheCall(peer) => {
                peer.create_elicitation_with_timeout(request, Some(PATIENCE)).await.ok()
            }
            Way::OnRetry { answers, question } => match answers.get(topic) {
                Some(answer) => serde_json::from_value(answer.clone()).ok(),
                None => {
                    question.get_or_init(|| (topic.to_owned(), request));
                    return Err(ToolError::new("input_required", "The user must answer first."));
                }
            },
        };
        Ok(answer.is_some_and(|answer| {
            let mut ticks = answer
                .content
                .iter()
                .filter_map(|content| content.as_object())
                .flat_map(|c| c.values());
            answer.action == ElicitationAction::Accept && !ticks.any(|tick| *tick == false)
        }))
    }

    /// The question that the call ended with, if it did.
    pub(crate) fn open_question(&self) -> Option<InputRequiredResult> {
        let Way::OnRetry { question, .. } = &self.0 else { return None };
        let (topic, request) = question.get()?.clone();
        let requests = [(topic, InputRequest::Elicitation(ElicitRequest::new(request)))];
        Some(InputRequiredResult::new(Some(requests.into()), None))
    }
}
