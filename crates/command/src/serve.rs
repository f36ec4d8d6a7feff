//! The `serve` command, as far as the two servers share it.

use std::{net::SocketAddr, process::ExitCode, sync::Arc};

use anyhow::Context;
use clap::Args;
use shopwright_config::Config;
use shopwright_domain::TenantId;
use shopwright_mcp_transport::{
    Access, Anonymous, Endpoint, Health, HttpOptions, Issuer, Rates, Toolbox,
};
use shopwright_storage::Storage;
use tokio::net::TcpListener;
use url::Url;

use crate::{health, metrics::Metrics, tokens::StoredTokens};

/// Where a server listens.
#[derive(Args, Default)]
pub struct Listen {
    /// Serve Streamable HTTP instead of stdio [default address: this server's port on 127.0.0.1]
    #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "")]
    pub http: Option<String>,
    /// With --http, serve Prometheus metrics at this address, such as 127.0.0.1:9464
    #[arg(long, value_name = "ADDR", requires = "http")]
    pub metrics: Option<String>,
}

impl Listen {
    /// These flags, or else those given before the word `serve`.
    pub fn or(self, earlier: Self) -> Self {
        Self { http: self.http.or(earlier.http), metrics: self.metrics.or(earlier.metrics) }
    }
}

/// One tenant, as an HTTP server offers it.
pub struct Offering {
    /// Its part of the database.
    pub storage: Storage,
    /// Its tools.
    pub toolbox: Toolbox,
    /// What a caller without a token is.
    pub anonymous: Anonymous,
}

/// What sets one of the two servers apart.
pub struct HttpServer {
    /// What a client should call it.
    pub name: &'static str,
    /// Its port, unless another is given.
    pub default_port: u16,
    /// The name under which the world reaches it.
    pub public_url: Option<Url>,
    /// A token needs one of these.
    pub scopes: Vec<&'static str>,
    /// How often a caller may ask.
    pub rates: Rates,
    /// The page at `/`, where the config allows one.
    pub page: Option<&'static str>,
    /// Whether it can answer, given that the database does.
    pub is_ready: Box<dyn Fn() -> bool + Send + Sync>,
}

/// Serves `toolbox` on standard input and output.
pub async fn serve_stdio(toolbox: Toolbox) -> anyhow::Result<ExitCode> {
    tracing::info!("speaking MCP on standard input and output; pass --http to serve HTTP instead");
    shopwright_mcp_transport::serve_stdio(Arc::new(toolbox), crate::person()).await?;
    Ok(ExitCode::SUCCESS)
}

/// A bare port is one on loopback.
async fn bind(address: &str) -> anyhow::Result<TcpListener> {
    let address = address.parse::<u16>().map_or(address.into(), |port| format!("127.0.0.1:{port}"));
    TcpListener::bind(&address).await.with_context(|| {
        format!("cannot listen on {address}; pass another address, such as 127.0.0.1:8090")
    })
}

/// The authorization server that `config` names, if it names one.
pub fn issuer(config: &Config) -> anyhow::Result<Option<Arc<Issuer>>> {
    let oauth = config.access.oauth.clone();
    Ok(oauth.map(|it| Issuer::new(it.issuer, it.jwks_url)).transpose()?.map(Arc::new))
}

