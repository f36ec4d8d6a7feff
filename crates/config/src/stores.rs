//! Builds each store, with the adapter that it names.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use rust_decimal::Decimal;
use shopwright_demo::Demo;
use shopwright_domain::{
    Currency, DeliveryMethod, Money, PaymentMethod, Store, StoreId, Tax, TenantId,
    ports::{ConnectedStore, SourceError},
};
use shopwright_dummyjson::DummyJson;
use shopwright_feed::{Feed, FeedSource};
use shopwright_http::{HttpClient, HttpSettings};
use toml::Spanned;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    ConfigError,
    file::{Adapter, StoreTable},
    source::{Source, web_url},
};

const DEFAULT_SYNC_INTERVAL: Duration = Duration::from_secs(15 * 60);

/// A store, and how it is run.
#[derive(Clone)]
pub struct ConfiguredStore {
    /// Whose it is.
    pub tenant: TenantId,
    /// Its terms and its adapter.
    pub connected: ConnectedStore,
    /// How often its catalog is read.
    pub sync_interval: Duration,
}

impl ConfiguredStore {
    fn new(tenant: TenantId, connected: ConnectedStore) -> Self {
        Self { tenant, connected, sync_interval: DEFAULT_SYNC_INTERVAL }
    }
}

pub(crate) fn demo() -> Vec<ConfiguredStore> {
    let stores =
        Demo::ALL.into_iter().filter_map(|demo| Some(demo.connect(demo.name().parse().ok()?)));
    stores.map(|store| ConfiguredStore::new(TenantId::demo(), store)).collect()
}

/// The id is the file's name and a digest of where it is, so two `products.csv` stay apart.
pub(crate) fn of_catalog(
    catalog: &str,
    currency: Option<Currency>,
    is_public: bool,
) -> Result<ConfiguredStore, ConfigError> {
    let failed = |cause: &dyn std::fmt::Display| ConfigError(format!("--catalog: {cause}"));
    let (name, place) = match web_url(catalog) {
        // The path or the query may be a secret, and the id is shown to shoppers.
        Some(url) => {
            (url.host_str().unwrap_or_default().trim_start_matches("www.").to_owned(), url.into())
        }
        None => {
            let path = std::path::absolute(catalog).map_err(|error| failed(&error))?;
            let folder =
                path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            (name.clone(), folder.join(name).to_string_lossy().into_owned())
        }
    };
    let name: String = name
        .chars()
        .take_while(|c| *c != '.')
        .filter(char::is_ascii_alphanumeric)
        .take(16)
        .collect();
    let name =
        if name.starts_with(char::is_alphabetic) { name.to_lowercase() } else { "shop".into() };
    let id = format!("{name}-{:05x}", xxh3_64(place.as_bytes()) >> 44)
        .parse()
        .map_err(|error| failed(&error))?;
    let store =
        Store { guest_orders: !is_public, ..Store::new(id, currency.unwrap_or(Currency::USD)) };
    let connected = feed(store, catalog, Path::new(catalog).into(), HttpSettings::default());
    Ok(ConfiguredStore::new(TenantId::default(), connected.map_err(|error| failed(&error))?))
}

pub(crate) fn of_file(
    tables: Vec<StoreTable>,
    source: &Source<'_>,
    is_public: bool,
) -> Result<Vec<ConfiguredStore>, ConfigError> {
    let mut stores: Vec<ConfiguredStore> = Vec::new();
    for table in tables {
        let is_twin = |other: &ConfiguredStore| {
            other.tenant == table.tenant
                && other
                    .connected
                    .store
                    .id
                    .as_str()
                    .eq_ignore_ascii_case(table.id.get_ref().as_str())
        };
        if stores.iter().any(is_twin) {
            return Err(source.error(table.id.span(), "another store has this id"));
        }
        let mut connected = connect(&table, source)?;
        connected.store.guest_orders = table.guest_orders.unwrap_or(!is_public);
        set_terms(&mut connected.store, &table, source)?;
        let sync_interval = table.sync_interval.map_or(DEFAULT_SYNC_INTERVAL, |period| period.0);
        stores.push(ConfiguredStore { tenant: table.tenant, connected, sync_interval });
    }
    Ok(stores)
}

