//! From handing changed products over to finding them, in the same process and in a replica.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Context;
use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use serde_json::{Value, json};
use shopwright_domain::{
    CatalogEntry, Money, Product,
    ports::{CatalogChanges, CatalogStream, SourceError},
};
use shopwright_search::Request;
use shopwright_shopping::{Arrival, Personal, Shop};
use shopwright_storage::Storage;
use shopwright_sync::Syncer;
use tokio::{sync::Mutex, time::sleep};

use crate::{
    generated::{Generated, scattered},
    library,
    mcp::Mcp,
    meilisearch::Meilisearch,
    timing::percentile,
};

const RUNS: usize = 15;
const POLL: Duration = Duration::from_millis(1);

/// A store whose changes are whatever it was last given.
#[derive(Default)]
struct Changed(Mutex<Vec<Product>>);

#[async_trait]
impl CatalogChanges for Changed {
    async fn since(&self, _: Timestamp) -> Result<CatalogStream<'_>, SourceError> {
        let products = std::mem::take(&mut *self.0.lock().await);
        Ok(stream::iter(products).map(|it| Ok(CatalogEntry::Product(it.into()))).boxed())
    }
}

/// A way to change a product.
type Edit = fn(&mut Product) -> anyhow::Result<()>;

fn raise_price(product: &mut Product) -> anyhow::Result<()> {
    let price = product.variants[0].price.as_mut().context("it has no price")?;
    *price = price.plus(Money::from_minor(100, price.currency())?)?;
    Ok(())
}

fn retitle(product: &mut Product) -> anyhow::Result<()> {
    product.title += " deluxe";
    Ok(())
}

/// What a search for `query` shows once the change is in.
struct Sign {
    query: String,
    title: String,
    price: Option<f64>,
}

impl Sign {
    fn of(product: &Product) -> Self {
        let model = product.title.split(' ').nth(3).unwrap_or_default();
        Self {
            query: model.into(),
            title: product.title.clone(),
            price: major(product.variants[0].price),
        }
    }

    fn is(&self, title: &str, price: Option<f64>) -> bool {
        self.title == title && self.price == price
    }
}

fn major(price: Option<Money>) -> Option<f64> {
    price?.major().try_into().ok()
}

fn document(product: &Product) -> Value {
    json!({
        "id": product.source_id, "title": product.title, "brand": product.brand, "category": product.category,
        "description": product.description, "price": major(product.variants[0].price),
    })
}

/// Shopwright as a library, with a server on the same database as its replica.
struct Ours {
    storage: Storage,
    changed: Arc<Changed>,
    syncer: Syncer,
    shop: Shop,
    replica: Mcp,
}

impl Ours {
    async fn start(store: &Generated) -> anyhow::Result<Self> {
        let replica = Mcp::start(store.program("shopper")?).await?;
        replica.first_answer("mug").await?;
        replica.process.wait_until_idle().await?;
        let (config, storage) = library::stored(&store.flags()).await?;
        let mut configured = config.stores_of(storage.tenant()).remove(0);
        let changed = Arc::new(Changed::default());
        configured.connected.changes = Some(changed.clone());
        let syncer = Syncer::new(storage.clone(), configured.connected, configured.sync);
        let shop = library::open(&store.flags(), None).await?;
        Ok(Self { storage, changed, syncer, shop, replica })
    }

    async fn products(&self) -> anyhow::Result<Vec<Product>> {
        let mut connection = self.storage.connect().await?;
        let encoded = connection.products_after(self.syncer.store(), None, u32::MAX).await?;
        let mut products = encoded.iter().map(|it| it.decode()).collect::<Result<Vec<_>, _>>()?;
        products.retain(|product| product.variants.len() == 1);
        Ok(products)
    }

    /// The milliseconds until its own search shows the change, and until the replica's does.
    async fn hand_over(&self, products: Vec<Product>, sign: &Sign) -> anyhow::Result<(f64, f64)> {
        let shopper = self.shop.guest(None, None, Arrival::StartGuest).await?;
        let started = Instant::now();
        *self.changed.0.lock().await = products;
        self.syncer.catch_up(self.storage.now()).await?;
        self.shop.refresh().await?;
        let request = Request::new(&sign.query);
        let hits =
            self.shop.search(&shopper, &request, Personal::WithPreferences).await?.results.hits;
        anyhow::ensure!(
            hits.iter().any(|hit| sign.is(&hit.title, major(hit.price))),
            "the change is not in search"
        );
        let here = started.elapsed().as_secs_f64() * 1e3;
        let in_replica = until(started, async || {
            let reply = self.replica.first_answer(&sign.query).await?;
            let best = &reply["products"][0];
            Ok(sign.is(best["title"].as_str().unwrap_or_default(), best["price"].as_f64()))
        });
        Ok((here, in_replica.await?))
    }
}

/// The milliseconds from `started` until `holds`.
async fn until(
    started: Instant,
    holds: impl AsyncFn() -> anyhow::Result<bool>,
) -> anyhow::Result<f64> {
    while !holds().await? {
        anyhow::ensure!(started.elapsed().as_secs() < 120, "the change never showed");
        sleep(POLL).await;
    }
    Ok(started.elapsed().as_secs_f64() * 1e3)
}

pub(super) async fn compare(store: &Generated, meilisearch: &Path) -> anyhow::Result<()> {
    let ours = Ours::start(store).await?;
    let mut products = ours.products().await?;
    let scratch = tempfile::tempdir()?;
    let documents = Vec::from_iter(products.iter().map(document));
    let peer = Meilisearch::serving(meilisearch, &documents, scratch.path()).await?;

    println!("| Change | Shopwright, ms | Meilisearch, ms | Ratio | A replica, at most, ms |");
    println!("|---|---|---|---|---|");
    let edits: [(&str, usize, Edit); 2] =
        [("One price", 1, raise_price), ("100 titles", 100, retitle)];
    for (name, count, edit) in edits {
        let mut here = Vec::new();
        let mut there = Vec::new();
        let mut in_replica: f64 = 0.0;
        for run in 0..RUNS {
            let first = scattered(run, products.len() - count);
            let edited = &mut products[first..first + count];
            edited.iter_mut().try_for_each(edit)?;
            let sign = Sign::of(&edited[count - 1]);
            let documents = Vec::from_iter(edited.iter().map(document));

            let (own, replica) = ours.hand_over(edited.to_vec(), &sign).await?;
            here.push(own);
            in_replica = in_replica.max(replica);

            let started = Instant::now();
            peer.update(&documents).await?;
            let shows = async || {
                Ok(peer.find(&sign.query).await?.iter().any(|hit| sign.is(&hit.title, hit.price)))
            };
            there.push(until(started, shows).await?);
        }
        let [here, there] = [here, there].map(|mut times| {
            times.sort_by(f64::total_cmp);
            percentile(&times, 50)
        });
        println!("| {name} | {here:.1} | {there:.1} | {:.2} | {in_replica:.0} |", here / there);
    }
    Ok(())
}
