//! Reading what a store sells.

use async_trait::async_trait;
use futures_util::{StreamExt, TryStreamExt, stream, stream::BoxStream};
use jiff::Timestamp;

use super::SourceError;
use crate::{CatalogEntry, Product};

/// A catalog as it is read. An error ends it and voids what came before.
pub type CatalogStream<'a> = BoxStream<'a, Result<CatalogEntry, SourceError>>;

/// Reads a store's whole catalog.
#[async_trait]
pub trait CatalogSource: Send + Sync {
    /// Starts a pass over every product.
    async fn read(&self) -> Result<CatalogStream<'_>, SourceError>;
}

/// Reads what has changed. It may miss changes, which the next full pass makes up for.
#[async_trait]
pub trait CatalogChanges: Send + Sync {
    /// The products that were changed or withdrawn from `since` on.
    async fn since(&self, since: Timestamp) -> Result<CatalogStream<'_>, SourceError>;
}

/// Asks a store what it charges and holds right now.
#[async_trait]
pub trait LiveOffers: Send + Sync {
    /// Those of `stored` that are still on sale, with today's prices and stock, never from a cache.
    async fn current(&self, stored: &[Product]) -> Result<Vec<Product>, SourceError>;
}

/// A catalog that comes in pages. `read` gives a page's entries, and the cursor of the next page.
pub fn paged<'a, C, F>(first: C, mut read: impl FnMut(C) -> F + Send + 'a) -> CatalogStream<'a>
where
    C: Send + 'a,
    F: Future<Output = Result<(Vec<CatalogEntry>, Option<C>), SourceError>> + Send + 'a,
{
    let pages = stream::try_unfold(Some(first), move |cursor| {
        let page = cursor.map(&mut read);
        async move {
            match page {
                Some(page) => page.await.map(Some),
                None => Ok(None),
            }
        }
    });
    pages.map_ok(|entries| stream::iter(entries).map(Ok)).try_flatten().boxed()
}
