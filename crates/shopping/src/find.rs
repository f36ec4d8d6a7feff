//! Looking: search, a product's details, and what a store offers.

use std::{
    hash::{Hash, Hasher},
    sync::atomic::Ordering,
};

use data_encoding::BASE32_DNSSEC;
use jiff::Timestamp;
use shopwright_domain::{Product, Stock, Store, StoreId};
use shopwright_search::{Match, Meaning, Request, Results, Vector};
use shopwright_storage::{Choice, ResultPage};
use xxhash_rust::xxh3::Xxh3;

use crate::{
    Code, Message, Shop, ShopError, Shopper, catalog::Snapshot, error::blocking, offers::Offers,
};

/// Up to here a search takes less time than handing it to another thread.
const LARGEST_INLINE_CATALOG: usize = 100_000;
const CATEGORIES_WHEN_EMPTY: usize = 24;

/// A page of search results whose choice numbers the shopper can refer to later.
#[derive(Debug, Clone)]
pub struct Found {
    /// Names this page in [`ProductRef::Choice`](crate::ProductRef::Choice).
    pub search_id: String,
    /// The hits. The first one's choice number is the request's offset plus one.
    pub results: Results,
    /// Which kind of search it was.
    pub mode: SearchMode,
    /// Some catalog could not be refreshed; `notices` says which.
    pub stale: bool,
    /// If nothing was found: what is sold.
    pub categories: Vec<String>,
    /// What the shopper should know about these results.
    pub notices: Vec<Message>,
}

/// What a search went by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SearchMode {
    /// Words alone.
    Keyword,
    /// Words and meaning.
    Hybrid,
}

/// A product as it can be bought now.
#[derive(Debug, Clone)]
pub struct ProductView {
    /// The product.
    pub product: Product,
    /// For each variant, its stock less what orders hold.
    pub stock: Vec<Stock>,
    /// Set if its store's catalog could not be refreshed.
    pub staleness: Vec<Message>,
}

/// A store and its catalog.
#[derive(Debug, Clone)]
pub struct StoreView {
    /// Its terms of sale.
    pub store: Store,
    /// Its category paths with their number of products, the largest first.
    pub categories: Vec<(String, u32)>,
    /// Set if its catalog could not be refreshed.
    pub staleness: Vec<Message>,
}

impl Shop {
    /// Searches, and remembers which product each choice number stands for.
    pub async fn search(&self, shopper: &Shopper, request: &Request) -> Result<Found, ShopError> {
        if request.min_price.zip(request.max_price).is_some_and(|(min, max)| min > max) {
            return Err(Code::InvalidArguments.because(message!("price_bounds_crossed")));
        }
        let snapshot = self.snapshot().await?;
        let mut results = self.run(&snapshot, request, None).await?;
        let mut keywords_only = match (&self.settings.embedder, &snapshot.vectors) {
            (None, _) => Some(message!("keywords_only_off")),
            (_, None) if snapshot.embedder_is_down => Some(message!("keywords_only_unavailable")),
            (_, None) => Some(message!("keywords_only_preparing")),
            (_, Some(_)) => None,
        };
        if let (Some(embedder), Some(text)) = (&self.settings.embedder, &results.text_to_embed) {
            match embedder.embed_query(text).await {
                Ok(floats) => {
                    results =
                        self.run(&snapshot, request, Some(Vector::from_floats(&floats))).await?
                }
                Err(error) => {
                    tracing::warn!("a search went by keywords only: {error}");
                    keywords_only = Some(message!("keywords_only_unavailable"));
                }
            }
        }
        let search_id = self.remember(shopper, request, &results).await?;
        let stores =
            || self.stores.keys().filter(|id| request.store.as_ref().is_none_or(|s| s == *id));
        let staleness = snapshot.staleness(stores());
        Ok(Found {
            search_id,
            mode: if keywords_only.is_some() { SearchMode::Keyword } else { SearchMode::Hybrid },
            stale: !staleness.is_empty(),
            categories: if results.total == 0 {
                what_is_sold(&snapshot, stores())
            } else {
                Vec::new()
            },
            notices: verdict(&results).into_iter().chain(staleness).chain(keywords_only).collect(),
            results,
        })
    }

