//! The `call` command.

use std::{io::Write, process::ExitCode};

use anyhow::Context;
use shopwright_mcp_transport::{Caller, Origin};
use shopwright_sync::Removals;

use crate::{
    sync,
    wiring::{Tenant, local_tenant},
};

/// Like a server, it syncs first. It makes no vectors, but uses those that are stored.
pub(crate) async fn run(
    tenants: &[Tenant],
    tool: &str,
    arguments: Option<&str>,
) -> anyhow::Result<ExitCode> {
    let arguments = serde_json::from_str(arguments.unwrap_or("{}"))
        .context(r#"the arguments must be one JSON object, such as '{"query": "tent"}'"#)?;
    let tenant = local_tenant(tenants)?;
    sync::catalogs(tenant, Removals::Guarded).await?;
    let (reply, code) = match tenant
        .toolbox
        .call(tool, Caller { origin: Origin::Local, asker: None }, arguments)
        .await?
    {
        Ok(reply) => (reply.body, ExitCode::SUCCESS),
        Err(error) => (error.to_json(), ExitCode::FAILURE),
    };
    writeln!(std::io::stdout(), "{reply:#}")?;
    Ok(code)
}
