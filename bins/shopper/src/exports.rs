//! The `exports` command.

use std::{io::Write, process::ExitCode};

use shopwright_domain::{ExportState, OrderNumber};
use shopwright_sync::Decision;

use crate::wiring::Tenant;

pub(crate) async fn run(
    tenant: &Tenant,
    order: OrderNumber,
    decision: Decision,
) -> anyhow::Result<ExitCode> {
    let job = tenant.exporter.decide(order, decision, &shopwright_command::person()).await?;
    let (said, has_worked) = match (job.state, job.progress.failure) {
        (ExportState::Cancelled, _) if job.progress.checkpoint.is_some() => {
            ("cancelled, and its stock is free. The store may have it and is not told: cancel it there too".into(), true)
        }
        (ExportState::Cancelled, _) => ("cancelled, and its stock is free".into(), true),
        (state, Some(cause)) => (format!("{state}: {cause}"), false),
        (state, None) => (state.to_string(), true),
    };
    writeln!(std::io::stdout(), "{order} is {said}")?;
    Ok(if has_worked { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
