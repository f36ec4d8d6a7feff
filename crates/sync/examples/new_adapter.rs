//! An adapter for a platform of your own: it lists products and takes orders. Here the platform is
//! a list and a map, and its catalog is synced into SQLite.
#![expect(clippy::print_stdout, reason = "this is an example")]

use std::{collections::HashMap, sync::Arc};

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use shopwright_domain::{
    CatalogEntry, Currency, Money, Product, Store, StoreId, StoreOrder, SyncPlan, TenantId,
    ports::{
        CatalogSource, CatalogStream, ConnectedStore, Export, ExportError, OrderSink, SourceError,
    },
};
use shopwright_storage::{Database, Location};
use shopwright_sync::{Removals, Syncer};
use tokio::sync::Mutex;

const ROWS: [(&str, &str, i64); 3] =
    [("1", "Rye loaf", 450), ("2", "Cinnamon bun", 275), ("3", "", 100)];

struct Bakery {
    store: StoreId,
    /// Its order numbers, by the key that each order came with.
    orders: Mutex<HashMap<String, usize>>,
}

#[async_trait]
impl CatalogSource for Bakery {
    async fn read(&self) -> Result<CatalogStream<'_>, SourceError> {
        let entries = ROWS.into_iter().map(|(id, title, cents)| {
            let price = Money::from_minor(cents, Currency::EUR)
                .map_err(|error| SourceError(error.to_string()))?;
            // A bad row becomes a problem, and the rest go on.
            Ok(CatalogEntry::checked(Product::new(self.store.clone(), id, title, price), || {
                format!("row {id}")
            }))
        });
        Ok(stream::iter(entries).boxed())
    }
}

#[async_trait]
impl OrderSink for Bakery {
    /// An order may be sent again after a lost reply, so it is looked for by its key first.
    async fn send(&self, export: Export<'_>) -> Result<Option<StoreOrder>, ExportError> {
        export.journal.begin("create").await?;
        let mut orders = self.orders.lock().await;
        let next = orders.len() + 1;
        let number = orders.entry(export.key.into()).or_insert(next).to_string();
        Ok(Some(StoreOrder { id: number.clone(), number }))
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let store = Store::new("bakery".parse()?, Currency::EUR);
    let bakery = Arc::new(Bakery { store: store.id.clone(), orders: Mutex::default() });
    let connected =
        ConnectedStore { sink: Some(bakery.clone()), ..ConnectedStore::new(store, bakery) };

    let folder = tempfile::tempdir()?;
    let database = Database::open(&Location::Sqlite(folder.path().join("shop.db"))).await?;
    let syncer =
        Syncer::new(database.tenant(&TenantId::default()).await?, connected, SyncPlan::default());
    let report = syncer.full_pass(Removals::Guarded, &|_| {}).await?;
    println!("{} products", report.products);
    for problem in &report.problems {
        println!("skipped {problem}");
    }
    Ok(())
}
