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
use shopwright_shopping::{Settings, Shop};
use shopwright_storage::{Database, Storage};

use crate::progress;

pub(crate) struct Tenant {
    pub(crate) id: TenantId,
    pub(crate) storage: Storage,
    pub(crate) stores: Vec<ConfiguredStore>,
    pub(crate) shop: Arc<Shop>,
    pub(crate) toolbox: Arc<Toolbox>,
}

impl Tenant {
    /// Whether it is served without being named.
    pub(crate) fn is_default(&self) -> bool {
        self.id == TenantId::default() || self.id == TenantId::demo()
    }
}

/// The tenant of stdio and of `call`.
pub(crate) fn local_tenant(tenants: &[Tenant]) -> anyhow::Result<&Tenant> {
    let tenant = tenants.iter().find(|tenant| tenant.is_default() || tenants.len() == 1);
    tenant.context("there are several tenants and none is \"default\"; serve them with --http")
}

/// Creates the data folder if need be, and returns the id of its own shopper.
pub(crate) fn prepare_data_dir(folder: &Path) -> anyhow::Result<ShopperId> {
    let prepare = || -> anyhow::Result<ShopperId> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let mut file = fs::File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(folder.join("shopper-id"))?;
        file.lock()?;
        let mut id = String::new();
        if file.read_to_string(&mut id)? == 0 {
            id = ShopperId::from_bytes(rand::random()).to_string();
            file.write_all(id.as_bytes())?;
            file.sync_all()?;
        }
        Ok(id.trim().parse()?)
    };
    prepare().with_context(|| format!("the data folder {} cannot be used", folder.display()))
}

pub(crate) async fn open(config: &Config, local_shopper: ShopperId) -> anyhow::Result<Vec<Tenant>> {
    let database = Database::open(&config.database).await?;
    let defaults = Settings::default();
    let settings = Settings {
        index_folder: Some(config.data_dir.join("index")),
        embedder: embedder(config.embeddings.clone())?,
        min_similarity: config.min_similarity.unwrap_or(defaults.min_similarity),
        quote_lifetime: config.quote_lifetime.unwrap_or(defaults.quote_lifetime),
        guest_orders_per_hour: config.guest_orders_per_hour,
    };
    let mut tenants: Vec<Tenant> = Vec::new();
    for id in config.stores.iter().map(|store| &store.tenant) {
        if tenants.iter().any(|tenant| tenant.id == *id) {
            continue;
        }
        let stores: Vec<_> =
            config.stores.iter().filter(|store| store.tenant == *id).cloned().collect();
        let storage = database.tenant(id).await?;
        let connected = stores.iter().map(|store| store.connected.clone()).collect();
        let shop = Arc::new(Shop::new(storage.clone(), connected, settings.clone()));
        let toolbox =
            Arc::new(shopwright_shopper_tools::toolbox(Arc::clone(&shop), local_shopper.clone()));
        tenants.push(Tenant { id: id.clone(), storage, stores, shop, toolbox });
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
