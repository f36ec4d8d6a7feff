//! What a pass did, for the store's owner.

use shopwright_domain::{Currency, RowProblem, StoreId};

use super::error::SyncError;

const PROBLEMS_LOGGED: usize = 20;

/// What a pass did.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SyncReport {
    /// Products read.
    pub products: usize,
    /// Products that are new, changed or back.
    pub changed: usize,
    /// Products that were gone and are now hidden.
    pub hidden: usize,
    /// Products that are missing but stay on sale until the removal is accepted.
    pub held: usize,
    /// The currency of the first product.
    pub currency: Option<Currency>,
    /// Rows that were skipped. Their stored products stay as they were.
    pub problems: Vec<RowProblem>,
    /// Why some of the catalog came from an earlier reply, if it did.
    pub stale: Option<String>,
}

/// Tells the store's owner what a pass did, and what needs their attention.
pub fn log_outcome(store: &StoreId, outcome: &Result<SyncReport, SyncError>) {
    let report = match outcome {
        Ok(report) => report,
        Err(error) => return tracing::error!("{store}: not synced, and nothing changed: {error}"),
    };
    let SyncReport { products, changed, hidden, held, problems, stale, .. } = report;
    for problem in problems.iter().take(PROBLEMS_LOGGED) {
        tracing::warn!("{store}: skipped {problem}");
    }
    if let Some(cause) = stale {
        tracing::warn!("{store}: the catalog is stale: {cause}");
    } else if *held > 0 {
        tracing::warn!(
            "{store}: {held} products are missing from the catalog but stay on sale; \
             if they are meant to go, run `sync --accept-removals`"
        );
    }
    let skipped = problems.len();
    tracing::info!(
        "{store}: {products} products, {changed} changed, {hidden} hidden, {skipped} rows skipped"
    );
}
