//! The `exports` command.

use std::{io::Write, process::ExitCode};

use shopwright_domain::{ExportState, OrderNumber, Placement, StoreId};
use shopwright_sync::{Decision, Removals};

use crate::wiring::Tenant;

pub(crate) async fn run(
    tenant: &Tenant,
    order: OrderNumber,
    decision: Decision,
) -> anyhow::Result<ExitCode> {
    let placement = tenant.exporter.decide(order, decision, &shopwright_command::person()).await?;
    let outcome = match decision {
        Decision::Counted => read_counts(tenant, order, &placement.order.purchase.store).await?,
        Decision::Done => Ok("marked as exported: the store has it".into()),
        Decision::Retry | Decision::Cancel => describe(placement),
    };
    let (Ok(text) | Err(text)) = &outcome;
    writeln!(std::io::stdout(), "{order} is {text}")?;
    Ok(if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn describe(Placement { export, progress, .. }: Placement) -> Result<String, String> {
    match (export, progress.failure) {
        (ExportState::Cancelled, _) if progress.checkpoint.is_some() => {
            Ok("cancelled, and its stock is free. The store may have it and is not told: cancel it there too".into())
        }
        (ExportState::Cancelled, _) => Ok("cancelled, and its stock is free".into()),
        (state, Some(cause)) => Err(format!("{state}: {cause}")),
        (state, None) => Ok(state.to_string()),
    }
}

/// Only a count that is read from now on is known to include the order.
async fn read_counts(
    tenant: &Tenant,
    order: OrderNumber,
    store: &StoreId,
) -> anyhow::Result<Result<String, String>> {
    for syncer in tenant.syncers().filter(|syncer| syncer.store() == store) {
        shopwright_sync::log_outcome(store, &syncer.full_pass(Removals::Guarded, &drop).await);
    }
    let held = tenant.storage.connect().await?.reservations_of_order(order).await?;
    Ok(if held.is_empty() {
        Ok("counted, and holds no stock".into())
    } else {
        Err("counted; it holds its stock until a sync has read the count of its goods".into())
    })
}
