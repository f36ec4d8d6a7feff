//! Looking closer: a product's details, and what a store offers.

use shopwright_domain::{Product, Stock, Store, StoreId};

use crate::{Message, Shop, ShopError, offers::Offers};

const MAX_IMAGE_ORIGINS: usize = 100;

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
    /// The products that `references` name, by Shopwright's id or by the store's own.
    pub async fn products(&self, references: &[String]) -> Result<Vec<ProductView>, ShopError> {
        let snapshot = self.snapshot().await?;
        let mut connection = self.storage.connect().await?;
        let mut views = Vec::new();
        for reference in references {
            let product = self.product_named(&mut connection, reference).await?;
            let offers = Offers::of(&mut connection, [product.clone()]).await?;
            let stock =
                product.variants.iter().map(|variant| offers.stock(&product, variant)).collect();
            let staleness = snapshot.staleness([&product.store].into_iter());
            views.push(ProductView { product, stock, staleness });
        }
        Ok(views)
    }

    /// The origins of the catalog's pictures, as far as a content security policy can name them.
    pub async fn image_origins(&self) -> Vec<String> {
        let Ok(snapshot) = self.snapshot().await else { return Vec::new() };
        let is_plain =
            |origin: &&str| origin.chars().all(|c| c.is_ascii_alphanumeric() || ":/.-".contains(c));
        let origins = snapshot.index.image_origins().into_iter().filter(is_plain);
        origins.take(MAX_IMAGE_ORIGINS).map(String::from).collect()
    }

    /// One store, or all of them.
    pub async fn store_info(&self, only: Option<&StoreId>) -> Result<Vec<StoreView>, ShopError> {
        let snapshot = self.snapshot().await?;
        let stores = self.stores.iter().filter(|(id, _)| only.is_none_or(|only| only == *id));
        let views = stores.map(|(id, connected)| {
            let categories = snapshot.index.categories(id).into_iter();
            StoreView {
                store: self.catalog.completed(&connected.store),
                categories: categories.map(|(path, count)| (path.join(" > "), count)).collect(),
                staleness: snapshot.staleness([id].into_iter()),
            }
        });
        Ok(views.collect())
    }
}
