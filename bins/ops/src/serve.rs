//! The `serve` command.

use std::process::ExitCode;

use shopwright_command::{HttpServer, Listen, Offering};
use shopwright_config::Config;
use shopwright_domain::TenantId;
use shopwright_mcp_transport::{Anonymous, Grant, Identity, Rates, Toolbox};
use shopwright_ops_tools::SCOPES;
use shopwright_storage::Database;

use crate::wiring::Tenant;

/// The tenant's tools, with the work that goes on behind them.
pub(crate) fn start(tenant: &Tenant, allow_refunds: bool) -> Toolbox {
    if allow_refunds {
        tokio::spawn(tenant.refunds.clone().keep_paying());
    }
    tenant.toolbox(allow_refunds)
}

pub(crate) async fn http(
    config: &Config,
    database: &Database,
    listen: Listen,
    allow_refunds: bool,
) -> anyhow::Result<ExitCode> {
    let access = &config.access;
    let mut offerings = Vec::new();
    for id in config.tenants() {
        let tenant = Tenant::open(config, database, &id).await?;
        let visitor =
            Grant { name: "demo".into(), subject: None, scopes: SCOPES.map(String::from).into() };
        let anonymous = if id == TenantId::demo() {
            Anonymous::Admitted(Identity::Holder(visitor))
        } else {
            Anonymous::Refused
        };
        offerings.push(Offering {
            toolbox: start(&tenant, allow_refunds),
            storage: tenant.storage,
            anonymous,
        });
    }
    let server = HttpServer {
        name: "shopwright-ops",
        default_port: 8081,
        public_url: access.ops_url.clone(),
        scopes: SCOPES.into(),
        rates: Rates {
            requests_per_minute: access.requests_per_minute,
            calls_per_minute: access.calls_per_minute,
        },
        page: None,
        is_ready: Box::new(|| true),
    };
    server.run(listen, offerings, config).await
}
