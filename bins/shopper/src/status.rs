//! The `status` command.

use std::{io::Write, process::ExitCode};

use jiff::{SignedDuration, Timestamp};
use shopwright_config::ConfiguredStore;
use shopwright_domain::ExportState;
use shopwright_storage::Connection;

use crate::wiring::Tenant;

const JOBS_SHOWN: u32 = 20;

/// It reads the database alone, and asks no store.
pub(crate) async fn run(tenants: &[Tenant]) -> anyhow::Result<ExitCode> {
    for tenant in tenants {
        let mut connection = tenant.storage.connect().await?;
        for store in &tenant.stores {
            let lines =
                [catalog(&mut connection, store).await?, exports(&mut connection, store).await?];
            writeln!(std::io::stdout(), "{}\n  {}", store.label(), lines.concat().join("\n  "))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn catalog(
    connection: &mut Connection,
    store: &ConfiguredStore,
) -> anyhow::Result<Vec<String>> {
    let id = &store.connected.store.id;
    let (products, state) = (connection.product_count(id).await?, connection.sync_state(id).await?);
    let age = |time| SignedDuration::from_secs(Timestamp::now().duration_since(time).as_secs());
    let synced = state
        .synced_at
        .map_or("never synced; run `sync`".into(), |it| format!("synced {:#} ago", age(it)));
    let lines = [
        Some(format!("{products} products, {synced}")),
        state.failure.map(|cause| format!("the last sync failed: {cause}")),
        (state.skipped > 0)
            .then(|| format!("{} rows were skipped; `sync` names them", state.skipped)),
        (state.held > 0)
            .then(|| format!("{} missing products wait for `sync --accept-removals`", state.held)),
    ];
    Ok(lines.into_iter().flatten().collect())
}

async fn exports(
    connection: &mut Connection,
    store: &ConfiguredStore,
) -> anyhow::Result<Vec<String>> {
    use ExportState::{Exported, Kept, Pending, Stuck, Unknown};
    let (mut counts, mut lines) = (Vec::new(), Vec::new());
    let states = [
        (Pending, "waiting"),
        (Unknown, "outcome unknown"),
        (Stuck, "stuck"),
        (Exported, "exported"),
        (Kept, "kept for the staff"),
    ];
    for (state, name) in states {
        let shown = if matches!(state, Exported | Kept) { 0 } else { JOBS_SHOWN };
        let (jobs, count) = connection.exports_in(&store.connected.store.id, state, shown).await?;
        counts.extend(
            (count > 0 || matches!(state, Pending | Stuck)).then(|| format!("{count} {name}")),
        );
        for job in jobs {
            let (order, cause) =
                (job.order, job.progress.failure.unwrap_or("not tried to the end yet".into()));
            lines.push(format!("{order} {name}: {cause}"));
            lines.extend((state == Stuck).then(|| {
                format!("  mend that and run `exports retry {order}`; or `exports done {order}`, or `exports cancel {order}`")
            }));
        }
    }
    Ok([format!("exports: {}", counts.join(", "))].into_iter().chain(lines).collect())
}
