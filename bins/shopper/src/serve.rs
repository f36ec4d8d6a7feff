//! The `serve` command.

use std::{net::SocketAddr, process::ExitCode, sync::Arc};

use anyhow::Context;
use shopwright_domain::TenantId;
use shopwright_mcp_transport::{HttpOptions, serve_http, serve_stdio};
use tokio::net::TcpListener;
use url::Url;

use crate::wiring::{Tenant, local_tenant};

pub(crate) async fn run(
    tenants: Vec<Tenant>,
    http: Option<String>,
    public_url: Option<Url>,
) -> anyhow::Result<ExitCode> {
    if tenants.iter().any(|tenant| tenant.id == TenantId::demo()) {
        tracing::info!("serving the demo; pass --catalog or --config to serve a store of your own");
    }
    let Some(address) = http else {
        let tenant = local_tenant(&tenants)?;
        start_background_work(tenant);
        tracing::info!(
            "speaking MCP on standard input and output; pass --http to serve HTTP instead"
        );
        serve_stdio(Arc::clone(&tenant.toolbox)).await?;
        return Ok(ExitCode::SUCCESS);
    };
    let address =
        if address.parse::<u16>().is_ok() { format!("127.0.0.1:{address}") } else { address };
    let listener = TcpListener::bind(&address).await.with_context(|| {
        format!("cannot listen on {address}; pass another address, as in --http 127.0.0.1:8090")
    })?;
    tenants.iter().for_each(start_background_work);

    let mut endpoints = Vec::new();
    for tenant in &tenants {
        let name = if tenant.is_default() { TenantId::default() } else { tenant.id.clone() };
        let paths = tenant
            .is_default()
            .then(|| "/mcp".to_owned())
            .into_iter()
            .chain([format!("/t/{name}/mcp")]);
        endpoints.extend(paths.map(|path| (path, Arc::clone(&tenant.toolbox))));
    }
    endpoints.sort_by_key(|(path, _)| path != "/mcp");
    if let Some((path, _)) = endpoints.first() {
        explain_how_to_connect(listener.local_addr()?, public_url.as_ref(), path);
    }
    let is_ready = Arc::new(move || tenants.iter().any(|tenant| tenant.shop.is_ready()));
    serve_http(listener, HttpOptions { endpoints, public_url, is_ready }, stop_signal()).await?;
    Ok(ExitCode::SUCCESS)
}

fn start_background_work(tenant: &Tenant) {
    for store in &tenant.stores {
        let (shop, mut hold) = (Arc::clone(&tenant.shop), Some(tenant.shop.hold_for_sync()));
        let after_pass = move || {
            let (shop, hold) = (Arc::clone(&shop), hold.take());
            async move {
                // `keep_fresh` tries again, and reports it if that fails too.
                let _ = shop.refresh().await;
                drop(hold);
            }
        };
        let (storage, source) = (tenant.storage.clone(), store.connected.clone());
        tokio::spawn(shopwright_sync::keep_in_sync(
            storage,
            source,
            store.sync_interval,
            after_pass,
        ));
    }
    let shop = Arc::clone(&tenant.shop);
    tokio::spawn(async move { shop.keep_fresh().await });
}

fn explain_how_to_connect(bound: SocketAddr, public_url: Option<&Url>, path: &str) {
    let local = if bound.ip().is_unspecified() {
        format!("localhost:{}", bound.port())
    } else {
        bound.to_string()
    };
    let base = public_url
        .map_or(format!("http://{local}"), |url| url.as_str().trim_end_matches('/').into());
    if public_url.is_none() && !bound.ip().is_loopback() {
        tracing::warn!("only loopback host names are answered until [access] public_url is set");
    }
    eprintln!(
        "Shopwright is listening on http://{bound}{path}\n\n\
         Connect a client:\n  \
         Claude Code     claude mcp add --transport http shopwright {base}{path}\n  \
         mcp.json        {{\"mcpServers\": {{\"shopwright\": {{\"type\": \"http\", \"url\": \"{base}{path}\"}}}}}}\n  \
         MCP Inspector   npx @modelcontextprotocol/inspector, then Streamable HTTP and {base}{path}\n"
    );
}

async fn stop_signal() {
    #[cfg(unix)]
    if let Ok(mut terminate) =
        tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
    {
        return tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        };
    }
    let _ = tokio::signal::ctrl_c().await;
}
