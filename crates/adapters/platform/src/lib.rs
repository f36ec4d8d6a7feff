//! How does a platform plug in? Its crate has one [`Platform`], which reads that adapter's own keys
//! from a store's table in the config, and returns the store's ports.

mod values;

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use serde::de::DeserializeOwned;
use shopwright_domain::{
    Currency, ExportPlan, Store, SyncPlan, Tax,
    ports::{ConnectedStore, SourceError},
};
use shopwright_http::HttpSettings;
pub use toml::Spanned;
use toml::de::{DeTable, Deserializer};

pub use self::values::{NameOrId, ProductLink, WebUrl};

/// An adapter, as the config names it.
#[derive(Clone, Copy)]
pub struct Platform {
    /// The value of a store's `adapter`.
    pub name: &'static str,
    /// Nothing is asked of the store yet.
    pub connect: fn(Setup<'_>) -> Result<Connection, SetupError>,
}

/// What the config says about one store.
pub struct Setup<'a> {
    /// The store, with its id, currency and time zone. Its other terms are set afterwards.
    pub store: Store,
    /// The terms that were written out, which a platform may have to refuse.
    pub terms: WrittenTerms,
    /// The keys that are not common to all stores.
    pub keys: Spanned<DeTable<'a>>,
    /// The table `http`.
    pub http: Option<Spanned<HttpSettings>>,
    /// What a relative path starts from.
    pub folder: &'a Path,
}

/// Some of the keys that all stores have, with where each stands.
#[derive(Default)]
#[allow(missing_docs, reason = "each is the key of that name")]
pub struct WrittenTerms {
    pub currency: Option<Spanned<Currency>>,
    pub tax: Option<Spanned<Tax>>,
    pub delivery: Option<Range<usize>>,
    /// The first price among the delivery methods.
    pub delivery_price: Option<Range<usize>>,
    pub webhook: Option<Range<usize>>,
}

/// A store's ports, and the plans that suit its platform. The config may change the plans.
pub struct Connection {
    /// The store with its ports.
    pub store: ConnectedStore,
    /// When its catalog is read.
    pub sync: SyncPlan,
    /// How its orders are exported.
    pub export: ExportPlan,
}

/// A store's table is wrong. The message holds no secret.
#[derive(Debug)]
pub struct SetupError {
    /// Where in the config, if at a certain key.
    pub span: Option<Range<usize>>,
    /// What is wrong.
    pub problem: String,
}

impl Setup<'_> {
    /// The adapter's own keys. `T` should deny unknown fields.
    pub fn keys<T: DeserializeOwned>(&self) -> Result<T, SetupError> {
        // toml's own report quotes the line, which may hold a secret.
        T::deserialize(Deserializer::from(self.keys.clone())).map_err(|error| SetupError {
            span: error.span(),
            problem: error.message().trim().into(),
        })
    }

    /// The table `http`, which may replace the paths of these `routes`.
    pub fn http(&self, routes: &[&str]) -> Result<HttpSettings, SetupError> {
        let Some(http) = &self.http else { return Ok(HttpSettings::default()) };
        if http.get_ref().routes.keys().any(|name| !routes.contains(&name.as_str())) {
            return Err(SetupError::at(
                http.span(),
                format!("the routes of this adapter are {routes:?}"),
            ));
        }
        Ok(http.get_ref().clone())
    }

    /// The file that `path` in the config stands for.
    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.join(path)
    }
}

impl From<ConnectedStore> for Connection {
    fn from(store: ConnectedStore) -> Self {
        let sync =
            if store.changes.is_some() { SyncPlan::incremental() } else { SyncPlan::default() };
        Self { store, sync, export: ExportPlan::default() }
    }
}

impl SetupError {
    /// `problem` is with the key at `span`.
    pub fn at(span: Range<usize>, problem: impl Into<String>) -> Self {
        Self { span: Some(span), problem: problem.into() }
    }
}

impl From<SourceError> for SetupError {
    fn from(SourceError(problem): SourceError) -> Self {
        Self { span: None, problem }
    }
}
