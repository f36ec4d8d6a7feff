//! Text to vectors.

use async_trait::async_trait;

/// Turns text into vectors whose cosine says how close two meanings are.
#[async_trait]
pub trait Embedder: Send + Sync {
    /// Names the vector space. Vectors stored under another name are not used.
    fn model(&self) -> &str;

    /// Does what may take long, such as a download. Safe to repeat.
    async fn prepare(&self) -> Result<(), EmbedError>;

    /// One vector for a query. Never waits for [`Self::prepare`] or behind [`Self::embed_all`].
    async fn embed_query(&self, text: &str) -> Result<Vec<f32>, EmbedError>;

    /// One vector for each text, in order.
    async fn embed_all(&self, texts: Vec<String>) -> Result<Vec<Vec<f32>>, EmbedError>;
}

/// Vectors cannot be made now. The message names the cause, and holds no secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EmbedError(pub String);
