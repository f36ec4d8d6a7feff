//! What the audit log is told of a transition.

use jiff::Timestamp;
use serde_json::Value;
use shopwright_domain::{Action, OrderState};
use shopwright_storage::AuditEntry;

pub(crate) fn entry(
    action: Action,
    before: Option<&OrderState>,
    after: &OrderState,
    actor: &str,
    now: Timestamp,
) -> AuditEntry {
    let name = match action {
        Action::Placed => "order_placed".into(),
        Action::Export(state) => format!("export_{state}"),
        Action::Imported => "order_imported".into(),
        Action::StatusChanged => "status_changed".into(),
        Action::Counted => "stock_counted".into(),
    };
    let mut entry = AuditEntry {
        before: before.map(|order| snapshot(order, action)),
        after: Some(snapshot(after, action)),
        ..AuditEntry::new(&after.record, &name, actor, now)
    };
    match (action, &after.placement) {
        (Action::Placed, Some(placement)) => {
            entry.reason = Some(format!("confirmed by: {}", placement.order.confirmed_by));
        }
        (Action::Export(state), Some(placement)) => {
            entry.outcome = state.to_string();
            entry.reason.clone_from(&placement.progress.failure);
        }
        _ => {}
    }
    entry
}

fn snapshot(order: &OrderState, action: Action) -> Value {
    let mut snapshot = AuditEntry::snapshot(&order.record);
    if let (Action::Export(_), Some(placement)) = (action, &order.placement) {
        snapshot["exportState"] = placement.export.to_string().into();
    }
    snapshot
}
