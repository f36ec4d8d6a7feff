//! The `serve` command.

use std::{process::ExitCode, sync::Arc};

use shopwright_command::{HttpServer, Listen, Offering};
use shopwright_config::Config;
use shopwright_mcp_transport::{Anonymous, Identity, Rates};
use shopwright_shopper_tools::{SCOPES, TRY_PAGE};

use crate::wiring::Tenant;

pub(crate) async fn stdio(tenant: Tenant) -> anyhow::Result<ExitCode> {
    start_background_work(&tenant);
    shopwright_command::serve_stdio(tenant.toolbox()).await
}

pub(crate) async fn http(
    tenants: Vec<Tenant>,
    listen: Listen,
    config: &Config,
) -> anyhow::Result<ExitCode> {
    for tenant in &tenants {
        start_background_work(tenant);
    }
    let access = &config.access;
    let anonymous = if access.require_token {
        Anonymous::Refused
    } else {
        Anonymous::Admitted(Identity::Guest)
    };
    let offerings = tenants.iter().map(|tenant| Offering {
        storage: tenant.storage.clone(),
        toolbox: tenant.toolbox(),
        anonymous: anonymous.clone(),
    });
    let offerings = offerings.collect();
    let server = HttpServer {
        name: "shopwright",
        default_port: 8080,
        public_url: access.public_url.clone(),
        scopes: SCOPES.into(),
        rates: Rates { requests_per_minute: access.requests_per_minute, calls_per_minute: None },
        page: Some(TRY_PAGE),
        is_ready: Box::new(move || {
            tenants.iter().any(|tenant| tenant.shop.search_copy().is_ready())
        }),
    };
    server.run(listen, offerings, config).await
}

fn start_background_work(tenant: &Tenant) {
    for syncer in tenant.syncers() {
        let shop = Arc::clone(&tenant.shop);
        let mut hold = Some(shop.search_copy().hold_for_sync());
        tokio::spawn(syncer.keep_in_sync(move || {
            let shop = Arc::clone(&shop);
            let hold = hold.take();
            async move {
                // `keep_fresh` tries again, and reports it if that fails too.
                let _ = shop.search_copy().catch_up().await;
                drop(hold);
            }
        }));
    }
    let shop = Arc::clone(&tenant.shop);
    tokio::spawn(async move { shop.keep_fresh().await });
    tokio::spawn(tenant.exporter.clone().keep_exporting());
}
