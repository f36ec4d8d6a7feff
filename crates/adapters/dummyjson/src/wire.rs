//! The API's own shapes, and their conversion. Reviews are left out: they hold e-mail addresses.

use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::Value;
use shopwright_domain::{
    CatalogEntry, Currency, Money, MoneyError, Product, RowProblem, Stock, StoreId, Variant, text,
};

/// Rows stay raw, so that one bad product does not spoil its page.
#[derive(Deserialize)]
pub(crate) struct Page {
    pub(crate) products: Vec<Value>,
    pub(crate) total: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WireProduct {
    id: u64,
    title: String,
    description: Option<String>,
    category: Option<String>,
    tags: Option<Vec<String>>,
    brand: Option<String>,
    sku: Option<String>,
    /// Before the discount.
    price: Option<Decimal>,
    discount_percentage: Option<Decimal>,
    stock: Option<u32>,
    rating: Option<f32>,
    warranty_information: Option<String>,
    shipping_information: Option<String>,
    return_policy: Option<String>,
    meta: Option<Meta>,
    images: Option<Vec<String>>,
    thumbnail: Option<String>,
}

#[derive(Deserialize)]
struct Meta {
    barcode: Option<String>,
}

pub(crate) fn entry(
    row: &Value,
    store: &StoreId,
    currency: Currency,
    location: impl FnOnce() -> String,
) -> CatalogEntry {
    let product = serde_path_to_error::deserialize(row)
        .map_err(|error| text::line(&error.to_string(), 200))
        .and_then(|wire| convert(wire, store, currency).map_err(|error| format!("price: {error}")));
    match product {
        Ok(product) => CatalogEntry::checked(product, location),
        Err(cause) => {
            let source_id = row["id"].as_u64().map(|id| id.to_string());
            CatalogEntry::Problem(RowProblem { location: location(), source_id, cause })
        }
    }
}

fn convert(wire: WireProduct, store: &StoreId, currency: Currency) -> Result<Product, MoneyError> {
    let list_price = Money::from_major(wire.price.unwrap_or_default(), currency)?;
    let discount = wire.discount_percentage.unwrap_or_default().max(Decimal::ZERO);
    let price = list_price.share(Decimal::ONE_HUNDRED - discount, Decimal::ONE_HUNDRED)?;
    let variant = Variant {
        source_id: wire.id.to_string(),
        sku: wire.sku,
        barcode: wire.meta.and_then(|meta| meta.barcode),
        price: Some(price),
        former_price: Some(list_price),
        stock: wire.stock.map_or(Stock::Untracked, Stock::Units),
        ..Variant::default()
    };
    let attributes = [
        ("warranty", wire.warranty_information),
        ("shipping", wire.shipping_information),
        ("returns", wire.return_policy),
    ];
    Ok(Product {
        description: wire.description.unwrap_or_default(),
        brand: wire.brand,
        category: wire.category.into_iter().collect(),
        tags: wire.tags.unwrap_or_default(),
        rating: wire.rating,
        images: wire.thumbnail.into_iter().chain(wire.images.unwrap_or_default()).collect(),
        attributes: attributes
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), value?)))
            .collect(),
        variants: vec![variant],
        ..Product::new(store.clone(), wire.id.to_string(), wire.title, price)
    })
}
