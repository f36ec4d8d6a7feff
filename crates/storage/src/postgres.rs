//! Connects to PostgreSQL, over TLS where the server has it.

use std::{sync::Arc, time::Duration};

use diesel::{ConnectionError, ConnectionResult};
use diesel_async::AsyncPgConnection;
use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};
use shopwright_domain::ports::with_causes;
use tokio_postgres::config::{Config, Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;
use url::Url;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How soon a connection whose server has vanished is given up.
const SILENCE_LIMIT: Duration = Duration::from_secs(30);

type Failure = Box<dyn std::error::Error + Send + Sync>;

pub(crate) async fn connect(url: &str) -> ConnectionResult<AsyncPgConnection> {
    let connecting = async {
        let url = url.to_owned();
        let (config, tls) = tokio::task::spawn_blocking(move || settings(&url)).await??;
        let (client, connection) = config.connect(MakeRustlsConnect::new(tls)).await?;
        Ok::<_, Failure>(
            AsyncPgConnection::try_from_client_and_connection(client, connection).await?,
        )
    };
    let connected = tokio::time::timeout(CONNECT_TIMEOUT, connecting).await;
    let connected = connected.unwrap_or_else(|_| Err("PostgreSQL did not answer in time".into()));
    connected.map_err(|error| ConnectionError::BadConnection(with_causes(&*error)))
}

/// TLS always checks the certificate and the name. Without an `sslmode`, it is used for any server
/// that has it but one on this machine, whose certificate is as a rule self-signed.
fn settings(url: &str) -> Result<(Config, ClientConfig), Failure> {
    let mut url = Url::parse(url)?;
    let (tls, others): (Vec<_>, Vec<_>) = url
        .query_pairs()
        .into_owned()
        .partition(|(name, _)| name == "sslmode" || name == "sslrootcert");
    // The driver reads `+` as itself.
    let others = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(others)
        .finish()
        .replace('+', "%20");
    url.set_query(Some(&*others).filter(|query| !query.is_empty()));
    let mut config: Config = url.as_str().parse()?;
    let given = |name: &str| tls.iter().find(|(own, _)| own == name).map(|(_, value)| &**value);
    let is_local = |host: &Host| !matches!(host, Host::Tcp(name) if !["localhost", "127.0.0.1", "::1"].contains(&&**name));
    let mode = match given("sslmode") {
        None if config.get_hosts().iter().all(is_local) => SslMode::Disable,
        Some("disable") => SslMode::Disable,
        None | Some("prefer") => SslMode::Prefer,
        Some("require" | "verify-ca" | "verify-full") => SslMode::Require,
        Some(_) => return Err("sslmode is disable, prefer or verify-full".into()),
    };
    config.ssl_mode(mode).keepalives_idle(SILENCE_LIMIT).tcp_user_timeout(SILENCE_LIMIT);
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(match given("sslrootcert") {
        _ if mode == SslMode::Disable => Vec::new(),
        None | Some("system") => rustls_native_certs::load_native_certs().certs,
        Some(path) => {
            let certificates = CertificateDer::pem_file_iter(path).and_then(Iterator::collect);
            certificates.map_err(|error| format!("sslrootcert {path}: {error}"))?
        }
    });
    let builder = ClientConfig::builder_with_provider(Arc::new(
        rustls::crypto::aws_lc_rs::default_provider(),
    ));
    Ok((
        config,
        builder
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth(),
    ))
}
