//! Builds each store: its adapter, its plans and where its orders go.

use std::sync::Arc;

use jiff::tz::TimeZone;
use serde::Deserialize;
use shopwright_demo::Demo;
use shopwright_domain::{
    Currency, ExportPlan, RefundPolicy, Store, SyncPlan, TenantId, ports::ConnectedStore,
};
use shopwright_platform::{Connection, Setup, SetupError};
use shopwright_webhook::Webhook;
use toml::{
    Spanned,
    de::{DeTable, Deserializer},
};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    error::ConfigError,
    file::{Period, StoreTable},
    platforms::PLATFORMS,
    source::{Source, common_keys},
    terms,
};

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
    pub(crate) fn new(tenant: TenantId, Connection { store, sync, export }: Connection) -> Self {
        Self {
            tenant,
            connected: store,
            webhook: None,
            sync,
            export,
            refund_policy: RefundPolicy::default(),
        }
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
    stores.map(|store| ConfiguredStore::new(TenantId::demo(), store.into())).collect()
}

/// `adapter_keys` has one entry for each of `tables`.
pub(crate) fn of_file(
    tables: &[StoreTable],
    adapter_keys: Vec<Spanned<DeTable<'_>>>,
    source: &Source<'_>,
    is_public: bool,
) -> Result<Vec<ConfiguredStore>, ConfigError> {
    let mut stores: Vec<ConfiguredStore> = Vec::new();
    for (table, keys) in tables.iter().zip(adapter_keys) {
        let id = table.id.get_ref().as_str();
        let is_twin = |other: &ConfiguredStore| {
            other.tenant == table.tenant
                && other.connected.store.id.as_str().eq_ignore_ascii_case(id)
        };
        if stores.iter().any(is_twin) {
            return Err(source.error(table.id.span(), "another store has this id"));
        }
        let source_digest = source_digest(table, &keys);
        let mut store = ConfiguredStore::new(table.tenant.clone(), connect(table, keys, source)?);
        terms::apply(table, &mut store.connected, source)?;
        store.connected.store.guest_orders = table.guest_orders.unwrap_or(!is_public);
        store.connected.store.synonyms.clone_from(&table.synonyms);
        store.refund_policy = terms::refund_policy(&table.refunds, source)?;
        store.sync.source_digest = source_digest;
        store.set_periods(table);
        store.add_webhook(table, source)?;
        stores.push(store);
    }
    Ok(stores)
}

fn connect(
    table: &StoreTable,
    keys: Spanned<DeTable<'_>>,
    source: &Source<'_>,
) -> Result<Connection, ConfigError> {
    let adapter = &table.adapter;
    let Some(platform) = PLATFORMS.iter().find(|platform| platform.name == adapter.get_ref())
    else {
        let names = Vec::from_iter(PLATFORMS.iter().map(|platform| platform.name)).join(", ");
        return Err(source.error(adapter.span(), &format!("the adapters are {names}")));
    };
    let currency = table.currency.as_ref().map_or(Currency::USD, |currency| *currency.get_ref());
    let mut store = Store::new(table.id.get_ref().clone(), currency);
    if let Some(zone) = &table.time_zone {
        let unknown =
            |_| source.error(zone.span(), r#"a time zone is written like "Europe/Madrid""#);
        store.time_zone = TimeZone::get(zone.get_ref()).map_err(unknown)?;
    }
    let setup = Setup {
        store,
        terms: terms::written(table),
        keys,
        http: table.http.clone(),
        folder: source.folder(),
    };
    (platform.connect)(setup).map_err(|SetupError { span, mut problem }| {
        if problem.starts_with("unknown field") {
            problem =
                format!("{problem}, or a key that every store has: {}", common_keys().join(", "));
        }
        source.error(span.unwrap_or(adapter.span()), &problem)
    })
}

/// Stands for the keys that decide what a sync reads.
fn source_digest(table: &StoreTable, keys: &Spanned<DeTable<'_>>) -> u64 {
    let values = toml::Table::deserialize(Deserializer::from(keys.clone())).unwrap_or_default();
    let currency = table.currency.as_ref().map(Spanned::get_ref);
    xxh3_64(format!("{values} {currency:?}").as_bytes())
}

impl ConfiguredStore {
    fn set_periods(&mut self, table: &StoreTable) {
        for (period, written) in [
            (&mut self.sync.interval, table.sync_interval),
            (&mut self.sync.full_interval, table.full_sync_interval),
            (&mut self.sync.timeout, table.sync_timeout),
            (&mut self.export.first_retry, table.export.first_retry),
            (&mut self.export.give_up_after, table.export.give_up_after),
            (&mut self.export.lease, table.export.lease),
            (&mut self.export.settling_time, table.export.settling_time),
        ] {
            if let Some(Period(written)) = written {
                *period = written;
            }
        }
    }

    /// It takes the orders and the refunds that the platform does not.
    fn add_webhook(&mut self, table: &StoreTable, source: &Source<'_>) -> Result<(), ConfigError> {
        let Some(written) = &table.webhook else { return Ok(()) };
        let http = table.http.clone().map(Spanned::into_inner).unwrap_or_default();
        let webhook = Webhook::new(source.web_url(&written.url)?, written.secret.get_ref(), http);
        let webhook =
            Arc::new(webhook.map_err(|error| source.error(written.secret.span(), &error.0))?);
        self.connected.sink.get_or_insert(webhook.clone());
        self.connected.refunds.get_or_insert(webhook.clone());
        self.webhook = Some(webhook);
        Ok(())
    }
}
