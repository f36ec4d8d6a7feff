//! What is in stock, less what orders hold.

mod matching;

use futures_util::{TryStreamExt, future::try_join_all};
use jiff::Timestamp;
use shopwright_domain::{Attributes, CatalogEntry, Product, Stock, StoreId, Variant};
use shopwright_storage::{EncodedProduct, Sieve, StockCount};

use self::matching::Sought;
use crate::{
    Answer, Code, Desk, OpsError, StaffStore,
    error::blocking,
    scan::{PATIENCE, in_time},
};

const PRODUCTS_PER_PAGE: usize = 2_000;
/// Up to this many products that a name finds are asked about live.
const MOST_ASKED: usize = 200;

/// One variant's stock.
#[derive(Debug, Clone, PartialEq)]
pub struct StockLevel {
    /// Its store.
    pub store: StoreId,
    /// Its stock-keeping unit.
    pub sku: Option<String>,
    /// Its product's title.
    pub title: String,
    /// What sets it apart from its siblings.
    pub options: Attributes,
    /// The store's own count.
    pub counted: Stock,
    /// The units that orders hold of that count.
    pub reserved: u32,
    /// When the store gave that count.
    pub as_of: Timestamp,
}

impl StockLevel {
    /// What can still be sold.
    pub fn available(&self) -> Stock {
        self.counted.less(self.reserved)
    }
}

/// Products of one store, and where their counts are from.
struct Shelf {
    products: Vec<Product>,
    count: StockCount,
    as_of: Timestamp,
}

impl Desk {
    /// The variants that `query` names, by SKU or barcode or else by words. If none has all the
    /// words, these are the closest, and a gap says so.
    pub async fn stock(
        &self,
        query: &str,
        store: Option<&str>,
    ) -> Result<Answer<Vec<StockLevel>>, OpsError> {
        let stores = self.stores_named(store)?;
        let sought = &Sought::new(query);
        let shelves =
            try_join_all(Vec::from_iter(stores.iter().map(|store| self.shelf_for(store, sought))))
                .await?;
        let products =
            shelves.iter().flat_map(|shelf| &shelf.value).flat_map(|shelf| &shelf.products);
        let best = products.map(|product| sought.best_in(product)).max().unwrap_or(0);
        let mut answer = self
            .levels(shelves, |product, variant| best > 0 && sought.score(product, variant) == best)
            .await?;
        if !answer.value.is_empty() && !sought.is_full(best) {
            answer.gaps.push("Nothing has every word of the query; these are the closest.".into());
        }
        Ok(answer)
    }

    /// The counted variants of which at most `threshold` can be sold, the fewest first.
    pub async fn low_stock(
        &self,
        threshold: u32,
        store: Option<&str>,
    ) -> Result<Answer<Vec<StockLevel>>, OpsError> {
        let held = std::sync::Arc::new(self.database.connect().await?.all_reserved().await?);
        let most_held = held.values().copied().max().unwrap_or(0);
        let sieve = Sieve::StockUpTo(threshold.saturating_add(most_held));
        let may_be_low = move |product: &Product| {
            product.variants.iter().any(|variant| {
                let held = held.get(&variant.stock_id(product.id())).copied().unwrap_or(0);
                matches!(variant.stock.less(held), Stock::Units(left) if left <= threshold)
            })
        };
        let shelves = self
            .stores_named(store)?
            .into_iter()
            .map(|store| self.whole_shelf(store, &sieve, may_be_low.clone()));
        let mut answer =
            self.levels(try_join_all(Vec::from_iter(shelves)).await?, |_, _| true).await?;
        answer
            .value
            .retain(|level| matches!(level.available(), Stock::Units(left) if left <= threshold));
        answer.value.sort_by_key(|level| level.available().covers(u32::MAX));
        Ok(answer)
    }

    /// The synced catalog names the products, and a store that can be asked gives their counts.
    async fn shelf_for(
        &self,
        store: &StaffStore,
        sought: &Sought,
    ) -> Result<Answer<Option<Shelf>>, OpsError> {
        let asked_at = self.database.now();
        let sieve = sought.sieve();
        let own = sought.clone();
        let fits = move |product: &Product| own.best_in(product) > 0;
        let Some(live) = &store.live else { return self.whole_shelf(store, &sieve, fits).await };
        let mut synced = self.synced_shelf(store, &sieve, fits.clone()).await?;
        let shelf = &mut synced.value;
        let best = shelf
            .iter()
            .flat_map(|it| &it.products)
            .map(|product| sought.best_in(product))
            .max()
            .unwrap_or(0);
        let Some(shelf) = shelf.as_mut().filter(|_| sought.is_full(best)) else {
            // It may be newer than the last sync.
            return self.whole_shelf(store, &sieve, fits).await;
        };
        shelf.products.retain(|product| sought.best_in(product) == best);
        if shelf.products.len() > MOST_ASKED {
            synced.gaps.push(format!(
                "So many products of {} fit that their stock is from the last sync.",
                store.id()
            ));
            return Ok(synced);
        }
        match in_time(PATIENCE, live.current(&shelf.products)).await {
            Ok(products) => {
                *shelf = Shelf { products, count: StockCount::Live(asked_at), as_of: asked_at }
            }
            Err(cause) => synced
                .gaps
                .push(format!("{} Its stock is from the last sync.", store.no_answer(&cause))),
        }
        Ok(synced)
    }

