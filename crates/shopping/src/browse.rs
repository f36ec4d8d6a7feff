//! Looking closer: a product's details, and what a store offers.

use shopwright_domain::{Product, Stock, Store, StoreId};

use crate::{error::ShopError, facts::Notice, shop::Shop};

const MAX_IMAGE_ORIGINS: usize = 100;

/// A product as it can be bought now.
#[derive(Debug, Clone)]
pub struct ProductView {
    /// The product.
    pub product: Product,
    /// For each variant, its stock less what orders hold.
    pub stock: Vec<Stock>,
    /// Set if its store's catalog could not be refreshed.
    pub staleness: Vec<Notice>,
}

/// A store and its catalog.
#[derive(Debug, Clone)]
pub struct StoreView {
    /// Its terms of sale.
    pub store: Store,
    /// Its category paths with their number of products, the largest first.
    pub categories: Vec<(String, u32)>,
    /// Set if its catalog could not be refreshed.
    pub staleness: Vec<Notice>,
}

impl Shop {
    /// The products that `references` name, by Shopwright's id or by the store's own.
    pub async fn products(&self, references: &[String]) -> Result<Vec<ProductView>, ShopError> {
        self.ready().await?;
        let sought = Vec::from_iter(references.iter().map(|it| (self.candidates(it), it.clone())));
        let ids = sought.iter().flat_map(|(candidates, _)| candidates).copied().collect();
        let viewing = self.with_offers(None, ids, move |offers| {
            let mut views = Vec::new();
            for (candidates, reference) in sought {
                let product = offers.only(&candidates, &reference)?.clone();
                let id = product.id();
                let stock =
                    product.variants.iter().map(|variant| offers.stock(id, variant)).collect();
                views.push(ProductView { product, stock, staleness: Vec::new() });
            }
            Ok(views)
        });
        let mut views = viewing.await?;
        for view in &mut views {
            view.staleness = self.staleness([&view.product.store]);
        }
        Ok(views)
    }

    /// The origins of the catalog's pictures, as far as a content security policy can name them.
    pub async fn image_origins(&self) -> Vec<String> {
        if self.ready().await.is_err() {
            return Vec::new();
        }
        let reading = self.search_copy.read(|contents| {
            let is_plain = |origin: &&str| {
                origin.chars().all(|c| c.is_ascii_alphanumeric() || ":/.-".contains(c))
            };
            let origins = contents.index.image_origins().into_iter().filter(is_plain);
            origins.take(MAX_IMAGE_ORIGINS).map(String::from).collect()
        });
        reading.await.unwrap_or_default()
    }

    /// One store, or all of them.
    pub async fn store_info(&self, only: Option<&StoreId>) -> Result<Vec<StoreView>, ShopError> {
        self.ready().await?;
        let mut views = Vec::new();
        for (id, connected) in
            self.stores.iter().filter(|(id, _)| only.is_none_or(|only| only == *id))
        {
            let store = id.clone();
            let categories = self.search_copy.read(move |contents| {
                let categories = contents.index.categories(&store).into_iter();
                categories.map(|(path, count)| (path.join(" > "), count)).collect()
            });
            views.push(StoreView {
                categories: categories.await?,
                store: self.search_copy.completed(&connected.store),
                staleness: self.staleness([id]),
            });
        }
        Ok(views)
    }
}