    async fn run(
        &self,
        snapshot: &Snapshot,
        request: &Request,
        query: Option<Vector>,
    ) -> Result<Results, ShopError> {
        let min_similarity = self.settings.min_similarity;
        // A query's own vector is compared with every product's.
        let is_quick = snapshot.index.len() <= LARGEST_INLINE_CATALOG && query.is_none();
        let search = move |snapshot: &Snapshot, request: &Request| {
            let vectors = snapshot.vectors.as_deref();
            let meaning =
                vectors.map(|vectors| Meaning { vectors, query: query.as_ref(), min_similarity });
            Ok(snapshot.index.search_with(request, meaning, &snapshot.reserved)?)
        };
        if is_quick {
            return search(snapshot, request);
        }
        let (snapshot, request) = (snapshot.clone(), request.clone());
        blocking(move || search(&snapshot, &request)).await
    }

    async fn remember(
        &self,
        shopper: &Shopper,
        request: &Request,
        results: &Results,
    ) -> Result<String, ShopError> {
        let now = Timestamp::now().as_microsecond();
        let later = |last: i64| now.max(last + 1);
        let made_at = later(self.last_search.update(Ordering::Relaxed, Ordering::Relaxed, later));
        let mut query_digest = Xxh3::new();
        Request { offset: 0, limit: 0, ..request.clone() }.hash(&mut query_digest);
        let page = ResultPage {
            made_at: Timestamp::from_microsecond(made_at).unwrap_or(Timestamp::MAX),
            query_digest: query_digest.finish().cast_signed(),
            first_choice: u32::try_from(request.offset).unwrap_or(u32::MAX).saturating_add(1),
            choices: results.hits.iter().map(|hit| Choice(hit.id, hit.options.clone())).collect(),
        };
        self.storage.save_page(&shopper.id, &page).await?;
        Ok(format!("s{}", BASE32_DNSSEC.encode_display(&made_at.to_le_bytes())))
    }

    /// The products that `references` name, by Shopwright's id or by the store's own.
    pub async fn products(&self, references: &[String]) -> Result<Vec<ProductView>, ShopError> {
        let snapshot = self.snapshot().await?;
        let mut connection = self.storage.connect().await?;
        let mut views = Vec::new();
        for reference in references {
            let product = self.product_named(&mut connection, reference).await?;
            let offers = Offers::of(&mut connection, [product.clone()]).await?;
            let stock =
                product.variants_by_id().map(|(id, variant)| offers.stock(id, variant)).collect();
            let staleness = snapshot.staleness([&product.store].into_iter());
            views.push(ProductView { product, stock, staleness });
        }
        Ok(views)
    }

    /// One store, or all of them.
    pub async fn store_info(&self, only: Option<&StoreId>) -> Result<Vec<StoreView>, ShopError> {
        let snapshot = self.snapshot().await?;
        let stores = self.stores.iter().filter(|(id, _)| only.is_none_or(|only| only == *id));
        let views = stores.map(|(id, connected)| {
            let categories = snapshot.index.categories(id).into_iter();
            StoreView {
                store: connected.store.clone(),
                categories: categories.map(|(path, count)| (path.join(" > "), count)).collect(),
                staleness: snapshot.staleness([id].into_iter()),
            }
        });
        Ok(views.collect())
    }
}

/// When the page that [`Found::search_id`] names was made.
pub(crate) fn time_of_search(search_id: &str) -> Option<Timestamp> {
    let bytes = BASE32_DNSSEC.decode(search_id.trim().strip_prefix('s')?.as_bytes()).ok()?;
    Timestamp::from_microsecond(i64::from_le_bytes(bytes.try_into().ok()?)).ok()
}

fn verdict(results: &Results) -> Option<Message> {
    if results.total == 0 && results.near_misses.is_empty() {
        Some(message!("nothing_found"))
    } else if results.total == 0 {
        Some(message!("nothing_within_limits"))
    } else if results.hits.is_empty() {
        Some(message!("past_last_page", total = results.total))
    } else {
        results
            .hits
            .iter()
            .all(|hit| hit.matched > Match::AllWords)
            .then(|| message!("no_full_match"))
    }
}

/// The deepest level of categories that still fits in a short list.
fn what_is_sold<'a>(snapshot: &Snapshot, stores: impl Iterator<Item = &'a StoreId>) -> Vec<String> {
    let paths: Vec<&[String]> =
        stores.flat_map(|s| snapshot.index.categories(s)).map(|(path, _)| path).collect();
    let level = |depth: usize| {
        paths.iter().map(|path| &path[..depth.min(path.len())]).collect::<indexmap::IndexSet<_>>()
    };
    let fitting = [3, 2].map(level).into_iter().find(|level| level.len() <= CATEGORIES_WHEN_EMPTY);
    let paths = fitting.unwrap_or_else(|| level(1)).into_iter().take(CATEGORIES_WHEN_EMPTY);
    paths.map(|path| path.join(" > ")).collect()
}