    /// The products that `keep` takes: from the store itself, if it can be read whole in time.
    async fn whole_shelf(
        &self,
        store: &StaffStore,
        sieve: &Sieve,
        keep: impl Fn(&Product) -> bool + Clone + Send + Sync + 'static,
    ) -> Result<Answer<Option<Shelf>>, OpsError> {
        let Some(catalog) = &store.catalog else {
            return self.synced_shelf(store, sieve, keep).await;
        };
        let as_of = self.database.now();
        let mut products = Vec::new();
        let reading = async {
            let mut entries = catalog.read().await?;
            while let Some(entry) = entries.try_next().await? {
                match entry {
                    CatalogEntry::Product(product) if keep(&product) => products.push(*product),
                    _ => {}
                }
            }
            Ok(())
        };
        let Err(cause) = in_time(PATIENCE, reading).await else {
            return Ok(Answer {
                value: Some(Shelf { products, count: StockCount::Live(as_of), as_of }),
                gaps: Vec::new(),
            });
        };
        let mut synced = self.synced_shelf(store, sieve, keep).await?;
        let instead = if synced.value.is_some() { " Its stock is from the last sync." } else { "" };
        synced.gaps.insert(0, format!("{}{instead}", store.no_answer(&cause)));
        Ok(synced)
    }

    async fn synced_shelf(
        &self,
        store: &StaffStore,
        sieve: &Sieve,
        keep: impl Fn(&Product) -> bool + Clone + Send + 'static,
    ) -> Result<Answer<Option<Shelf>>, OpsError> {
        let Some(as_of) =
            self.database.connect().await?.sync_state(store.id()).await?.fully_synced_at
        else {
            let gap = format!(
                "The catalog of {} has not been synced: run `shopwright-shopper sync`.",
                store.id()
            );
            return Ok(Answer { value: None, gaps: vec![gap] });
        };
        let ids = self.database.connect().await?.sieved_products(store.id(), sieve).await?;
        let mut products = Vec::new();
        for ids in ids.chunks(PRODUCTS_PER_PAGE) {
            let page = self.database.connect().await?.encoded_products(ids).await?;
            let keep = keep.clone();
            let kept = move || {
                let decoded = page
                    .iter()
                    .map(EncodedProduct::decode)
                    .filter(|it| it.as_ref().map_or(true, &keep));
                Ok(decoded.collect::<Result<Vec<_>, _>>()?)
            };
            products.extend(blocking(kept).await?);
        }
        Ok(Answer {
            value: Some(Shelf { products, count: StockCount::Stored, as_of }),
            gaps: Vec::new(),
        })
    }

    /// The variants that `keep` takes, by store and title.
    async fn levels(
        &self,
        shelves: Vec<Answer<Option<Shelf>>>,
        keep: impl Fn(&Product, &Variant) -> bool,
    ) -> Result<Answer<Vec<StockLevel>>, OpsError> {
        let gaps = Vec::from_iter(shelves.iter().flat_map(|shelf| shelf.gaps.clone()));
        if shelves.iter().all(|shelf| shelf.value.is_none()) {
            return Err(Code::CatalogUnavailable
                .because(format!("{} Other queries will not help.", gaps.join(" "))));
        }
        let mut levels = Vec::new();
        for Shelf { mut products, count, as_of } in
            shelves.into_iter().filter_map(|shelf| shelf.value)
        {
            products.sort_by(|a, b| (&a.title, &a.source_id).cmp(&(&b.title, &b.source_id)));
            let mut kept = Vec::new();
            for product in &products {
                kept.extend(
                    product
                        .variants
                        .iter()
                        .filter(|it| keep(product, it))
                        .map(|it| (product, it, it.stock_id(product.id()))),
                );
            }
            let ids = Vec::from_iter(products.iter().map(Product::id));
            let reserved = self.database.connect().await?.reserved(&ids, count).await?;
            levels.extend(kept.into_iter().map(|(product, variant, id)| StockLevel {
                store: product.store.clone(),
                sku: variant.sku.clone(),
                title: product.title.clone(),
                options: variant.options.clone(),
                counted: variant.stock,
                reserved: reserved.get(&id).copied().unwrap_or(0),
                as_of,
            }));
        }
        Ok(Answer { value: levels, gaps })
    }
}
