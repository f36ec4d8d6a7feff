//! What every ops tool shares: its scope, the `store` argument, and turning errors into replies.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use shopwright_mcp_transport::{Caller, ToolError, ToolSpec, Toolbox};
use shopwright_operations::{Code, Desk, OpsError};

use crate::PII;

pub(crate) struct Registry {
    pub(crate) toolbox: Toolbox,
    pub(crate) desk: Desk,
}

/// One call.
pub(crate) struct Question {
    pub(crate) desk: Desk,
    pub(crate) caller: Caller,
    store: Option<String>,
}

impl Question {
    pub(crate) fn store(&self) -> Option<&str> {
        self.store.as_deref()
    }

    /// A personal value as this caller may see it: whole, or as it prints, which is masked.
    pub(crate) fn personal<T: ToString>(
        &self,
        value: &Option<T>,
        reveal: fn(&T) -> &str,
    ) -> Option<String> {
        value
            .as_ref()
            .map(|value| if self.sees_people() { reveal(value).into() } else { value.to_string() })
    }

    pub(crate) fn sees_people(&self) -> bool {
        self.caller.has_scope(PII)
    }
}

pub(crate) type Outcome<T> = Result<T, OpsError>;

#[derive(Deserialize, JsonSchema)]
struct WithStore<T> {
    #[serde(flatten)]
    own: T,
    /// One store's id. Default: all.
    #[schemars(length(max = 100))]
    store: Option<String>,
}

impl Registry {
    pub(crate) fn add<A, R, F>(
        &mut self,
        spec: ToolSpec,
        scope: &'static str,
        run: impl Fn(Question, A) -> F + Send + Sync + 'static,
    ) where
        A: DeserializeOwned + JsonSchema,
        R: Serialize + JsonSchema,
        F: Future<Output = Outcome<R>> + Send + 'static,
    {
        let desk = self.desk.clone();
        let listing = self.toolbox.add(spec, move |caller, WithStore { own, store }| {
            let running = run(Question { desk: desk.clone(), caller, store }, own);
            async { running.await.map(Into::into).map_err(tool_error) }
        });
        listing.needs(scope);
    }
}

fn tool_error(error: OpsError) -> ToolError {
    match error {
        OpsError::Refused(code, message) => ToolError::new(code.into(), message),
        OpsError::Storage(error) => {
            tracing::error!("{error}");
            let message =
                "The database did not answer. Call again in a minute, with the same arguments.";
            ToolError::new(Code::TryAgain.into(), message)
        }
    }
}
