//! Builds each store: its terms, its plans and where its orders go.

use std::{path::Path, sync::Arc, time::Duration};

use jiff::tz::TimeZone;
use rust_decimal::Decimal;
use secrecy::ExposeSecret;
use shopwright_demo::Demo;
use shopwright_domain::{
    Currency, DeliveryMethod, ExportPlan, Money, PaymentMethod, RefundPolicy, Store, SyncPlan, Tax,
    TenantId, ports::ConnectedStore,
};
use shopwright_feed::FeedSettings;
use shopwright_http::HttpSettings;
use shopwright_webhook::Webhook;
use toml::Spanned;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    ConfigError,
    adapters::{self, Builder},
    file::{Adapter, Period, RefundsTable, StoreTable},
    source::{Source, web_url},
};

/// The interval of a store whose passes read only what changed.
const INCREMENTAL_INTERVAL: Duration = Duration::from_mins(5);
/// Bitrix lets a request run for 60 s.
const BITRIX_SETTLING_TIME: Duration = Duration::from_secs(75);

/// A store, and how it is run.
#[derive(Clone)]
pub struct ConfiguredStore {
    /// Whose it is.
    pub tenant: TenantId,
    /// Its terms and its adapter.
    pub connected: ConnectedStore,
    /// Where it is told of orders that its platform does not take.
    pub webhook: Option<Arc<Webhook>>,
    /// When its catalog is read.
    pub sync: SyncPlan,
    /// How its orders are exported.
    pub export: ExportPlan,
    /// Which of its refunds need no person.
    pub refund_policy: RefundPolicy,
}

impl ConfiguredStore {
    fn new(tenant: TenantId, connected: ConnectedStore) -> Self {
        let (sync, export, refund_policy) = Default::default();
        Self { tenant, connected, webhook: None, sync, export, refund_policy }
    }

    /// Its id, after its tenant's unless that is the default one.
    pub fn label(&self) -> String {
        match (self.tenant.public_name(), &self.connected.store.id) {
            (tenant, id) if tenant == TenantId::default() => id.to_string(),
            (tenant, id) => format!("{tenant}/{id}"),
        }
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
    let store = Store::new(id, currency.unwrap_or(Currency::USD));
    let store = Store { name, guest_orders: !is_public, ..store };
    let settings = FeedSettings::new(store.id.clone(), store.currency);
    let feed =
        adapters::feed(settings, catalog, Path::new(catalog).into(), HttpSettings::default());
    let connected = ConnectedStore::new(store, feed.map_err(|error| failed(&error))?);
    Ok(ConfiguredStore::new(TenantId::default(), connected))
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
        let mut store = of_table(&table, source)?;
        store.connected.store.guest_orders = table.guest_orders.unwrap_or(!is_public);
        stores.push(store);
    }
    Ok(stores)
}

