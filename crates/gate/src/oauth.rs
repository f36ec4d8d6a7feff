//! Access tokens of an OAuth authorization server, checked against the keys that it publishes.

use std::{
    sync::{Arc, PoisonError, RwLock},
    time::{Duration, Instant},
};

use jsonwebtoken::{Algorithm, DecodingKey, Validation, jwk::Jwk};
use serde::Deserialize;
use serde_json::Value;
use shopwright_http::{HttpClient, HttpSettings, Request};
use tokio::sync::Mutex;
use url::Url;

use crate::identity::{CredentialsUnavailable, Grant};

/// Followed by a resource's path, this is where a client learns where to sign in (RFC 9728).
pub const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";
/// How long a key that the issuer has withdrawn may still be accepted.
const KEYS_LIFETIME: Duration = Duration::from_mins(5);
/// While the issuer is down, its last keys serve this long.
const KEYS_GRACE: Duration = Duration::from_hours(6);
/// However many unknown keys callers name, the issuer is asked no more often than this.
const FETCH_INTERVAL: Duration = Duration::from_secs(1);
const CLOCK_SKEW_SECONDS: u64 = 5;

/// An authorization server.
pub struct Issuer {
    name: String,
    jwks_url: Option<Url>,
    client: HttpClient,
    keys: RwLock<Option<Arc<Keys>>>,
    /// When keys were last asked for. Whoever holds it is asking.
    last_fetch: Mutex<Option<Instant>>,
}

struct Keys {
    by_id: Vec<(Option<String>, DecodingKey)>,
    fetched_at: Instant,
}

#[derive(Deserialize)]
struct Claims {
    sub: String,
    #[serde(default)]
    scope: Value,
    #[serde(default)]
    scp: Value,
}

impl Issuer {
    /// `name` is the `iss` of its tokens. Without `jwks_url`, its metadata says where its keys are.
    pub fn new(name: String, jwks_url: Option<Url>) -> Result<Self, CredentialsUnavailable> {
        let http = HttpSettings { timeout_ms: 4_000, max_retries: 0, ..HttpSettings::default() };
        let client = HttpClient::new(http).map_err(|error| CredentialsUnavailable(error.0))?;
        Ok(Self { name, jwks_url, client, keys: RwLock::default(), last_fetch: Mutex::default() })
    }

    /// Its identifier.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Fetches its keys, and says how many can be used.
    pub async fn check(&self) -> Result<usize, CredentialsUnavailable> {
        Ok(self.fetch().await?.by_id.len())
    }

    pub(crate) async fn grant(
        &self,
        jwt: &str,
        audiences: &[String],
    ) -> Result<Option<Grant>, CredentialsUnavailable> {
        // A shared secret would let the public key sign.
        let shared = [Algorithm::HS256, Algorithm::HS384, Algorithm::HS512];
        let header = jsonwebtoken::decode_header(jwt).ok().filter(|it| !shared.contains(&it.alg));
        let Some(header) = header else { return Ok(None) };
        let mut validation = Validation::new(header.alg);
        validation.set_issuer(&[&self.name]);
        validation.set_audience(audiences);
        validation.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        validation.leeway = CLOCK_SKEW_SECONDS;
        validation.validate_nbf = true;

        let keys = self.keys_with(header.kid.as_ref()).await?;
        let mut fitting =
            keys.by_id.iter().filter(|(id, _)| header.kid.is_none() || *id == header.kid);
        let token =
            fitting.find_map(|(_, key)| jsonwebtoken::decode::<Claims>(jwt, key, &validation).ok());
        Ok(token.map(|token| token.claims).filter(|claims| !claims.sub.is_empty()).map(|claims| {
            let lists = [&claims.scope, &claims.scp].into_iter();
            let lists =
                lists.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
            let scopes = lists.filter_map(Value::as_str).flat_map(str::split_whitespace);
            Grant {
                name: format!("oauth:{}", claims.sub),
                subject: Some(format!("oauth {} {}", self.name, claims.sub)),
                scopes: scopes.map(String::from).collect(),
            }
        }))
    }

    /// The keys, fetched anew if they are old or lack `id`.
    async fn keys_with(&self, id: Option<&String>) -> Result<Arc<Keys>, CredentialsUnavailable> {
        let known = |age| {
            let keys = self.keys.read().unwrap_or_else(PoisonError::into_inner);
            keys.clone().filter(|keys| keys.fetched_at.elapsed() < age)
        };
        let has_it =
            |keys: &Arc<Keys>| id.is_none() || keys.by_id.iter().any(|(own, _)| own.as_ref() == id);
        if let Some(keys) = known(KEYS_LIFETIME).filter(has_it) {
            return Ok(keys);
        }
        let arrived = Instant::now();
        let old = || known(KEYS_GRACE);
        let mut last_fetch = match (self.last_fetch.try_lock(), old().filter(has_it)) {
            (Ok(turn), _) => turn,
            (Err(_), Some(keys)) => return Ok(keys),
            (Err(_), None) => self.last_fetch.lock().await,
        };
        let mut failure = CredentialsUnavailable("the issuer's keys could not be fetched".into());
        if last_fetch.is_none_or(|last| last < arrived) {
            if let Some(last) = *last_fetch {
                tokio::time::sleep_until((last + FETCH_INTERVAL).into()).await;
            }
            *last_fetch = Some(Instant::now());
            match self.fetch().await {
                Ok(keys) => {
                    *self.keys.write().unwrap_or_else(PoisonError::into_inner) =
                        Some(Arc::new(keys))
                }
                Err(error) => failure = error,
            }
        }
        old().ok_or(failure)
    }

    async fn fetch(&self) -> Result<Keys, CredentialsUnavailable> {
        let url = match &self.jwks_url {
            Some(url) => url.clone(),
            None => self.discover().await?,
        };
        let set = self.client.json::<Value>(&Request::get(url)).await;
        let set =
            set.map_err(|error| CredentialsUnavailable(format!("the issuer's keys: {error}")))?;
        // One key of a kind that is not known must not spoil the others.
        let keys = set["keys"].as_array().into_iter().flatten().filter(|key| key["use"] != "enc");
        let by_id = keys.filter_map(|key| {
            let key = Jwk::deserialize(key).ok()?;
            Some((key.common.key_id.clone(), DecodingKey::from_jwk(&key).ok()?))
        });
        Ok(Keys { by_id: by_id.collect(), fetched_at: Instant::now() })
    }

    /// Where RFC 8414 or OpenID Connect has the issuer say that its keys are.
    async fn discover(&self) -> Result<Url, CredentialsUnavailable> {
        let issuer =
            Url::parse(&self.name).map_err(|error| CredentialsUnavailable(error.to_string()))?;
        let path = issuer.path().trim_end_matches('/');
        for path in [
            format!("/.well-known/oauth-authorization-server{path}"),
            format!("{path}/.well-known/openid-configuration"),
        ] {
            let mut url = issuer.clone();
            url.set_path(&path);
            let metadata = self.client.json::<Value>(&Request::get(url)).await.unwrap_or_default();
            let keys = metadata["jwks_uri"].as_str().and_then(|url| url.parse().ok());
            if let Some(keys) = keys.filter(|_| metadata["issuer"] == *self.name) {
                return Ok(keys);
            }
        }
        let fix = "write `issuer` exactly as its tokens have it, or set `jwks_url`";
        Err(CredentialsUnavailable(format!(
            "{} publishes no metadata under that name; {fix}",
            self.name
        )))
    }
}
