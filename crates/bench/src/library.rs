//! The crates in this process, as a service that embeds them has them.

use std::{collections::BTreeMap, sync::Arc};

use shopwright_config::{Config, Flags};
use shopwright_domain::{TenantId, ports::Embedder};
use shopwright_embeddings::{LocalEmbedder, ModelSource};
use shopwright_shopping::{Settings, Shop};
use shopwright_storage::{Database, Storage};

/// The clients share one thread so as to disturb the servers little, but a shop needs several.
pub(crate) fn on_own_runtime<T: Send>(
    work: impl AsyncFnOnce() -> anyhow::Result<T> + Send,
) -> anyhow::Result<T> {
    std::thread::scope(|scope| {
        let thread = scope.spawn(|| tokio::runtime::Runtime::new()?.block_on(work()));
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

pub(crate) async fn local_model() -> anyhow::Result<LocalEmbedder> {
    let model = LocalEmbedder::new(ModelSource::user_cache()?, drop)?;
    model.prepare().await?;
    Ok(model)
}

/// The config of a server with `flags`, and the data that it has synced.
pub(crate) async fn stored(flags: &Flags) -> anyhow::Result<(Config, Storage)> {
    let mut config = Config::load(flags, &BTreeMap::new())?;
    let storage = Database::open(&config.database).await?.tenant(&TenantId::default()).await?;
    config.find_catalog_among(&storage.connect().await?.sync_states().await?)?;
    Ok((config, storage))
}

/// The shop that a server with `flags` has synced.
pub(crate) async fn open(
    flags: &Flags,
    embedder: Option<Arc<dyn Embedder>>,
) -> anyhow::Result<Shop> {
    let (config, storage) = stored(flags).await?;
    let stores =
        config.stores_of(storage.tenant()).into_iter().map(|store| store.connected).collect();
    let settings = Settings {
        index_folder: Some(config.data_dir.join("index")),
        embedder,
        ..Settings::default()
    };
    let shop = Shop::new(storage, stores, settings);
    shop.refresh().await?;
    Ok(shop)
}
