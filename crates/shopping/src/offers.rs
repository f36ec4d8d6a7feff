//! What can be bought right now: the stored products, less what orders hold.

use std::collections::HashMap;

use shopwright_domain::{CartLine, Money, Product, ProductId, Stock, Variant, VariantId};
use shopwright_storage::{Connection, StockCount};

use crate::{Code, Message, Shop, ShopError, message::quoted};

pub(crate) struct Offers {
    products: HashMap<ProductId, Product>,
    reserved: HashMap<VariantId, u32>,
}

/// A cart line's variant as it is sold now.
pub(crate) struct Offer<'a> {
    pub(crate) product: &'a Product,
    pub(crate) variant: &'a Variant,
    pub(crate) price: Money,
    pub(crate) stock: Stock,
}

impl Offers {
    pub(crate) async fn of(
        connection: &mut Connection,
        products: impl IntoIterator<Item = Product>,
    ) -> Result<Self, ShopError> {
        let mut offers = Self { products: HashMap::new(), reserved: HashMap::new() };
        offers.add(connection, products.into_iter().collect(), StockCount::Stored).await?;
        Ok(offers)
    }

    /// Adds `products`, whose stock is as `count` has it.
    pub(crate) async fn add(
        &mut self,
        connection: &mut Connection,
        products: Vec<Product>,
        count: StockCount,
    ) -> Result<(), ShopError> {
        let mut counted = Vec::new();
        for product in products {
            let (id, variants) = (product.id(), product.variants.iter());
            counted.extend(
                variants.filter(|it| it.stock != Stock::Untracked).map(|it| it.stock_id(id)),
            );
            self.products.insert(id, product);
        }
        self.reserved.extend(connection.reserved(&counted, count).await?);
        Ok(())
    }

    pub(crate) fn stock(&self, product: &Product, variant: &Variant) -> Stock {
        variant.stock.less(self.reserved.get(&variant.stock_id(product.id())).copied().unwrap_or(0))
    }

    /// `None` if the line's variant is gone or has lost its price.
    pub(crate) fn for_line(&self, line: &CartLine) -> Option<Offer<'_>> {
        let product = self.products.get(&line.product)?;
        let variant = product.variant(line.variant)?;
        Some(Offer { product, variant, price: variant.price?, stock: self.stock(product, variant) })
    }

    /// How `line` differs from what can be bought now.
    pub(crate) fn warnings(&self, line: &CartLine) -> Vec<Message> {
        let item = line.label();
        let Some(offer) = self.for_line(line) else {
            return vec![message!("line_gone", item = item)];
        };
        let (before, after) = (line.price_when_added, offer.price);
        let price = (before != after)
            .then(|| message!("change_price", item = item, before = before, after = after));
        let stock = match offer.stock.covers(line.quantity) {
            0 => Some(message!("line_sold_out", item = item)),
            stock if stock < line.quantity => {
                Some(message!("line_short", item = item, stock = stock))
            }
            _ => None,
        };
        price.into_iter().chain(stock).collect()
    }
}

impl Shop {
    /// Those of `ids` that a configured store has on sale.
    pub(crate) async fn on_sale(
        &self,
        connection: &mut Connection,
        ids: impl IntoIterator<Item = ProductId>,
    ) -> Result<Vec<Product>, ShopError> {
        let ids: Vec<ProductId> = ids.into_iter().collect();
        let products = connection.products(&ids).await?.into_values();
        Ok(products.filter(|product| self.stores.contains_key(&product.store)).collect())
    }

    /// The product with this id. Models often pass the store's own id, which does too if only one
    /// store uses it.
    pub(crate) async fn product_named(
        &self,
        connection: &mut Connection,
        reference: &str,
    ) -> Result<Product, ShopError> {
        let by_source = self.stores.keys().map(|store| ProductId::of(store, reference.trim()));
        let ids: Vec<ProductId> = by_source.chain(reference.parse().ok()).collect();
        let products = <[Product; 1]>::try_from(self.on_sale(connection, ids).await?);
        let [product] = products.map_err(|_| unknown_product(reference))?;
        Ok(product)
    }
}

pub(crate) fn unknown_product(reference: &str) -> ShopError {
    Code::NotFound.because(message!("product_unknown", product = quoted(reference)))
}
