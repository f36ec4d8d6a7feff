//! Who may call over HTTP, and how often.

use std::{net::IpAddr, num::NonZeroU32};

use ipnet::IpNet;
use shopwright_domain::TenantId;
use toml::Spanned;
use url::{Host, Url};

use crate::{
    error::ConfigError,
    file::{AccessTable, Limits, OAuthTable},
    source::Source,
};

const DEFAULT_REQUESTS_PER_MINUTE: u32 = 300;
const DEFAULT_CALLS_PER_MINUTE: u32 = 30;
const TENANT_BLANK: &str = "{tenant}";

/// Who may call over HTTP, and how often.
#[derive(Debug, Clone)]
pub struct Access {
    /// The name under which the world reaches the shopper server.
    pub public_url: Option<Url>,
    /// The name under which the staff reach the ops server.
    pub ops_url: Option<Url>,
    /// The shopper server takes no guests without a token.
    pub require_token: bool,
    /// The proxies whose forwarded addresses count.
    pub trusted_proxies: Vec<IpNet>,
    /// Other sites whose pages may call the servers.
    pub allowed_origins: Vec<Url>,
    /// Whether `/` shows the storefront. Without a say, it does on loopback alone.
    pub try_page: Option<bool>,
    /// Where people sign in.
    pub oauth: Option<OAuth>,
    /// The limit of requests, unless it is off.
    pub requests_per_minute: Option<NonZeroU32>,
    /// The ops server's limit of tool calls, unless it is off.
    pub calls_per_minute: Option<NonZeroU32>,
}

/// An authorization server.
#[derive(Debug, Clone)]
pub struct OAuth {
    /// The `iss` of its tokens.
    pub issuer: String,
    /// Where its keys are, if its metadata does not say.
    pub jwks_url: Option<Url>,
    audience: Option<String>,
}

impl OAuth {
    /// The `aud` of tokens for `tenant`, if it is not the endpoint's URL.
    pub fn audience_of(&self, tenant: &TenantId) -> Option<String> {
        Some(self.audience.as_ref()?.replace(TENANT_BLANK, tenant.as_str()))
    }
}

impl Access {
    pub(crate) fn of(
        table: AccessTable,
        limits: &Limits,
        source: &Source<'_>,
        tenants: usize,
    ) -> Result<Self, ConfigError> {
        let url =
            |key: &Option<Spanned<String>>| key.as_ref().map(|url| source.web_url(url)).transpose();
        let proxy = |proxy: &Spanned<String>| {
            let parsed = proxy
                .get_ref()
                .parse()
                .or_else(|_| proxy.get_ref().parse::<IpAddr>().map(IpNet::from));
            parsed.map_err(|_| {
                source.error(
                    proxy.span(),
                    r#"a proxy is an address or a network, such as "10.0.0.0/8""#,
                )
            })
        };
        let public_url = url(&table.public_url)?;
        Ok(Self {
            ops_url: url(&table.ops_url)?.or_else(|| public_url.clone()),
            public_url,
            require_token: table.require_token,
            trusted_proxies: table.trusted_proxies.iter().map(proxy).collect::<Result<_, _>>()?,
            allowed_origins: table
                .allowed_origins
                .iter()
                .map(|it| source.web_url(it))
                .collect::<Result<_, _>>()?,
            try_page: table.try_page,
            oauth: table.oauth.map(|oauth| oauth.checked(source, tenants)).transpose()?,
            requests_per_minute: NonZeroU32::new(
                limits.requests_per_minute.unwrap_or(DEFAULT_REQUESTS_PER_MINUTE),
            ),
            calls_per_minute: NonZeroU32::new(
                limits.calls_per_minute.unwrap_or(DEFAULT_CALLS_PER_MINUTE),
            ),
        })
    }
}

impl OAuthTable {
    fn checked(self, source: &Source<'_>, tenants: usize) -> Result<OAuth, ConfigError> {
        // Whoever can change the keys on their way here can sign in as anyone.
        let secure = |key: &Spanned<String>| {
            let url = source.web_url(key)?;
            let is_loopback = match url.host() {
                Some(Host::Ipv4(address)) => address.is_loopback(),
                Some(Host::Ipv6(address)) => address.is_loopback(),
                host => host == Some(Host::Domain("localhost")),
            };
            (url.scheme() == "https" || is_loopback)
                .then_some(url)
                .ok_or_else(|| source.error(key.span(), "this must be an https URL"))
        };
        secure(&self.issuer)?;
        if let Some(shared) =
            self.audience.as_ref().filter(|it| tenants > 1 && !it.get_ref().contains(TENANT_BLANK))
        {
            return Err(source
                .error(shared.span(), "one audience would open every tenant; put {tenant} in it"));
        }
        Ok(OAuth {
            jwks_url: self.jwks_url.as_ref().map(secure).transpose()?,
            issuer: self.issuer.into_inner(),
            audience: self.audience.map(Spanned::into_inner),
        })
    }
}
