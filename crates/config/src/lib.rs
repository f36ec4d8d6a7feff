//! What should this process serve? The config file, the environment and the flags, checked and
//! turned into stores with their adapters.

mod file;
mod source;
mod stores;
#[cfg(test)]
mod tests;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use secrecy::SecretString;
use shopwright_domain::Currency;
use shopwright_storage::Location;
use url::Url;

pub use self::stores::ConfiguredStore;
use self::{file::ConfigFile, source::Source};

const DATABASE_FILE: &str = "shopwright.db";
const DEFAULT_GUEST_ORDERS_PER_HOUR: u32 = 30;

/// The command line's say. It goes before the environment, which goes before the file.
#[derive(Debug, Clone, Default)]
pub struct Flags {
    /// The config file.
    pub config: Option<PathBuf>,
    /// Where the default database and the search index are kept.
    pub data_dir: Option<PathBuf>,
    /// A PostgreSQL URL or a SQLite file.
    pub database: Option<String>,
    /// A catalog file or URL, served as the only store.
    pub catalog: Option<String>,
    /// The currency of that catalog.
    pub currency: Option<Currency>,
}

/// Everything that a server needs to start.
pub struct Config {
    /// Where the default database and the search index are kept.
    pub data_dir: PathBuf,
    /// The database.
    pub database: Location,
    /// The name under which the world reaches the HTTP server.
    pub public_url: Option<Url>,
    /// Where vectors come from.
    pub embeddings: Embeddings,
    /// The cosine from which a product is found by meaning alone, if not the default.
    pub min_similarity: Option<f32>,
    /// How long a quote holds, if not the default.
    pub quote_lifetime: Option<Duration>,
    /// How many orders a store takes in an hour before it refuses guests.
    pub guest_orders_per_hour: Option<u32>,
    /// The stores. If none was configured, those of the demo.
    pub stores: Vec<ConfiguredStore>,
    /// Settings that were accepted but have no effect, to be logged.
    pub warnings: Vec<String>,
}

/// Where vectors come from.
#[derive(Debug, Clone)]
pub enum Embeddings {
    /// Nowhere: search goes by keywords.
    Off,
    /// The local model, from this folder or else downloaded.
    Local(Option<PathBuf>),
    /// An OpenAI-compatible API.
    Endpoint {
        /// Its base URL.
        url: Url,
        /// The model to ask for.
        model: String,
        /// Its bearer token.
        api_key: Option<SecretString>,
    },
}

/// The configuration is wrong. The message names the line or the variable, and no secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

impl Config {
    /// Reads the config file, if `flags` name one, and lays `environment` and `flags` over it.
    pub fn load(
        flags: &Flags,
        environment: &BTreeMap<String, String>,
    ) -> Result<Self, ConfigError> {
        let read = |path: &Path| {
            std::fs::read_to_string(path)
                .map_err(|e| ConfigError(format!("{}: {e}", path.display())))
        };
        let text = flags.config.as_deref().map(read).transpose()?.unwrap_or_default();
        Self::parse(&text, flags, environment)
    }

    fn parse(
        text: &str,
        flags: &Flags,
        environment: &BTreeMap<String, String>,
    ) -> Result<Self, ConfigError> {
        let source = Source::new(flags.config.as_deref(), text, environment);
        let ConfigFile { database, access, search, limits, stores } = source.read()?;
        if let Some(required) = access.require_token.filter(|required| *required.get_ref()) {
            return Err(source
                .error(required.span(), "this version has no tokens, so it cannot require one"));
        }
        if flags.currency.is_some() && flags.catalog.is_none() {
            return Err(ConfigError(
                "--currency goes with --catalog; in a file, set `currency`".into(),
            ));
        }
        let public_url = access.public_url.map(|url| source.web_url(&url)).transpose()?;
        let is_public = public_url.is_some();
        let user_folders = || directories::ProjectDirs::from("", "", "shopwright");
        let data_dir =
            flags.data_dir.clone().or_else(|| Some(user_folders()?.data_local_dir().into()));
        let data_dir =
            data_dir.ok_or(ConfigError("this user has no home folder; pass --data-dir".into()))?;
        let database = match (&flags.database, database) {
            (Some(flag), _) => location(flag, |path| path.into())
                .map_err(|e| ConfigError(format!("--database: {e}")))?,
            (None, Some(key)) => location(key.get_ref(), |path| source.path(key.span(), path))
                .map_err(|e| source.error(key.span(), e))?,
            (None, None) => Location::Sqlite(data_dir.join(DATABASE_FILE)),
        };
        let embeddings = match search.embeddings.as_ref().map(|key| (key, key.get_ref().as_str())) {
            None | Some((_, "local")) => {
                Embeddings::Local(search.model_dir.map(|d| source.path(d.span(), d.get_ref())))
            }
            Some((_, "off")) => Embeddings::Off,
            Some((key, _)) => Embeddings::Endpoint {
                url: source.web_url(key).map_err(|_| {
                    source.error(
                        key.span(),
                        r#"embeddings is "local", "off" or an endpoint's http(s) URL"#,
                    )
                })?,
                model: search.model.unwrap_or_else(|| "text-embedding-3-small".into()),
                api_key: search.api_key,
            },
        };
        let unused = [
            ("access.trusted_proxies", !access.trusted_proxies.is_empty()),
            ("limits.requests_per_minute", limits.requests_per_minute.is_some()),
            ("limits.calls_per_minute", limits.calls_per_minute.is_some()),
        ];
        let unused = unused.into_iter().filter(|(_, is_set)| *is_set);
        Ok(Self {
            stores: match &flags.catalog {
                Some(catalog) => vec![stores::of_catalog(catalog, flags.currency, is_public)?],
                None if stores.is_empty() => stores::demo(),
                None => stores::of_file(stores, &source, is_public)?,
            },
            data_dir,
            database,
            public_url,
            embeddings,
            min_similarity: search.min_similarity,
            quote_lifetime: limits.quote_lifetime.map(|period| period.0),
            guest_orders_per_hour: limits
                .guest_orders_per_hour
                .or(is_public.then_some(DEFAULT_GUEST_ORDERS_PER_HOUR)),
            warnings: unused
                .map(|(key, _)| format!("{key} has no effect: this version limits no rates"))
                .collect(),
        })
    }
}

fn location(database: &str, resolve: impl Fn(&str) -> PathBuf) -> Result<Location, &'static str> {
    match database.split_once(':') {
        Some(("postgres" | "postgresql", _)) => Ok(Location::Postgres(database.into())),
        Some(("sqlite", path)) => {
            Ok(Location::Sqlite(resolve(path.strip_prefix("//").unwrap_or(path))))
        }
        _ if database.contains("://") || database.contains('=') || database.trim().is_empty() => {
            Err("the database is a postgres:// URL or the path of a SQLite file")
        }
        _ => Ok(Location::Sqlite(resolve(database))),
    }
}
