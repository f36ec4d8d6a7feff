//! The `escalations` command.

use std::{
    io::{Write, stdout},
    process::ExitCode,
};

use shopwright_command::person;
use shopwright_domain::{Escalation, EscalationStatus};
use shopwright_operations::Page;

use crate::{cli::Escalations, wiring::Tenant};

pub(crate) async fn run(tenant: &Tenant, command: Escalations) -> anyhow::Result<ExitCode> {
    let text = match command {
        Escalations::List => {
            let all = Page { limit: u32::MAX, offset: 0 };
            let (waiting, total) =
                tenant.desk.escalations(EscalationStatus::PendingApproval, None, all).await?;
            format!("{}{total} waiting", String::from_iter(waiting.iter().map(describe)))
        }
        Escalations::Approve { id } => {
            let refund = tenant.refunds.approve(&id, &person()).await?;
            format!("{} for {}: {}", refund.id, refund.order_id, refund.outlook())
        }
        Escalations::Reject { id } => {
            format!("{} is rejected", tenant.refunds.reject(&id, &person()).await?.id)
        }
    };
    writeln!(stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}

fn describe(
    Escalation { id, store, order_id, amount, reason, actor, made_at, failed, .. }: &Escalation,
) -> String {
    let rules = String::from_iter(failed.iter().map(|failed| format!("  - {}\n", failed.reason)));
    format!(
        "{id}  {amount} of {order_id} in {store}\n  {actor} asked at {made_at:.0}: {reason:?}\n{rules}"
    )
}
