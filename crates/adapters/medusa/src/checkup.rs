//! Whether Medusa is set up so that an order can be placed.

use async_trait::async_trait;
use shopwright_domain::{
    Store,
    ports::{Checkup, SourceError},
};

use crate::{Medusa, api::Path};

#[async_trait]
impl Checkup for Medusa {
    async fn check(&self, _: &Store) -> Result<Vec<String>, SourceError> {
        self.api.page(Path::Admin(&["stores"]), &[("fields", "id")], 0).await?;
        let region = self.region().await?;
        let products = self.products(&region, &[], 0).await?;
        let methods = self.delivery_methods(&region).await?;
        let query = [("region_id", &*region.id)];
        let providers = self.api.page(Path::Store(&["payment-providers"]), &query, 0).await?.rows;
        let variants = products.rows.iter().filter_map(|it| it["variants"].as_array()).flatten();
        let is_priced = variants.into_iter().any(|variant| variant["calculated_price"].is_object());

        let name = &region.name;
        let currency = region.currency_code;
        let provider = self.payment_provider();
        let problem = if region.countries.is_empty() {
            format!("the region {name} has no country; add one under Settings > Regions")
        } else if products.count == 0 {
            "no product is published in the sales channel of `publishable_key`; link the key to the \
             channel that has them, under Settings > Publishable API Keys"
                .into()
        } else if !is_priced {
            format!("the products have no price in {currency}; add prices, or set another `region`")
        } else if !providers.iter().any(|it| it["id"] == provider) {
            format!(
                "the region {name} does not offer the payment provider {provider}, by which orders are \
                 placed; add it under Settings > Regions"
            )
        } else if methods.is_empty() {
            format!(
                "no shipping option serves the region {name}; add one under Settings > Locations & Shipping"
            )
        } else {
            let methods = Vec::from_iter(methods.iter().map(|method| &*method.name)).join(", ");
            return Ok(vec![
                format!("{} products in the region {name}, in {currency}", products.count),
                format!("orders go to Medusa; delivery: {methods}"),
            ]);
        };
        Err(SourceError(problem))
    }
}
