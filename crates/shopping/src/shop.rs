//! The shop that the use cases hang on, and its settings.

use std::{
    path::PathBuf,
    sync::{Arc, atomic::AtomicI64},
    time::Duration,
};

use indexmap::IndexMap;
use shopwright_domain::{
    Store, StoreId,
    ports::{ConnectedStore, Embedder, OrderDispatch},
};
use shopwright_search::Meaning;
use shopwright_storage::Storage;

use crate::{
    Code, ShopError,
    catalog::Catalog,
    identity::RecentShoppers,
    message::{list, quoted},
};

/// How a [`Shop`] searches and sells.
#[derive(Clone)]
pub struct Settings {
    /// Where the search index is kept between starts and shared between processes. Without one it
    /// is built in memory.
    pub index_folder: Option<PathBuf>,
    /// What makes vectors. Without one, search goes by keywords alone.
    pub embedder: Option<Arc<dyn Embedder>>,
    /// The cosine from which a product with none of a query's words still answers it.
    pub min_similarity: f32,
    /// How long a quote can be confirmed.
    pub quote_lifetime: Duration,
    /// How many orders a store takes in an hour before it refuses guests.
    pub guest_orders_per_hour: Option<u32>,
    /// How many guests are kept. Past it, those with the least to lose are forgotten.
    pub max_guests: u32,
    /// What exports an order as soon as it is placed, and fetches its status when it is asked for.
    pub dispatch: Option<Arc<dyn OrderDispatch>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            index_folder: None,
            embedder: None,
            min_similarity: Meaning::DEFAULT_MIN_SIMILARITY,
            quote_lifetime: Duration::from_secs(15 * 60),
            guest_orders_per_hour: None,
            max_guests: 100_000,
            dispatch: None,
        }
    }
}

/// The stores of one tenant, as shoppers see them.
pub struct Shop {
    pub(crate) storage: Storage,
    pub(crate) stores: IndexMap<StoreId, ConnectedStore>,
    pub(crate) settings: Settings,
    pub(crate) catalog: Catalog,
    pub(crate) recent_shoppers: RecentShoppers,
    /// The time of the last result page, which is also its id.
    pub(crate) last_search: AtomicI64,
}

impl Shop {
    /// A shop over `stores`. Rows of other stores in `storage` are left alone and never served.
    /// It can be searched after [`Self::refresh`], which [`Self::keep_fresh`] calls.
    pub fn new(storage: Storage, stores: Vec<ConnectedStore>, settings: Settings) -> Self {
        Self {
            storage,
            stores: stores.into_iter().map(|store| (store.store.id.clone(), store)).collect(),
            settings,
            catalog: Catalog::new(),
            recent_shoppers: RecentShoppers::new(),
            last_search: AtomicI64::new(0),
        }
    }

    /// The store `id`, if it is one of this shop's, with what its platform has said about it.
    pub fn store(&self, id: &StoreId) -> Option<Arc<Store>> {
        let configured = &self.stores.get(id)?.store;
        Some(Arc::new(self.catalog.completed(configured)))
    }

    /// The store that a caller names by its id or its name.
    pub fn store_named(&self, name: &str) -> Result<&StoreId, ShopError> {
        let store = self.stores.values().map(|it| &it.store).find(|store| store.is_named(name));
        store.map(|store| &store.id).ok_or_else(|| {
            let stores = list(self.stores.keys());
            Code::NotFound.because(message!("store_unknown", store = quoted(name), stores = stores))
        })
    }

    /// What shoppers know the store `id` by.
    pub(crate) fn name_of<'a>(&'a self, id: &'a StoreId) -> &'a str {
        self.stores.get(id).map_or(id.as_str(), |it| &it.store.name)
    }
}
