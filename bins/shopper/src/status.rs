//! The `status` command.

use std::{io::Write, process::ExitCode};

use jiff::{SignedDuration, Timestamp};
use shopwright_config::{Config, ConfiguredStore};
use shopwright_domain::{ExportState, OrderStatus, StoreId};
use shopwright_storage::{Connection, ExportStatus, HeldStock, has_free_space};

use crate::wiring::Tenant;

const ORDERS_SHOWN: u32 = 20;

/// It reads the database alone, and asks no store.
pub(crate) async fn run(tenants: &[Tenant], config: &Config) -> anyhow::Result<ExitCode> {
    let mut out = std::io::stdout();
    let mut is_full = !has_free_space(&config.data_dir).await;
    for tenant in tenants {
        is_full |= tenant.storage.is_full().await;
        let now = tenant.storage.now();
        let mut connection = tenant.storage.connect().await?;
        for store in &tenant.stores {
            let id = &store.connected.store.id;
            let mut lines = catalog(&mut connection, id, now).await?;
            lines.extend(exports(&mut connection, store).await?);
            lines.extend(held_stock(&connection.held_stock(id).await?, now));
            writeln!(out, "{}\n  {}", store.label(), lines.join("\n  "))?;
        }
    }
    if is_full {
        writeln!(
            out,
            "the disk is full: syncs fail, and shoppers can browse but not order; free some space"
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

fn age(time: Timestamp, now: Timestamp) -> String {
    format!("{:#}", SignedDuration::from_secs(now.duration_since(time).as_secs()))
}

async fn catalog(
    connection: &mut Connection,
    store: &StoreId,
    now: Timestamp,
) -> anyhow::Result<Vec<String>> {
    let products = connection.product_count(store).await?;
    let state = connection.sync_state(store).await?;
    let mut lines = vec![match state.synced_at {
        Some(time) => format!("{products} products, synced {} ago", age(time, now)),
        None => format!("{products} products, never synced; run `sync`"),
    }];
    if let Some(cause) = &state.failure {
        lines.push(format!("the last sync failed: {cause}"));
    } else if state.is_stale(now) {
        lines.push(
            "the next sync is overdue: no server is running, or its syncs cannot be saved".into(),
        );
    }
    if state.skipped > 0 {
        lines.push(format!("{} rows were skipped; `sync` names them", state.skipped));
    }
    if state.held > 0 {
        lines.push(format!("{} missing products wait for `sync --accept-removals`", state.held));
    }
    Ok(lines)
}

fn held_stock(held: &[HeldStock], now: Timestamp) -> Vec<String> {
    let Some(oldest) = held.first() else { return Vec::new() };
    let units: i64 = held.iter().map(|it| it.units).sum();
    let mut lines = vec![format!("units held until the store's count shows them: {units}")];
    for HeldStock { order, units, since } in held.iter().take(ORDERS_SHOWN as usize) {
        lines.push(format!("  {order} has held {units} for {}", age(*since, now)));
    }
    let order = oldest.order;
    lines.push(format!(
        "  once the store has an order, say so with `exports done {order}` or `import`"
    ));
    lines.push(format!(
        "  if its count includes one already, say so with `exports counted {order}`"
    ));
    lines
}

async fn exports(
    connection: &mut Connection,
    store: &ConfiguredStore,
) -> anyhow::Result<Vec<String>> {
    use ExportState::{Exported, Kept, Pending, Stuck, Unknown};
    let mut counts = Vec::new();
    let mut lines = Vec::new();
    let states = [
        (Pending, "waiting"),
        (Unknown, "outcome unknown"),
        (Stuck, "stuck"),
        (Exported, "exported"),
        (Kept, "kept for the staff"),
    ];
    for (state, name) in states {
        let shown = if matches!(state, Exported | Kept) { 0 } else { ORDERS_SHOWN };
        let (exports, count) =
            connection.exports_in(&store.connected.store.id, state, shown).await?;
        if count > 0 || matches!(state, Pending | Stuck) {
            counts.push(format!("{count} {name}"));
        }
        for ExportStatus { order, progress, .. } in exports {
            lines.push(format!(
                "{order} {name}: {}",
                progress.failure.as_deref().unwrap_or("not tried to the end yet")
            ));
            let status = connection.order(order).await?.map(|it| it.record.status);
            if state == Stuck && status == Some(OrderStatus::Cancelled) {
                lines.push(format!(
                    "  cancel it in the store if it is there, and run `exports cancel {order}`"
                ));
            } else if state == Stuck {
                lines.push(format!("  fix that and run `exports retry {order}`; or `exports done {order}`, or `exports cancel {order}`"));
            }
        }
    }
    lines.insert(0, format!("exports: {}", counts.join(", ")));
    Ok(lines)
}