fn of_table(table: &StoreTable, source: &Source<'_>) -> Result<ConfiguredStore, ConfigError> {
    let is_bitrix = *table.adapter.get_ref() == Adapter::Bitrix;
    let currency = table.currency.as_ref().map(|currency| *currency.get_ref());
    if let Some(price) = table
        .delivery
        .iter()
        .find_map(|it| it.price.as_ref())
        .filter(|_| is_bitrix && currency.is_none())
    {
        return Err(
            source.error(price.span(), "set the store's `currency`, which this price is in")
        );
    }
    let mut store = Store::new(table.id.get_ref().clone(), currency.unwrap_or(Currency::USD));
    if let Some(zone) = &table.time_zone {
        let unknown =
            |_| source.error(zone.span(), r#"a time zone is written like "Europe/Madrid""#);
        store.time_zone = TimeZone::get(zone.get_ref()).map_err(unknown)?;
    }
    let mut connected = Builder { table, source }.connect(store)?;
    set_terms(&mut connected.store, table, source)?;
    let mut store = ConfiguredStore::new(table.tenant.clone(), connected);

    if let Some(webhook) = &table.webhook {
        let http = table.http.clone().map(Spanned::into_inner).unwrap_or_default();
        let made = Webhook::new(source.web_url(&webhook.url)?, webhook.secret.get_ref(), http);
        let made = Arc::new(made.map_err(|error| source.error(webhook.secret.span(), &error.0))?);
        store.connected.sink.get_or_insert(made.clone());
        store.connected.refunds.get_or_insert(made.clone());
        store.webhook = Some(made);
    }
    store.refund_policy = refund_policy(&table.refunds, source)?;
    let (sync, export, given) = (&mut store.sync, &mut store.export, &table.export);
    if store.connected.changes.is_some() {
        sync.interval = INCREMENTAL_INTERVAL;
    }
    if is_bitrix {
        export.settling_time = BITRIX_SETTLING_TIME;
    }
    sync.source_digest = source_digest(table);
    for (period, given) in [
        (&mut sync.interval, table.sync_interval),
        (&mut sync.full_interval, table.full_sync_interval),
        (&mut export.first_retry, given.first_retry),
        (&mut export.give_up_after, given.give_up_after),
        (&mut export.lease, given.lease),
        (&mut export.settling_time, given.settling_time),
        (&mut export.reservation_hold, given.reservation_hold),
    ] {
        *period = given.map_or(*period, |Period(given)| given);
    }
    Ok(store)
}

fn refund_policy(table: &RefundsTable, source: &Source<'_>) -> Result<RefundPolicy, ConfigError> {
    let default = RefundPolicy::default();
    let limits = table
        .limits
        .as_ref()
        .map(|all| all.iter().map(|(currency, limit)| exact(limit, *currency, source)).collect());
    Ok(RefundPolicy {
        limits: limits.unwrap_or(Ok(default.limits))?,
        max_age_days: table.max_age_days.unwrap_or(default.max_age_days),
        risk_below: table.risk_below.unwrap_or(default.risk_below),
        per_customer_per_day: table.per_customer_per_day.unwrap_or(default.per_customer_per_day),
        per_store_per_day: table.per_store_per_day.unwrap_or(default.per_store_per_day),
    })
}

fn exact(
    amount: &Spanned<Decimal>,
    currency: Currency,
    source: &Source<'_>,
) -> Result<Money, ConfigError> {
    Money::exact(*amount.get_ref(), currency)
        .ok_or_else(|| source.error(amount.span(), &format!("this is not an amount in {currency}")))
}

/// Stands for the keys that decide what a sync reads.
fn source_digest(table: &StoreTable) -> u64 {
    let texts = [&table.url, &table.region, &table.sales_channel, &table.product_link];
    let keys = (
        texts.map(|key| key.as_ref().map(Spanned::get_ref)),
        table.publishable_key.as_ref().map(|key| key.get_ref().expose_secret()),
        table.price_type.as_ref().map(Spanned::get_ref),
        table.catalog.as_ref().map(Spanned::get_ref),
        table.currency.as_ref().map(Spanned::get_ref),
    );
    xxh3_64(format!("{keys:?}").as_bytes())
}

fn set_terms(
    store: &mut Store,
    table: &StoreTable,
    source: &Source<'_>,
) -> Result<(), ConfigError> {
    let currency = store.currency;
    let money = |amount: &Option<Spanned<Decimal>>| {
        amount.as_ref().map(|amount| exact(amount, currency, source)).transpose()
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
    store.payment_link = source.link(&table.payment_link, &Store::PAYMENT_BLANKS)?;
    let needs_number = table.payment_link.as_ref().filter(|link| {
        ["{storeOrderId}", "{platformId}"].iter().any(|it| link.get_ref().contains(it))
    });
    if let Some(link) = needs_number
        .filter(|_| ![Adapter::Medusa, Adapter::Bitrix].contains(table.adapter.get_ref()))
    {
        return Err(source
            .error(link.span(), "this store gives orders no number of its own; use {orderId}"));
    }
    store.policies.extend(table.policies.clone());
    Ok(())
}
