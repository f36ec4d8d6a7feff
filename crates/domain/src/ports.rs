//! One small trait for each thing that the outside can do. An adapter implements those that its
//! platform has.

use std::sync::Arc;

use async_trait::async_trait;
use futures_util::stream::BoxStream;

use crate::{CatalogEntry, Product, Store};

/// A store with the capabilities of its platform.
#[derive(Clone)]
pub struct ConnectedStore {
    /// Its terms of sale.
    pub store: Store,
    /// Where its products come from.
    pub catalog: Arc<dyn CatalogSource>,
    /// How to ask it for today's price and stock, if it can be asked.
    pub live: Option<Arc<dyn LiveOffers>>,
}

/// A catalog as it is read. An error ends it and voids what came before.
pub type CatalogStream<'a> = BoxStream<'a, Result<CatalogEntry, SourceError>>;

/// Reads a store's whole catalog.
#[async_trait]
pub trait CatalogSource: Send + Sync {
    /// Starts a pass over every product.
    async fn read(&self) -> Result<CatalogStream<'_>, SourceError>;
}

/// Asks a store what it charges and holds right now.
#[async_trait]
pub trait LiveOffers: Send + Sync {
    /// The product as the store has it now, never from a cache; `None` if it is gone.
    async fn current(&self, source_id: &str) -> Result<Option<Product>, SourceError>;
}

/// A store could not be read. The message names the cause for its owner, and holds no secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SourceError(pub String);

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

/// An error with all its causes on one line.
pub fn with_causes(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
