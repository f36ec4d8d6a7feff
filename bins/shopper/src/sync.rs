//! The `sync` command.

use std::process::ExitCode;

use shopwright_shopping::{EmbedProgress, ShopError};
use shopwright_sync::{Removals, log_outcome, sync_catalog};

use crate::{progress, wiring::Tenant};

pub(crate) async fn run(tenants: &[Tenant], accept_removals: bool) -> anyhow::Result<ExitCode> {
    let removals = if accept_removals { Removals::Accepted } else { Removals::Guarded };
    let mut succeeded = true;
    for tenant in tenants {
        succeeded &= catalogs(tenant, removals).await?;
        let bar = progress::bar("making vectors".into(), "{msg} {wide_bar} {pos}/{len} {eta}");
        let show = |EmbedProgress { done, total }| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        };
        let made = tenant.shop.embed_missing(&show).await;
        bar.finish_and_clear();
        match made {
            Ok(made) => tracing::info!("{made} vectors made"),
            // The catalog is in, and can be searched and sold.
            Err(error @ ShopError::Embed(_)) => {
                tracing::warn!("search goes by keywords only for now: {error}")
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Syncs each store and brings the index up to date. Returns whether every store could be read.
pub(crate) async fn catalogs(tenant: &Tenant, removals: Removals) -> anyhow::Result<bool> {
    let mut succeeded = true;
    for source in tenant.stores.iter().map(|store| &store.connected) {
        let bar =
            progress::bar(source.store.id.to_string(), "{spinner} {msg}: {pos} products read");
        bar.tick();
        let show = |products: usize| bar.set_position(products as u64);
        let outcome = sync_catalog(&tenant.storage, source, removals, &show).await;
        bar.finish_and_clear();
        log_outcome(&source.store.id, &outcome);
        succeeded &= outcome.is_ok_and(|report| report.stale.is_none());
    }
    tenant.shop.refresh().await?;
    Ok(succeeded)
}