impl HttpServer {
    /// Serves `tenants` until the process is told to stop.
    pub async fn run(
        self,
        listen: Listen,
        tenants: Vec<Offering>,
        config: &Config,
    ) -> anyhow::Result<ExitCode> {
        let address =
            listen.http.filter(|it| !it.is_empty()).unwrap_or(self.default_port.to_string());
        let listener = bind(&address).await?;
        let bound = listener.local_addr()?;
        let issuer = issuer(config)?;
        let storages = Vec::from_iter(tenants.iter().map(|tenant| tenant.storage.clone()));
        let mut metrics = None;
        if let Some(address) = &listen.metrics {
            let stores =
                config.stores.iter().map(|it| (it.tenant.clone(), it.connected.store.id.clone()));
            let made = metrics.insert(Metrics::new(storages.clone(), stores.collect()));
            tokio::spawn(made.clone().serve(bind(address).await?));
        }
        let is_local = bound.ip().is_loopback() && self.public_url.is_none();
        let page = self.page.filter(|_| config.access.try_page.unwrap_or(is_local));
        let endpoints = tenants.into_iter().map(|Offering { storage, mut toolbox, anonymous }| {
            let name = storage.tenant().public_name();
            let unnamed = (name == TenantId::default()).then(String::new);
            if let Some(metrics) = &metrics {
                toolbox.observe(metrics.of(Some(&name)));
            }
            Endpoint {
                prefixes: unnamed.into_iter().chain([format!("/t/{name}")]).collect(),
                toolbox: Arc::new(toolbox),
                access: Access {
                    tokens: Some(Arc::new(StoredTokens::new(storage))),
                    issuer: issuer.clone(),
                    audience: config
                        .access
                        .oauth
                        .as_ref()
                        .and_then(|oauth| oauth.audience_of(&name)),
                    scopes: self.scopes.clone(),
                    anonymous,
                },
                rates: self.rates,
                page,
            }
        });
        let mut endpoints: Vec<Endpoint> = endpoints.collect();
        endpoints.sort_by_key(|endpoint| endpoint.prefixes.len() == 1);
        let stop = stop_signal();
        if let Some(first) = endpoints.first() {
            self.explain_how_to_connect(bound, first, config);
        }
        let health = health::watch(storages.first().cloned(), config.data_dir.clone());
        let options = HttpOptions {
            endpoints,
            public_url: self.public_url,
            trusted_proxies: config.access.trusted_proxies.clone(),
            allowed_origins: config.access.allowed_origins.clone(),
            health: Arc::new(
                move || if (self.is_ready)() { *health.borrow() } else { Health::NotReady },
            ),
            observer: metrics.map(|metrics| metrics.of(None)),
        };
        shopwright_mcp_transport::serve_http(listener, options, stop).await?;
        Ok(ExitCode::SUCCESS)
    }

    fn explain_how_to_connect(&self, bound: SocketAddr, endpoint: &Endpoint, config: &Config) {
        let name = self.name;
        let prefix = &endpoint.prefixes[0];
        let local = if bound.ip().is_unspecified() {
            format!("localhost:{}", bound.port())
        } else {
            bound.to_string()
        };
        let base = self
            .public_url
            .as_ref()
            .map_or(format!("http://{local}"), |it| it.as_str().trim_end_matches('/').into());
        if self.public_url.is_none() && !bound.ip().is_loopback() {
            tracing::warn!(
                "only loopback host names are answered until [access] public_url is set"
            );
        }
        if config.logs_json {
            return tracing::info!("listening on http://{bound}{prefix}/mcp");
        }
        let url = format!("{base}{prefix}/mcp");
        let page = endpoint
            .page
            .map(|_| format!("Try it in a browser: {base}{prefix}/\n\n"))
            .unwrap_or_default();
        let token = match endpoint.access.anonymous {
            Anonymous::Refused => {
                "\nIt needs the header \"Authorization: Bearer TOKEN\"; `shopwright-ops token create` makes one.\n"
            }
            Anonymous::Admitted(_) => "",
        };
        // In one write, so that whoever reads the log never sees half an address.
        let banner = format!(
            "Shopwright is listening on http://{bound}{prefix}/mcp\n\n{page}\
             Connect a client:\n  \
             Claude Code     claude mcp add --transport http {name} {url}\n  \
             mcp.json        {{\"mcpServers\": {{\"{name}\": {{\"type\": \"http\", \"url\": \"{url}\"}}}}}}\n  \
             MCP Inspector   npx @modelcontextprotocol/inspector, then Streamable HTTP and {url}\n{token}\n"
        );
        eprint!("{banner}");
    }
}

/// The handler is set before this returns, so that an early signal does not kill the process.
fn stop_signal() -> impl Future<Output = ()> {
    #[cfg(unix)]
    let terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate());
    async {
        #[cfg(unix)]
        if let Ok(mut terminate) = terminate {
            return tokio::select! {
                _ = terminate.recv() => {}
                _ = tokio::signal::ctrl_c() => {}
            };
        }
        let _ = tokio::signal::ctrl_c().await;
    }
}
