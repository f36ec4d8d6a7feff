//! The catalog: whole, by what changed, and for a few products right now.

use std::{collections::BTreeSet, sync::Arc};

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use serde::Deserialize;
use shopwright_domain::{
    CatalogEntry, Product,
    ports::{CatalogChanges, CatalogSource, CatalogStream, LiveOffers, SourceError, paged},
};

use crate::{
    Medusa,
    api::{PAGE_SIZE, Page, Path},
    product::{Categories, FIELDS},
    region::Region,
};

#[derive(Deserialize)]
struct Row {
    id: String,
    name: Option<String>,
    parent_category_id: Option<String>,
}

struct Context {
    region: Region,
    categories: Categories,
}

impl Medusa {
    async fn context(&self) -> Result<Arc<Context>, SourceError> {
        let query = [("fields", "id,name,parent_category_id")];
        let region = self.region().await?;
        let rows: Vec<Row> = self.api.all(Path::Store(&["product-categories"]), &query).await?;
        let categories =
            rows.into_iter().filter_map(|it| Some((it.id, (it.name?, it.parent_category_id))));
        Ok(Arc::new(Context { region, categories: categories.collect() }))
    }

    /// A page of the products that are published in the sales channel, or of those among `ids`.
    pub(crate) async fn products(
        &self,
        region: &Region,
        ids: &[String],
        offset: usize,
    ) -> Result<Page, SourceError> {
        let mut query = vec![("region_id", &*region.id), ("order", "id"), ("fields", FIELDS)];
        query.extend(self.settings.sales_channel.as_deref().map(|id| ("sales_channel_id[]", id)));
        query.extend(ids.iter().map(|id| ("id[]", id.as_str())));
        Ok(self.api.page(Path::Products, &query, offset).await?)
    }

    /// An entry for each of `ids`. One that the store API does not show is not for sale.
    async fn entries(
        &self,
        context: &Context,
        ids: &[String],
    ) -> Result<Vec<CatalogEntry>, SourceError> {
        let mut entries = Vec::new();
        for ids in ids.chunks(PAGE_SIZE) {
            let rows = self.products(&context.region, ids, 0).await?.rows;
            entries.extend(ids.iter().map(|id| match rows.iter().find(|row| row["id"] == **id) {
                Some(row) => self.entry(row, context.region.currency_code, &context.categories),
                None => CatalogEntry::Withdrawn(id.clone()),
            }));
        }
        Ok(entries)
    }
}

#[async_trait]
impl CatalogSource for Medusa {
    async fn read(&self) -> Result<CatalogStream<'_>, SourceError> {
        let context = self.context().await?;
        let delivery = CatalogEntry::Delivery(self.delivery_methods(&context.region).await?);
        let pages = paged((0, None), move |(offset, earlier_count): (usize, Option<usize>)| {
            let context = Arc::clone(&context);
            async move {
                let Page { rows, count } = self.products(&context.region, &[], offset).await?;
                let next = offset + rows.len();
                let currency = context.region.currency_code;
                if rows.is_empty() && next < count {
                    return Err(SourceError(format!(
                        "the list ended after {next} of {count} products"
                    )));
                }
                // A deletion moves later products up a page, so one of them is passed over.
                let has_shifted = earlier_count.is_some_and(|earlier| earlier != count);
                let entries = rows.iter().map(|row| self.entry(row, currency, &context.categories));
                let entries = entries.chain(has_shifted.then_some(CatalogEntry::Partial));
                Ok((entries.collect(), (next < count).then_some((next, Some(count)))))
            }
        });
        Ok(stream::iter([Ok(delivery)]).chain(pages).boxed())
    }
}

/// Stock, price lists, images and memberships move no timestamp, so they wait for a full pass.
#[async_trait]
impl CatalogChanges for Medusa {
    async fn since(&self, since: Timestamp) -> Result<CatalogStream<'_>, SourceError> {
        let since = format!("{since:.3}");
        let mut ids = BTreeSet::new();
        for filter in ["updated_at[$gte]", "variants[updated_at][$gte]"] {
            let query = [(filter, &*since), ("with_deleted", "true"), ("fields", "id")];
            let rows: Vec<Row> = self.api.all(Path::Admin(&["products"]), &query).await?;
            ids.extend(rows.into_iter().map(|row| row.id));
        }
        let context = self.context().await?;
        Ok(paged(Vec::from_iter(ids), move |mut ids| {
            let context = Arc::clone(&context);
            let page = ids.split_off(ids.len().saturating_sub(PAGE_SIZE));
            async move {
                Ok((self.entries(&context, &page).await?, Some(ids).filter(|it| !it.is_empty())))
            }
        }))
    }
}

#[async_trait]
impl LiveOffers for Medusa {
    async fn current(&self, stored: &[Product]) -> Result<Vec<Product>, SourceError> {
        let ids: Vec<String> = stored.iter().map(|product| product.source_id.clone()).collect();
        CatalogEntry::products(self.entries(&*self.context().await?, &ids).await?)
    }
}
