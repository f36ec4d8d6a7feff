//! A shop with one store, whose catalog and clock are the test's.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use shopwright_domain::{ports::*, *};
use shopwright_shopping::*;
use shopwright_storage::{Database, Location, Storage};
use shopwright_sync::{Removals, SyncError, SyncReport, Syncer};

pub type Entries = Vec<Result<CatalogEntry, SourceError>>;

#[derive(Default)]
struct Feed(Mutex<Entries>);

#[async_trait]
impl CatalogSource for Feed {
    async fn read(&self) -> Result<CatalogStream<'_>, SourceError> {
        Ok(stream::iter(std::mem::take(&mut *self.0.lock().unwrap())).boxed())
    }
}

#[async_trait]
impl CatalogChanges for Feed {
    async fn since(&self, _: Timestamp) -> Result<CatalogStream<'_>, SourceError> {
        self.read().await
    }
}

pub struct World {
    pub clock: Arc<ManualClock>,
    pub storage: Storage,
    pub shop: Shop,
    pub shopper: Shopper,
    feed: Arc<Feed>,
    syncer: Syncer,
}

pub fn store() -> StoreId {
    "shop".parse().unwrap()
}

pub fn row(id: &str, cents: i64, stock: u32) -> Result<CatalogEntry, SourceError> {
    let mut product =
        Product::new(store(), id, id, Money::from_minor(cents, Currency::USD).unwrap());
    product.variants[0].stock = Stock::Units(stock);
    Ok(CatalogEntry::Product(product.into()))
}

pub fn goods(id: &str, quantity: u32) -> Goods {
    let product = ProductRef::Id(id.into());
    Goods::Items(vec![Item {
        product,
        variant: None,
        options: Vec::new(),
        quantity: quantity.try_into().unwrap(),
    }])
}

pub fn form() -> CheckoutForm {
    CheckoutForm {
        name: Some("Ann Lee".into()),
        email: Some("ann@example.com".into()),
        address: Some("1 Oak Street".into()),
        city: Some("Denver".into()),
        ..CheckoutForm::default()
    }
}

pub fn yes_to(preview: &Preview) -> Confirmation {
    let consent = Consent::Given(ConfirmedBy::User);
    Confirmation { quote_id: preview.quote.id.clone(), consent, idempotency_key: None }
}

impl World {
    pub async fn new(location: &Location, catalog: Entries) -> Self {
        let clock = Arc::new(ManualClock::at("2030-01-01T09:00:00Z".parse().unwrap()));
        let database = Database::open(location).await.unwrap().with_clock(clock.clone());
        let storage = database.tenant(&TenantId::default()).await.unwrap();
        let feed = Arc::new(Feed::default());
        let mut connected = ConnectedStore::new(Store::new(store(), Currency::USD), feed.clone());
        connected.changes = Some(feed.clone());
        let syncer = Syncer::new(storage.clone(), connected.clone(), SyncPlan::default());
        let shop = Shop::new(storage.clone(), vec![connected], Settings::default());
        let shopper = shop.known_shopper("ann".parse().unwrap()).await.unwrap();
        let world = Self { clock, storage, shop, shopper, feed, syncer };
        world.sync(catalog).await.unwrap();
        world.shop.refresh().await.unwrap();
        world
    }

    pub fn wait_minutes(&self, minutes: u64) {
        self.clock.advance(std::time::Duration::from_mins(minutes));
    }

    pub async fn sync(&self, catalog: Entries) -> Result<SyncReport, SyncError> {
        *self.feed.0.lock().unwrap() = catalog;
        self.syncer.full_pass(Removals::Guarded, &drop).await
    }

    pub async fn sync_changes(&self, changes: Entries) -> SyncReport {
        *self.feed.0.lock().unwrap() = changes;
        self.wait_minutes(1);
        self.syncer.catch_up(self.storage.now()).await.unwrap().unwrap()
    }

    pub async fn product(&self, id: &str) -> Result<ProductView, ShopError> {
        Ok(self.shop.products(&[id.into()]).await?.remove(0))
    }

    /// The units that a shopper is told they can have.
    pub async fn on_offer(&self, id: &str) -> u32 {
        match self.product(id).await.unwrap().stock[..] {
            [Stock::Units(units)] => units,
            ref other => panic!("{other:?}"),
        }
    }

    /// `None` if that many cannot be had.
    pub async fn buy(&self, id: &str, quantity: u32) -> Option<OrderNumber> {
        let preview =
            match self.shop.checkout(&self.shopper, &goods(id, quantity), &form(), None).await {
                Ok(CheckoutOutcome::Preview(preview)) => preview,
                Err(ShopError::Refused(refusal)) if refusal.code() == Code::OutOfStock => {
                    return None;
                }
                other => panic!("{other:?}"),
            };
        match self.shop.complete_checkout(&self.shopper, &yes_to(&preview)).await {
            Ok(CheckoutOutcome::Placed { orders, .. }) => Some(orders[0].order.number),
            other => panic!("{other:?}"),
        }
    }

    /// The staff report that the order has `status`.
    pub async fn mark(&self, number: OrderNumber, status: OrderStatus) {
        let marking = shopwright_orders::change(&self.storage, async |book| {
            let order = book.order(number).await?.unwrap();
            let report = OrderRecord { status, ..order.record.clone() };
            book.apply(
                &order,
                OrderEvent::StaffReported(report.into()),
                Fulfilment::ByStaff,
                "staff",
            )
            .await
        });
        marking.await.unwrap();
    }
}
