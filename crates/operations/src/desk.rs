//! The desk that the staff's questions hang on.

use std::sync::Arc;

use shopwright_domain::{
    Fulfilment, RefundPolicy, Store, StoreId,
    ports::{CatalogSource, ConnectedStore, LiveOffers, OrderLookups, OrderReader, SourceError},
};
use shopwright_storage::ReadOnly;

use crate::{Code, OpsError, error::quoted};

/// A store, with the ports that read it and no others.
#[derive(Clone)]
pub struct StaffStore {
    pub(crate) store: Store,
    pub(crate) policy: RefundPolicy,
    pub(crate) fulfilment: Fulfilment,
    pub(crate) lookups: Option<Arc<dyn OrderLookups>>,
    pub(crate) reader: Option<Arc<dyn OrderReader>>,
    /// These two only if its own system is asked.
    pub(crate) catalog: Option<Arc<dyn CatalogSource>>,
    pub(crate) live: Option<Arc<dyn LiveOffers>>,
}

impl StaffStore {
    /// Takes from `connected` what reads.
    pub fn new(connected: &ConnectedStore, policy: RefundPolicy) -> Self {
        let is_asked = connected.lookups.is_some();
        Self {
            store: connected.store.clone(),
            policy,
            fulfilment: connected.fulfilment(),
            lookups: connected.lookups.clone(),
            reader: connected.reader.clone(),
            catalog: is_asked.then(|| Arc::clone(&connected.catalog)),
            live: connected.live.clone().filter(|_| is_asked),
        }
    }

    pub(crate) fn id(&self) -> &StoreId {
        &self.store.id
    }

    /// Logs `cause`, and says that the store's part of an answer is missing.
    pub(crate) fn no_answer(&self, cause: &SourceError) -> String {
        tracing::warn!("{}: {cause}", self.id());
        format!("{} did not answer ({cause}).", self.id())
    }
}

/// An answer, which may lack something.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer<T> {
    /// What was found.
    pub value: T,
    /// What it leaves out, and why. With none, it is complete.
    pub gaps: Vec<String>,
}

/// Answers questions about one tenant's stores.
#[derive(Clone)]
pub struct Desk {
    pub(crate) database: ReadOnly,
    pub(crate) stores: Arc<[StaffStore]>,
}

impl Desk {
    /// A desk for `stores`. Rows of other stores in `database` are never shown.
    pub fn new(database: ReadOnly, stores: Vec<StaffStore>) -> Self {
        Self { database, stores: stores.into() }
    }

    /// The store that a caller names by its id or its name, or else all of them.
    pub(crate) fn stores_named(&self, name: Option<&str>) -> Result<Vec<&StaffStore>, OpsError> {
        let Some(name) = name else { return Ok(self.stores.iter().collect()) };
        let named = Store::named(self.stores.iter().map(|it| &it.store), name);
        Ok(vec![self.store(&named.ok_or_else(|| self.unknown_store(name))?.id)?])
    }

    pub(crate) fn store(&self, id: &StoreId) -> Result<&StaffStore, OpsError> {
        self.stores
            .iter()
            .find(|store| store.id() == id)
            .ok_or_else(|| self.unknown_store(id.as_str()))
    }

    fn unknown_store(&self, name: &str) -> OpsError {
        let ids = Vec::from_iter(self.stores.iter().map(|store| store.id().as_str())).join(", ");
        Code::NotFound
            .because(format!("There is no store {}. The stores are: {ids}.", quoted(name)))
    }
}

pub(crate) fn unavailable(errors: &[String]) -> OpsError {
    Code::StoreUnavailable.because(format!(
        "{} Try again in a few minutes; other arguments will not help.",
        errors.join(" ")
    ))
}
