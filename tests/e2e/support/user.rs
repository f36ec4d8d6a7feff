//! The person behind a client.

use std::sync::{Arc, Mutex};

use rmcp::{
    ClientHandler, ErrorData, RoleClient,
    model::{ClientCapabilities, ClientConfig, ElicitRequestParams, ElicitResult},
    service::RequestContext,
};

use super::{Value, json};

/// By default, one whom the client cannot ask.
#[derive(Clone, Default)]
pub struct User {
    answers: Option<Arc<Mutex<Vec<Value>>>>,
    pub questions: Arc<Mutex<Vec<String>>>,
}

impl User {
    pub fn answering(answers: &[Value]) -> Self {
        Self { answers: Some(Arc::new(Mutex::new(answers.into()))), ..Self::default() }
    }
}

impl ClientHandler for User {
    fn get_info(&self) -> ClientConfig {
        let mut info = ClientConfig::default();
        if self.answers.is_some() {
            info.capabilities = ClientCapabilities::builder().enable_elicitation().build();
        }
        info
    }

    async fn create_elicitation(
        &self,
        request: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        self.questions.lock().unwrap().push(json!(request)["message"].as_str().unwrap().into());
        let answer = self.answers.as_ref().unwrap().lock().unwrap().remove(0);
        serde_json::from_value(answer)
            .map_err(|_| ErrorData::internal_error("the dialog broke", None))
    }
}
