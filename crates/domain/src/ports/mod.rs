//! One small trait for each thing that the outside can do. An adapter implements those that its
//! platform has.

mod catalog;
mod clock;
mod embedding;
mod orders;
mod staff;

use std::sync::Arc;

use async_trait::async_trait;

pub use self::{
    catalog::{CatalogChanges, CatalogSource, CatalogStream, LiveOffers, paged},
    clock::{Clock, ManualClock, after},
    embedding::{EmbedError, Embedder},
    orders::{
        Checkpoint, Export, ExportError, Journal, OrderDispatch, OrderReader, OrderSink, Pricer,
        QuoteError, QuoteRequest,
    },
    staff::{OrderLookups, OrderPages, RefundSink},
};
use crate::{Fulfilment, ListPricer, Store};

/// A store with the capabilities of its platform.
#[derive(Clone)]
pub struct ConnectedStore {
    /// Its terms of sale.
    pub store: Store,
    /// Where its products come from.
    pub catalog: Arc<dyn CatalogSource>,
    /// How to read only what changed. Without it, every pass is a full one.
    pub changes: Option<Arc<dyn CatalogChanges>>,
    /// How to ask for today's price and stock. Without it, the last sync's are sold.
    pub live: Option<Arc<dyn LiveOffers>>,
    /// What works out its totals. By default, delivery and tax come from `store`.
    pub pricer: Arc<dyn Pricer>,
    /// Where its orders go. Without it, they stay in Shopwright for the staff.
    pub sink: Option<Arc<dyn OrderSink>>,
    /// How to learn what became of an exported order.
    pub reader: Option<Arc<dyn OrderReader>>,
    /// How to find any of its orders. Without it, the staff see those placed here or imported.
    pub lookups: Option<Arc<dyn OrderLookups>>,
    /// Where its refunds go. Without it, they are only recorded.
    pub refunds: Option<Arc<dyn RefundSink>>,
    /// How to test the connection. Without it, the catalog is read.
    pub checkup: Option<Arc<dyn Checkup>>,
}

impl ConnectedStore {
    /// A store of which only the catalog can be read.
    pub fn new(store: Store, catalog: Arc<dyn CatalogSource>) -> Self {
        Self {
            store,
            catalog,
            changes: None,
            live: None,
            pricer: Arc::new(ListPricer),
            sink: None,
            reader: None,
            lookups: None,
            refunds: None,
            checkup: None,
        }
    }

    /// Who says what becomes of its orders.
    pub fn fulfilment(&self) -> Fulfilment {
        if self.reader.is_some() { Fulfilment::ByPlatform } else { Fulfilment::ByStaff }
    }
}

/// Tests a connection, and changes nothing.
#[async_trait]
pub trait Checkup: Send + Sync {
    /// What the owner should know, a line each; or what is wrong and how to fix it.
    async fn check(&self, store: &Store) -> Result<Vec<String>, SourceError>;
}

/// A store could not be read. The message names the cause for its owner, and holds no secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SourceError(pub String);

/// An error with all its causes on one line.
pub fn with_causes(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
