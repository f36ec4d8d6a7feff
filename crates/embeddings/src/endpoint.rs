//! Vectors from an OpenAI-compatible `/embeddings` endpoint.

use std::time::Duration;

use async_trait::async_trait;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::json;
use shopwright_domain::ports::{EmbedError, Embedder, with_causes};
use url::Url;

/// A shopper waits for this one, and keywords can answer without it.
const QUERY_TIMEOUT: Duration = Duration::from_secs(2);
const BATCH_TIMEOUT: Duration = Duration::from_secs(120);
/// The smallest limit among common servers.
const TEXTS_PER_REQUEST: usize = 32;

/// An embedder that asks a server.
pub struct EndpointEmbedder {
    client: reqwest::Client,
    url: Url,
    model: String,
    api_key: Option<SecretString>,
}

#[derive(Deserialize)]
struct Reply {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl EndpointEmbedder {
    /// `url` is the API's base, such as `https://api.openai.com/v1`, or its `/embeddings` route.
    pub fn new(
        mut url: Url,
        model: String,
        api_key: Option<SecretString>,
    ) -> Result<Self, EmbedError> {
        let base = url.path().trim_end_matches('/').trim_end_matches("/embeddings").to_owned();
        url.set_path(&format!("{base}/embeddings"));
        let client = reqwest::Client::builder().build().map_err(failure)?;
        Ok(Self { client, url, model, api_key })
    }

    async fn request(
        &self,
        texts: &[String],
        timeout: Duration,
    ) -> Result<Vec<Vec<f32>>, EmbedError> {
        let body = json!({ "model": self.model, "input": texts });
        let mut request = self.client.post(self.url.clone()).timeout(timeout).json(&body);
        if let Some(key) = &self.api_key {
            request = request.bearer_auth(key.expose_secret());
        }
        let response = request.send().await.and_then(reqwest::Response::error_for_status);
        let mut rows = response.map_err(failure)?.json::<Reply>().await.map_err(failure)?.data;
        rows.sort_by_key(|row| row.index);
        let width = rows.first().map_or(0, |row| row.embedding.len());
        if rows.len() != texts.len() || rows.iter().any(|r| r.embedding.len() != width.max(1)) {
            let cause = "the embeddings endpoint did not return one vector for each text";
            return Err(EmbedError(cause.into()));
        }
        Ok(rows.into_iter().map(|row| row.embedding).collect())
    }
}

fn failure(error: reqwest::Error) -> EmbedError {
    EmbedError(format!("the embeddings endpoint failed: {}", with_causes(&error.without_url())))
}

#[async_trait]
impl Embedder for EndpointEmbedder {
    fn model(&self) -> &str {
        &self.model
    }

    async fn prepare(&self) -> Result<(), EmbedError> {
        Ok(())
    }

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>, EmbedError> {
        Ok(self.request(&[text.to_owned()], QUERY_TIMEOUT).await?.concat())
    }

    async fn embed_all(&self, texts: Vec<String>) -> Result<Vec<Vec<f32>>, EmbedError> {
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in texts.chunks(TEXTS_PER_REQUEST) {
            vectors.extend(self.request(batch, BATCH_TIMEOUT).await?);
        }
        Ok(vectors)
    }
}
