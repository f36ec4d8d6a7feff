//! What every shopper tool shares: finding out who calls, and turning errors into replies.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use shopwright_domain::ShopperId;
use shopwright_mcp_transport::{
    Asker, Caller, Grant, Identity, Listing, Meta, Reply, ToolError, ToolSpec, Toolbox,
};
use shopwright_shopping::{Arrival, Language, Shop, ShopError, Shopper};
use shopwright_wording::Words;

use crate::notices::Worded;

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
    pub(crate) async fn words(&self) -> Words {
        Words::of(self.shop.language(&self.shopper).await)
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
        let shop = Arc::clone(&self.shop);
        let local = self.local.clone();
        self.toolbox.add(spec, move |caller: Caller, arguments: WithSession<A>| {
            let shop = Arc::clone(&shop);
            let local = local.clone();
            async move {
                let token = arguments.session_token.as_deref();
                let shopper = match (&caller.identity, caller.session.as_deref()) {
                    (Identity::Local(_), _) => shop.known_shopper(local).await,
                    (Identity::Holder(Grant { subject: Some(subject), .. }), session) => {
                        shop.signed_in(subject, token, session).await
                    }
                    (_, session) => shop.guest(token, session, arrival(&arguments.own)).await,
                };
                let shopper = shopper.map_err(|error| {
                    Failure::Shop(error).into_error(Words::of(Language::default()))
                })?;
                let visit = Visit {
                    shop,
                    shopper: shopper.calling_from(caller.network),
                    asker: caller.asker,
                };
                let running = async {
                    let reply = run(visit.clone(), arguments.own).await?;
                    visit.shop.remember(&visit.shopper).await?;
                    Ok::<_, Failure>(reply)
                };
                match running.await {
                    Ok(Reply { body, meta }) => {
                        let session_token = visit.shopper.guest_token().map(String::from);
                        // The storefront is opened with a result, and must know of what.
                        let meta = meta.with("shopwright/tool", spec.name);
                        Ok(Reply { body: WithSession { own: body, session_token }, meta })
                    }
                    Err(failure) => Err(failure.into_error(visit.words().await)),
                }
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
    fn into_error(self, words: Words) -> ToolError {
        let error = match self {
            Self::Arguments(problem) => return ToolError::invalid_arguments(problem),
            Self::Transport(error) => return error,
            Self::Shop(error) => error,
        };
        if !matches!(error, ShopError::Refused(_)) {
            tracing::error!("{error}");
        }
        let refusal = error.for_shopper();
        ToolError {
            meta: Meta::default().with("shopwright/refusal", Worded::new(&refusal, words)),
            ..ToolError::new(refusal.code().as_str(), words.for_model(&refusal))
        }
    }
}

/// `color=red` as a name and a value. Without `=`, the name is empty.
pub(crate) fn pairs(written: &[String]) -> Vec<(String, String)> {
    let pairs = written.iter().map(|pair| pair.split_once('=').unwrap_or(("", pair)));
    pairs.map(|(name, value)| (name.trim().into(), value.trim().into())).collect()
}
