//! What every shopper tool shares: finding out who calls, and turning errors into replies.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use shopwright_domain::ShopperId;
use shopwright_mcp_transport::{
    Asker, Caller, Grant, Identity, Listing, Reply, ToolError, ToolSpec, Toolbox,
};
use shopwright_shopping::{Arrival, Language, Message, Shop, ShopError, Shopper};

pub(crate) struct Registry {
    pub(crate) toolbox: Toolbox,
    pub(crate) shop: Arc<Shop>,
    pub(crate) local: ShopperId,
}

/// One call by a known shopper.
#[derive(Clone)]
pub(crate) struct Visit {
    pub(crate) shop: Arc<Shop>,
    pub(crate) shopper: Shopper,
    pub(crate) asker: Option<Asker>,
}

impl Visit {
    pub(crate) async fn language(&self) -> Language {
        self.shop.language(&self.shopper).await
    }
}

pub(crate) enum Failure {
    /// The arguments do not fit together, as this says.
    Arguments(&'static str),
    Shop(ShopError),
    Transport(ToolError),
}

pub(crate) type Outcome<T> = Result<Reply<T>, Failure>;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct NoArguments {}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WithSession<T> {
    #[serde(flatten)]
    own: T,
    /// From an earlier reply.
    #[schemars(length(max = 200))]
    session_token: Option<String>,
}

impl Registry {
    pub(crate) fn add<A, R, F>(
        &mut self,
        spec: ToolSpec,
        arrival: fn(&A) -> Arrival,
        run: fn(Visit, A) -> F,
    ) -> &mut Listing
    where
        A: DeserializeOwned + JsonSchema + Send + 'static,
        R: Serialize + JsonSchema + Send,
        F: Future<Output = Outcome<R>> + Send + 'static,
    {
        let (shop, local) = (Arc::clone(&self.shop), self.local.clone());
        self.toolbox.add(spec, move |caller: Caller, arguments: WithSession<A>| {
            let (shop, local) = (Arc::clone(&shop), local.clone());
            async move {
                let (token, arrival) =
                    (arguments.session_token.as_deref(), arrival(&arguments.own));
                let shopper = match (&caller.identity, caller.session.as_deref()) {
                    (Identity::Local(_), _) => shop.known_shopper(local).await,
                    (Identity::Holder(Grant { subject: Some(subject), .. }), session) => {
                        shop.signed_in(subject, token, session).await
                    }
                    (_, session) => shop.guest(token, session, arrival).await,
                };
                let shopper = shopper
                    .map_err(|error| Failure::Shop(error).into_error(Language::default()))?;
                let session_token = shopper.guest_token().map(String::from);
                let visit = Visit { shop, shopper, asker: caller.asker };
                let failure = match run(visit.clone(), arguments.own).await {
                    Ok(Reply { body, meta }) => {
                        // The storefront is opened with a result, and must know of what.
                        let meta = meta.with("shopwright/tool", spec.name);
                        return Ok(Reply { body: WithSession { own: body, session_token }, meta });
                    }
                    Err(failure) => failure,
                };
                Err(failure.into_error(visit.language().await))
            }
        })
    }
}

impl From<ShopError> for Failure {
    fn from(error: ShopError) -> Self {
        Self::Shop(error)
    }
}

impl Failure {
    fn into_error(self, language: Language) -> ToolError {
        let error = match self {
            Self::Arguments(problem) => return ToolError::invalid_arguments(problem),
            Self::Transport(error) => return error,
            Self::Shop(error) => error,
        };
        if !matches!(error, ShopError::Refused(_)) {
            tracing::error!("{error}");
        }
        let refusal = error.for_shopper();
        ToolError { code: refusal.code.as_str(), message: refusal.message.render(language) }
    }
}

pub(crate) fn sentences(messages: &[Message], language: Language) -> Vec<String> {
    messages.iter().map(|message| message.render(language)).collect()
}

/// `color=red` as a name and a value. Without `=`, the name is empty.
pub(crate) fn pairs(written: &[String]) -> Vec<(String, String)> {
    let pairs = written.iter().map(|pair| pair.split_once('=').unwrap_or(("", pair)));
    pairs.map(|(name, value)| (name.trim().into(), value.trim().into())).collect()
}
