//! Tells a store of its orders by a webhook, signed as
//! [Standard Webhooks](https://www.standardwebhooks.com) has it.
//!
//! A receiver cannot be asked what it has. So a message is sent until it is acknowledged, always
//! under one id, by which the receiver knows a repeat.

mod payload;

use std::time::Duration;

use async_trait::async_trait;
use data_encoding::BASE64;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use sha2::Sha256;
use shopwright_domain::{
    Refund, StoreOrder,
    ports::{Export, ExportError, OrderSink, RefundSink, SourceError},
};
use shopwright_http::{Auth, Cause, HttpClient, HttpSettings, Request};
use url::Url;

const MIN_SECRET_BYTES: usize = 16;

/// One store's receiver.
pub struct Webhook {
    url: Url,
    signer: Hmac<Sha256>,
    client: HttpClient,
    timeout: Duration,
}

impl Webhook {
    /// `secret` is `whsec_` and the key in Base64. The credential in `http` is the catalog's, and
    /// is not sent.
    pub fn new(url: Url, secret: &SecretString, http: HttpSettings) -> Result<Self, SourceError> {
        let secret = secret.expose_secret().trim();
        let key = BASE64.decode(secret.trim_start_matches("whsec_").as_bytes()).ok();
        let signer = key
            .filter(|key| key.len() >= MIN_SECRET_BYTES)
            .and_then(|key| Hmac::new_from_slice(&key).ok());
        let signer = signer.ok_or_else(|| {
            let fix = "make one with: echo whsec_$(openssl rand -base64 32)";
            SourceError(format!(
                "the secret is whsec_ and at least {MIN_SECRET_BYTES} bytes in Base64; {fix}"
            ))
        })?;
        let timeout = Duration::from_millis(http.timeout_ms);
        let client = HttpClient::without_redirects(HttpSettings { auth: Auth::default(), ..http })?;
        Ok(Self { url, signer, client, timeout })
    }

    /// Whether the receiver takes connections. Nothing is sent to it.
    pub async fn reach(&self) -> Result<(), SourceError> {
        let port = self.url.port_or_known_default().unwrap_or_default();
        let address = format!("{}:{port}", self.url.host_str().unwrap_or_default());
        let connecting =
            tokio::time::timeout(self.timeout, tokio::net::TcpStream::connect(&address));
        let connected = connecting.await.unwrap_or_else(|late| Err(late.into()));
        connected.map(drop).map_err(|error| {
            SourceError(format!(
                "the webhook at {address} cannot be reached: {error}; check its `url`"
            ))
        })
    }

    async fn post(
        &self,
        id: &str,
        kind: &str,
        at: Timestamp,
        data: Value,
    ) -> Result<(), ExportError> {
        let body =
            json!({ "type": kind, "timestamp": format!("{at:.0}"), "data": data }).to_string();
        let now = Timestamp::now().as_second().to_string();
        let signature = self.signer.clone().chain_update([id, &now, &body].join(".")).finalize();
        let signature = format!("v1,{}", BASE64.encode(&signature.into_bytes()));
        let mut request = Request::post(self.url.clone(), body);
        for (name, value) in
            [("webhook-id", id), ("webhook-timestamp", &now), ("webhook-signature", &signature)]
        {
            request =
                request.with(Auth::header(name, value).map_err(|e| ExportError::Stuck(e.into()))?);
        }
        self.client.send(&request).await.map_err(|error| match &error.cause {
            Cause::Status { status, retry_after, .. } => {
                let cause = format!("the webhook answered {status}");
                match (status.as_u16(), retry_after) {
                    (400 | 410 | 422, _) => ExportError::Stuck(cause),
                    (_, Some(wait)) => ExportError::NotBefore(cause, *wait),
                    (_, None) => ExportError::Later(cause),
                }
            }
            _ => ExportError::Later(format!("the webhook at {error}")),
        })
    }
}

#[async_trait]
impl OrderSink for Webhook {
    async fn send(&self, export: Export<'_>) -> Result<Option<StoreOrder>, ExportError> {
        export.journal.begin("post").await?;
        let order = export.order;
        self.post(export.key, "order.created", order.placed_at, payload::order(order)).await?;
        Ok(None)
    }
}

#[async_trait]
impl RefundSink for Webhook {
    fn moves_money(&self) -> bool {
        false
    }

    async fn settle(&self, refund: &Refund) -> Result<(), ExportError> {
        self.post(&refund.id, "refund.requested", refund.made_at, payload::refund(refund)).await
    }
}
