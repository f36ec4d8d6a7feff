//! Asks the stores that can be asked. None of this may run inside a transaction.

use std::time::Duration;

use shopwright_domain::{CartLine, Product, ProductId, StoreId, ports::SourceError};
use shopwright_orders::LiveReading;

use crate::{error::ShopError, facts::Refusal, shop::Shop};

/// MCP clients give up on a call after about a minute.
const PATIENCE: Duration = Duration::from_secs(15);

pub(super) async fn in_time<T, E: From<SourceError>>(
    asking: impl Future<Output = Result<T, E>>,
) -> Result<T, E> {
    let answer = tokio::time::timeout(PATIENCE, asking).await;
    answer.unwrap_or_else(|_| Err(SourceError("it did not answer in time".into()).into()))
}

impl Shop {
    /// Stores today's prices and counts of the products of `lines`, and returns those that are gone.
    pub(super) async fn ask_stores(&self, lines: &[CartLine]) -> Result<Vec<ProductId>, ShopError> {
        let mut gone = Vec::new();
        for (store, connected) in self.stores.iter() {
            let mut ids =
                Vec::from_iter(lines.iter().filter(|it| it.store == *store).map(|it| it.product));
            let Some(live) = connected.live.as_ref().filter(|_| !ids.is_empty()) else { continue };
            let reading = LiveReading::begin(&self.storage, store, &ids).await?;
            let current = in_time(live.current(&reading.stored())).await;
            let current = current.map_err(|cause| self.unreachable(store, &cause))?;
            reading.finish(&current).await?;
            let listed = Vec::from_iter(current.iter().map(Product::id));
            ids.retain(|id| !listed.contains(id));
            gone.extend(ids);
        }
        Ok(gone)
    }

    pub(super) fn unreachable(&self, store: &StoreId, cause: &SourceError) -> Refusal {
        tracing::warn!("{store}: price and stock could not be confirmed: {cause}");
        Refusal::StoreUnreachable { store: self.name_of(store) }
    }
}
