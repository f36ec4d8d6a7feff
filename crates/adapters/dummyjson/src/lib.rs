//! The catalog of [DummyJSON](https://dummyjson.com), or of any API of its shape.
//!
//! Its carts are simulated and store nothing, so this adapter takes no orders.

mod config;
mod wire;

use async_trait::async_trait;
use futures_util::{StreamExt, TryStreamExt, stream};
use shopwright_domain::{
    CatalogEntry, Currency, Product, StoreId,
    ports::{CatalogSource, CatalogStream, LiveOffers, SourceError, paged},
};
use shopwright_http::{HttpClient, HttpSettings, Request};
use url::Url;

pub use self::config::PLATFORM;

const PAGE_SIZE: usize = 100;
const ASKED_AT_ONCE: usize = 4;
/// Stops an API that never says that it is done.
const MAX_PRODUCTS: usize = 2_000_000;
/// `{id}` as it stands in a parsed path.
const ID_PLACEHOLDER: &str = "%7Bid%7D";

/// One DummyJSON store.
pub struct DummyJson {
    store: StoreId,
    currency: Currency,
    client: HttpClient,
    list_url: Url,
    item_url: Url,
}

impl DummyJson {
    /// `url` lists the products. The API names no currency, so the store's is used.
    pub fn new(
        store: StoreId,
        currency: Currency,
        mut url: Url,
        http: HttpSettings,
    ) -> Result<Self, SourceError> {
        // The API redirects a trailing slash.
        let path = url.path().trim_end_matches('/').to_owned();
        url.set_path(if path.is_empty() { "/products" } else { &path });
        let list_url = http.route("products", url);
        let mut item_url = list_url.clone();
        item_url.set_path(&format!("{}/{ID_PLACEHOLDER}", list_url.path()));
        let item_url = http.route("product", item_url);
        Ok(Self { store, currency, client: HttpClient::new(http)?, list_url, item_url })
    }

    /// The entries from `skip` on, and where the next page starts if there is one.
    async fn page(&self, skip: usize) -> Result<(Vec<CatalogEntry>, Option<usize>), SourceError> {
        let mut url = self.list_url.clone();
        url.query_pairs_mut()
            .append_pair("limit", &PAGE_SIZE.to_string())
            .append_pair("skip", &skip.to_string());
        let page = self.client.get::<wire::Page>(&url).await?;
        let wire::Page { products, total } = page.value;
        let next = skip + products.len();
        if total > MAX_PRODUCTS {
            return Err(SourceError(format!(
                "{total} products are over the limit of {MAX_PRODUCTS}"
            )));
        }
        if products.is_empty() && next < total {
            return Err(SourceError(format!("the list ended after {next} of {total} products")));
        }
        let stale = page.stale.map(|error| CatalogEntry::Stale(error.to_string()));
        let entries = products.iter().zip(skip + 1..).map(|(row, number)| {
            wire::entry(row, &self.store, self.currency, || format!("product {number} of the list"))
        });
        Ok((entries.chain(stale).collect(), (next < total).then_some(next)))
    }
}

#[async_trait]
impl CatalogSource for DummyJson {
    async fn read(&self) -> Result<CatalogStream<'_>, SourceError> {
        Ok(paged(0, |skip| self.page(skip)))
    }
}

#[async_trait]
impl LiveOffers for DummyJson {
    async fn current(&self, stored: &[Product]) -> Result<Vec<Product>, SourceError> {
        let asking = Vec::from_iter(stored.iter().map(|product| self.product(&product.source_id)));
        let answers: Vec<_> = stream::iter(asking).buffered(ASKED_AT_ONCE).try_collect().await?;
        Ok(answers.into_iter().flatten().collect())
    }
}

impl DummyJson {
    async fn product(&self, source_id: &str) -> Result<Option<Product>, SourceError> {
        // Ids are numbers, so no catalog text can reach the path.
        let Ok(id) = source_id.parse::<u64>() else { return Ok(None) };
        let mut url = self.item_url.clone();
        url.set_path(&self.item_url.path().replace(ID_PLACEHOLDER, &id.to_string()));
        let row = match self.client.json(&Request::get(url)).await {
            Err(error) if error.is_not_found() => return Ok(None),
            row => row?,
        };
        match wire::entry(&row, &self.store, self.currency, || format!("product {id}")) {
            CatalogEntry::Product(product) if product.source_id == source_id => Ok(Some(*product)),
            CatalogEntry::Problem(problem) => Err(SourceError(problem.to_string())),
            _ => Err(SourceError(format!("asked for product {id}, the store sent another"))),
        }
    }
}
