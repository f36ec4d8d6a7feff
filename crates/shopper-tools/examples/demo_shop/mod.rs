//! A shop with one of the demo's stores, on SQLite.

use std::{error::Error, path::Path, sync::Arc};

use shopwright_demo::Demo;
use shopwright_domain::{SyncPlan, TenantId};
use shopwright_shopping::{Settings, Shop};
use shopwright_storage::{Database, Location};
use shopwright_sync::{Removals, Syncer};

/// A service that runs for long also spawns `Syncer::keep_in_sync`, `Shop::keep_fresh` and
/// `Exporter::keep_exporting`.
pub(crate) async fn open(folder: &Path) -> Result<Arc<Shop>, Box<dyn Error>> {
    let database = Database::open(&Location::Sqlite(folder.join("shop.db"))).await?;
    let storage = database.tenant(&TenantId::default()).await?;
    let store = Demo::Outfitters.connect("outfitters".parse()?);
    Syncer::new(storage.clone(), store.clone(), SyncPlan::default())
        .full_pass(Removals::Guarded, &|_| {})
        .await?;
    let shop = Shop::new(storage, vec![store], Settings::default());
    shop.refresh().await?;
    Ok(Arc::new(shop))
}