fn connect(table: &StoreTable, source: &Source<'_>) -> Result<ConnectedStore, ConfigError> {
    let id: &StoreId = table.id.get_ref();
    let currency = table.currency.as_ref().map_or(Currency::USD, |currency| *currency.get_ref());
    let store = Store::new(id.clone(), currency);
    let at_adapter = |problem: &str| source.error(table.adapter.span(), problem);
    let unwanted = |key: &Option<Spanned<String>>, problem: &str| {
        key.as_ref().map_or(Ok(()), |key| Err(source.error(key.span(), problem)))
    };
    let http = |routes: &[&str]| match &table.http {
        Some(http) if http.get_ref().routes.keys().any(|name| !routes.contains(&name.as_str())) => {
            Err(source.error(http.span(), &format!("the routes of this adapter are {routes:?}")))
        }
        http => Ok(http.clone().map(Spanned::into_inner).unwrap_or_default()),
    };
    match table.adapter.get_ref() {
        Adapter::Feed => {
            unwanted(&table.url, "a feed's path or URL goes in `source`")?;
            let catalog = table
                .source
                .as_ref()
                .ok_or_else(|| at_adapter("a feed needs `source`: a path or URL"))?;
            let path = source.path(catalog.span(), catalog.get_ref());
            feed(store, catalog.get_ref(), path, http(&[])?).map_err(|error| at_adapter(&error.0))
        }
        Adapter::DummyJson => {
            unwanted(&table.source, "this adapter's address goes in `url`")?;
            let default =
                Spanned::new(table.adapter.span(), shopwright_dummyjson::DEFAULT_URL.to_owned());
            let url = source.web_url(table.url.as_ref().unwrap_or(&default))?;
            let api =
                DummyJson::new(id.clone(), currency, url, http(&shopwright_dummyjson::ROUTES)?);
            let api = Arc::new(api.map_err(|error| at_adapter(&error.0))?);
            Ok(ConnectedStore { store, catalog: api.clone(), live: Some(api) })
        }
        Adapter::Demo => {
            unwanted(&table.url, "the demo has no `url`")?;
            let named = |name: &str| Demo::ALL.into_iter().find(|demo| demo.name() == name);
            let unknown = |span| {
                source
                    .error(span, &format!("the demo's stores are {:?}", Demo::ALL.map(Demo::name)))
            };
            let connected = match &table.source {
                Some(name) => named(name.get_ref()).ok_or_else(|| unknown(name.span()))?,
                None => named(id.as_str()).unwrap_or(Demo::Outfitters),
            }
            .connect(id.clone());
            match table.currency.as_ref().filter(|_| currency != connected.store.currency) {
                Some(other) => Err(source.error(
                    other.span(),
                    &format!("this demo store sells in {}", connected.store.currency),
                )),
                None => Ok(connected),
            }
        }
    }
}

/// `path` is used unless `catalog` is a URL.
fn feed(
    store: Store,
    catalog: &str,
    path: PathBuf,
    http: HttpSettings,
) -> Result<ConnectedStore, SourceError> {
    let source = match web_url(catalog) {
        Some(url) => FeedSource::Url(url, Box::new(HttpClient::new(http)?)),
        None => FeedSource::File(path),
    };
    Ok(ConnectedStore {
        catalog: Arc::new(Feed::new(store.id.clone(), store.currency, source)),
        live: None,
        store,
    })
}

fn set_terms(
    store: &mut Store,
    table: &StoreTable,
    source: &Source<'_>,
) -> Result<(), ConfigError> {
    let currency = store.currency;
    let money = |amount: &Option<Spanned<Decimal>>| {
        let exact = |amount: &Spanned<Decimal>| {
            let money = Money::from_major(*amount.get_ref(), currency).ok();
            let money = money.filter(|money| money.major() == *amount.get_ref());
            money.ok_or_else(|| {
                source.error(amount.span(), &format!("this is not an amount in {currency}"))
            })
        };
        amount.as_ref().map(exact).transpose()
    };
    for ids in [
        Vec::from_iter(table.delivery.iter().map(|m| &m.id)),
        Vec::from_iter(table.payment.iter().map(|m| &m.id)),
    ] {
        for (place, id) in ids.iter().enumerate() {
            let is_twin = |other: &&Spanned<String>| {
                other.get_ref().to_lowercase() == id.get_ref().to_lowercase()
            };
            if id.get_ref().trim().is_empty()
                || id.get_ref().contains('=')
                || ids[..place].iter().any(is_twin)
            {
                return Err(source.error(id.span(), "a method needs an id of its own, without ="));
            }
        }
    }
    let name =
        |id: &Spanned<String>, name: &Option<String>| name.as_ref().unwrap_or(id.get_ref()).clone();
    if !table.delivery.is_empty() {
        let methods = table.delivery.iter().map(|method| {
            // Collecting is free unless it has a price.
            let price = money(&method.price)?.or(method.pickup.then(|| Money::zero(currency)));
            let plain =
                DeliveryMethod::new(method.id.get_ref(), &name(&method.id, &method.name), price);
            Ok(DeliveryMethod {
                free_from: money(&method.free_from)?,
                pickup: method.pickup,
                ..plain
            })
        });
        store.delivery = methods.collect::<Result<_, ConfigError>>()?;
    }
    if !table.payment.is_empty() {
        let methods = table.payment.iter();
        store.payment = methods
            .map(|m| PaymentMethod { id: m.id.get_ref().clone(), name: name(&m.id, &m.name) })
            .collect();
    }
    if let Some(tax) = &table.tax {
        if !(Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(tax.percent.get_ref()) {
            return Err(source.error(tax.percent.span(), "percent is from 0 to 100"));
        }
        store.tax = Some(Tax { percent: *tax.percent.get_ref(), included: tax.included });
    }
    store.name = table.name.clone().unwrap_or(std::mem::take(&mut store.name));
    store.max_quantity = table.max_quantity.map_or(store.max_quantity, |limit| limit.get());
    store.policies.extend(table.policies.clone());
    Ok(())
}
