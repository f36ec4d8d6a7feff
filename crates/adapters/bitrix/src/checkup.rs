//! Whether the webhook may do all that it will be asked to, and the config fits the portal.

use async_trait::async_trait;
use serde_json::json;
use shopwright_domain::{
    Store,
    ports::{Checkup, SourceError},
};

use crate::{
    Bitrix,
    setup::{DELIVERY, PAYMENT},
};

#[async_trait]
impl Checkup for Bitrix {
    async fn check(&self, store: &Store) -> Result<Vec<String>, SourceError> {
        let layout = self.layout().await?;
        for catalog in &layout.catalogs {
            self.vocabulary(catalog).await?;
        }
        let (_, person_type) = self.person_type().await?;
        self.api.call(("sale.order.list", json!({ "select": ["id"], "start": -1 }))).await?;
        let mut lacking = Vec::new();
        for (kind, methods, part) in [
            (DELIVERY, store.delivery_names(), "shipment"),
            (PAYMENT, store.payment_names(), "payment"),
        ] {
            for method in methods {
                let id = self.method(kind, method).await?.map_err(SourceError)?;
                lacking.extend(id.is_none().then_some(part));
            }
        }
        let iblocks = Vec::from_iter(layout.catalogs.iter().map(|catalog| catalog.iblock));
        let mut facts = vec![
            format!("catalogs {iblocks:?}, at the price type {:?}", layout.price_type.1),
            format!("orders go to Bitrix, on the site {} as {person_type:?}", self.site().await?),
        ];
        facts.extend(
            lacking
                .iter()
                .map(|part| format!("orders get no {part}, since no method is configured")),
        );
        Ok(facts)
    }
}
