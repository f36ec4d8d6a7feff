//! From a config to a shop and its tools for each tenant.

use std::{
    fs,
    io::{Read, Write},
    path::Path,
    sync::Arc,
};

use anyhow::Context;
use shopwright_config::{Config, ConfiguredStore, Embeddings};
use shopwright_domain::{ShopperId, TenantId, ports::Embedder};
use shopwright_embeddings::{EndpointEmbedder, LocalEmbedder, ModelSource};
use shopwright_mcp_transport::Toolbox;
use shopwright_shopping::{GuestLimits, Settings, Shop};
use shopwright_storage::{Database, Storage};
use shopwright_sync::{Exporter, Syncer};

use crate::progress;

pub(crate) struct Tenant {
    pub(crate) storage: Storage,
    pub(crate) stores: Vec<ConfiguredStore>,
    pub(crate) exporter: Exporter,
    pub(crate) shop: Arc<Shop>,
    local: ShopperId,
}

impl Tenant {
    pub(crate) fn toolbox(&self) -> Toolbox {
        shopwright_shopper_tools::toolbox(Arc::clone(&self.shop), self.local.clone())
    }

    pub(crate) fn syncers(&self) -> impl Iterator<Item = Syncer> {
        self.stores
            .iter()
            .map(|it| Syncer::new(self.storage.clone(), it.connected.clone(), it.sync))
    }
}

/// The id of the data folder's own shopper, which is made on first use.
fn local_shopper(folder: &Path) -> anyhow::Result<ShopperId> {
    let mut file =
        fs::File::options().read(true).append(true).create(true).open(folder.join("shopper-id"))?;
    file.lock()?;
    let mut id = String::new();
    if file.read_to_string(&mut id)? == 0 {
        id = ShopperId::from_bytes(rand::random()).to_string();
        file.write_all(id.as_bytes())?;
        file.sync_all()?;
    }
    Ok(id.trim().parse()?)
}

pub(crate) async fn open(
    config: &Config,
    database: &Database,
    ids: &[TenantId],
) -> anyhow::Result<Vec<Tenant>> {
    let local = local_shopper(&config.data_dir)
        .with_context(|| format!("the data folder {} cannot be used", config.data_dir.display()))?;
    let defaults = Settings::default();
    let settings = Settings {
        index_folder: Some(config.data_dir.join("index")),
        embedder: embedder(config.embeddings.clone())?,
        min_similarity: config.min_similarity.unwrap_or(defaults.min_similarity),
        quote_lifetime: config.quote_lifetime.unwrap_or(defaults.quote_lifetime),
        guest_limits: GuestLimits {
            orders_per_hour: config.guest_orders_per_hour,
            stock_percent: config.guest_stock_percent,
        },
        max_guests: config.max_guests.unwrap_or(defaults.max_guests),
        dispatch: None,
    };
    let mut tenants = Vec::new();
    for id in ids {
        let stores = config.stores_of(id);
        let storage = database.tenant(id).await?;
        let exporter = Exporter::new(
            storage.clone(),
            stores.iter().map(|it| (it.connected.clone(), it.export)),
        );
        let settings = Settings { dispatch: Some(Arc::new(exporter.clone())), ..settings.clone() };
        let connected = stores.iter().map(|store| store.connected.clone()).collect();
        let shop = Arc::new(Shop::new(storage.clone(), connected, settings));

        tenants.push(Tenant { storage, stores, exporter, shop, local: local.clone() });
    }
    Ok(tenants)
}

fn embedder(embeddings: Embeddings) -> anyhow::Result<Option<Arc<dyn Embedder>>> {
    Ok(match embeddings {
        Embeddings::Off => None,
        Embeddings::Endpoint { url, model, api_key } => {
            Some(Arc::new(EndpointEmbedder::new(url, model, api_key)?))
        }
        Embeddings::Local(folder) => {
            let source =
                folder.map(ModelSource::Folder).map_or_else(ModelSource::user_cache, Ok)?;
            Some(Arc::new(LocalEmbedder::new(source, progress::download())?))
        }
    })
}
