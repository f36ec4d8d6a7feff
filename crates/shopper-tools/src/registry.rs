//! What every shopper tool shares: finding out who calls, and turning errors into replies.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use shopwright_domain::ShopperId;
use shopwright_mcp_transport::{Caller, Reply, ToolError, ToolSpec, Toolbox};
use shopwright_shopping::{Arrival, Message, Shop, ShopError, Shopper};

pub(crate) struct Registry {
    pub(crate) toolbox: Toolbox,
    pub(crate) shop: Arc<Shop>,
    pub(crate) local: ShopperId,
}

/// One call by a known shopper.
pub(crate) struct Visit {
    pub(crate) shop: Arc<Shop>,
    pub(crate) shopper: Shopper,
}

pub(crate) enum Failure {
    /// The arguments do not fit together, as this says.
    Arguments(&'static str),
    Shop(ShopError),
}

pub(crate) type Outcome<T> = Result<Reply<T>, Failure>;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WithSession<T> {
    #[serde(flatten)]
    own: T,
    /// From an earlier reply, if one had it.
    #[schemars(length(max = 200))]
    session_token: Option<String>,
}

impl Registry {
    pub(crate) fn add<A, R, F>(&mut self, spec: ToolSpec, arrival: Arrival, run: fn(Visit, A) -> F)
    where
        A: DeserializeOwned + JsonSchema + Send + 'static,
        R: Serialize + JsonSchema,
        F: Future<Output = Outcome<R>> + Send + 'static,
    {
        let (shop, local) = (Arc::clone(&self.shop), self.local.clone());
        self.toolbox.add(spec, move |caller, arguments: WithSession<A>| {
            let (shop, local) = (Arc::clone(&shop), local.clone());
            async move {
                let token = arguments.session_token.as_deref();
                let shopper = match caller {
                    Caller::Local => shop.known_shopper(local).await,
                    Caller::Remote { session } => {
                        shop.guest(token, session.as_deref(), arrival).await
                    }
                };
                let shopper = shopper.map_err(Failure::Shop)?;
                let session_token = shopper.guest_token().map(String::from);
                let Reply { body, meta } = run(Visit { shop, shopper }, arguments.own).await?;
                Ok(Reply { body: WithSession { own: body, session_token }, meta })
            }
        });
    }
}

impl From<ShopError> for Failure {
    fn from(error: ShopError) -> Self {
        Self::Shop(error)
    }
}

impl From<Failure> for ToolError {
    fn from(failure: Failure) -> Self {
        let error = match failure {
            Failure::Arguments(problem) => return Self::invalid_arguments(problem),
            Failure::Shop(error) => error,
        };
        if !matches!(error, ShopError::Refused(_)) {
            tracing::error!("{error}");
        }
        let refusal = error.for_shopper();
        Self { code: refusal.code.as_str(), message: refusal.message.to_string() }
    }
}

pub(crate) fn sentences(messages: &[Message]) -> Vec<String> {
    messages.iter().map(Message::to_string).collect()
}

/// `color=red` as a name and a value. Without `=`, the name is empty.
pub(crate) fn pairs(written: &[String]) -> Vec<(String, String)> {
    let pairs = written.iter().map(|pair| pair.split_once('=').unwrap_or(("", pair)));
    pairs.map(|(name, value)| (name.trim().into(), value.trim().into())).collect()
}
