//! The `sync` command.

use std::process::ExitCode;

use shopwright_shopping::{CopyError, EmbedProgress};
use shopwright_sync::{Removals, log_outcome};

use crate::{progress, wiring::Tenant};

pub(crate) async fn run(tenants: &[Tenant], accept_removals: bool) -> anyhow::Result<ExitCode> {
    let removals = if accept_removals { Removals::Accepted } else { Removals::Guarded };
    let mut succeeded = true;
    for tenant in tenants {
        // Orders first: making vectors may take minutes, and the catalog should count them.
        tenant.exporter.flush().await?;
        succeeded &= catalogs(tenant, removals).await?;
        let bar = progress::bar("making vectors".into(), "{msg} {wide_bar} {pos}/{len} {eta}");
        let show = |EmbedProgress { done, total }| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        };
        let made = tenant.shop.search_copy().embed_missing(&show).await;
        bar.finish_and_clear();
        match made {
            Ok(made) => tracing::info!("{made} vectors made"),
            // The catalog is in, and can be searched and sold.
            Err(error @ CopyError::Embed(_)) => {
                tracing::warn!("search goes by keywords only for now: {error}")
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Reads each store's whole catalog. Returns whether every store could be read.
async fn catalogs(tenant: &Tenant, removals: Removals) -> anyhow::Result<bool> {
    let mut succeeded = true;
    for syncer in tenant.syncers() {
        let bar = progress::bar(syncer.store().to_string(), "{spinner} {msg}: {pos} products read");
        bar.tick();
        let outcome = syncer.full_pass(removals, &|read| bar.set_position(read as u64)).await;
        bar.finish_and_clear();
        log_outcome(syncer.store(), &outcome);
        succeeded &= outcome.is_ok_and(|report| report.stale.is_none());
    }
    tenant.shop.refresh().await?;
    Ok(succeeded)
}

/// Syncs as a server does at its start. It makes no vectors, but search uses those that are stored.
pub(crate) async fn catch_up(tenant: &Tenant) -> anyhow::Result<()> {
    for syncer in tenant.syncers() {
        if let Some(outcome) = syncer.catch_up(tenant.storage.now()).await.transpose() {
            log_outcome(syncer.store(), &outcome);
        }
    }
    Ok(tenant.shop.refresh().await?)
}
