//! What `/health` says. It is found out in the background, since that route has no rate limit.

use std::{path::PathBuf, time::Duration};

use shopwright_mcp_transport::Health;
use shopwright_storage::{Storage, has_free_space};
use tokio::sync::watch;

const POLL: Duration = Duration::from_secs(1);
const DATABASE_PATIENCE: Duration = Duration::from_secs(5);

/// Follows the database of `storage`, and the disk of `data_dir`.
pub(crate) fn watch(storage: Option<Storage>, data_dir: PathBuf) -> watch::Receiver<Health> {
    let (health, receiver) = watch::channel(Health::Ok);
    tokio::spawn(async move {
        while let Some(storage) = &storage {
            let asking = async { storage.connect().await?.revision().await };
            let now = match tokio::time::timeout(DATABASE_PATIENCE, asking).await {
                Ok(Ok(_)) if storage.is_full().await || !has_free_space(&data_dir).await => {
                    Health::Degraded("disk_full")
                }
                Ok(Ok(_)) => Health::Ok,
                _ => Health::NotReady,
            };
            if health.send_replace(now) != now && matches!(now, Health::Degraded(_)) {
                tracing::error!("the disk is full: shoppers can browse, and nothing can be saved");
            }
            tokio::time::sleep(POLL).await;
        }
    });
    receiver
}
