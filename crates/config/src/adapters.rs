//! Builds the adapter that a store names.

use std::{ops::Range, path::PathBuf, sync::Arc};

use secrecy::SecretString;
use shopwright_bitrix::{Bitrix, BitrixSettings};
use shopwright_demo::Demo;
use shopwright_domain::{
    LinkTemplate, Store,
    ports::{ConnectedStore, SourceError},
};
use shopwright_dummyjson::DummyJson;
use shopwright_feed::{Feed, FeedSettings, FeedSource};
use shopwright_http::{HttpClient, HttpSettings};
use shopwright_medusa::{Medusa, MedusaSettings};
use toml::Spanned;
use url::Url;

use crate::{
    ConfigError,
    file::{Adapter, StoreTable, Word},
    source::{Source, web_url},
};

/// A store's table, while its adapter is built.
pub(crate) struct Builder<'a> {
    pub(crate) table: &'a StoreTable,
    pub(crate) source: &'a Source<'a>,
}

/// The catalog at `path`, unless `catalog` is a URL.
pub(crate) fn feed(
    settings: FeedSettings,
    catalog: &str,
    path: PathBuf,
    http: HttpSettings,
) -> Result<Arc<Feed>, SourceError> {
    let source = match web_url(catalog) {
        Some(url) => FeedSource::Url(url, Box::new(HttpClient::new(http)?)),
        None => FeedSource::Path(path),
    };
    Ok(Arc::new(Feed::new(settings, source)))
}

fn value<T: Clone>(key: &Option<Spanned<T>>) -> Option<T> {
    key.as_ref().map(|key| key.get_ref().clone())
}

fn word(key: &Option<Spanned<Word>>) -> Option<String> {
    value(key).map(String::from)
}

fn span<T>(key: &Option<Spanned<T>>) -> Option<Range<usize>> {
    key.as_ref().map(Spanned::span)
}

impl Builder<'_> {
    pub(crate) fn connect(&self, store: Store) -> Result<ConnectedStore, ConfigError> {
        self.refuse_foreign_keys()?;
        match self.table.adapter.get_ref() {
            Adapter::Feed => self.feed(store),
            Adapter::Medusa => Ok(self.medusa(&store)?.connect(store)),
            Adapter::Bitrix => Ok(self.bitrix(&store)?.connect(store)),
            Adapter::DummyJson => self.dummyjson(store),
            Adapter::Demo => self.demo(store),
        }
    }

    /// A key that would have no effect is most likely a mistake.
    fn refuse_foreign_keys(&self) -> Result<(), ConfigError> {
        use Adapter::{Bitrix, Demo, DummyJson, Feed, Medusa};
        let (table, adapter) = (self.table, *self.table.adapter.get_ref());
        let unpriced = "Medusa works out delivery and tax, and takes the orders, itself";
        let first_delivery = table.delivery.first().map(|method| method.id.span());
        let keys: [(_, &[Adapter], _); _] = [
            (span(&table.source), &[Feed, Demo], "this adapter's address goes in `url`"),
            (
                span(&table.url),
                &[Medusa, Bitrix, DummyJson],
                "a feed's path or URL goes in `source`",
            ),
            (first_delivery, &[Feed, Demo, Bitrix, DummyJson], unpriced),
            (
                table.tax.as_ref().map(|it| it.percent.span()),
                &[Feed, Demo, Bitrix, DummyJson],
                unpriced,
            ),
            (
                table.webhook.as_ref().map(|it| it.url.span()),
                &[Feed, Demo, Bitrix, DummyJson],
                unpriced,
            ),
            (span(&table.secret_key), &[Medusa], ""),
            (span(&table.publishable_key), &[Medusa], ""),
            (span(&table.region), &[Medusa], ""),
            (span(&table.sales_channel), &[Medusa], ""),
            (span(&table.payment_provider), &[Medusa], ""),
            (span(&table.catalog), &[Bitrix], ""),
            (span(&table.site), &[Bitrix], ""),
            (span(&table.person_type), &[Bitrix], ""),
            (span(&table.price_type), &[Bitrix, Feed], ""),
            (span(&table.product_link), &[Medusa, Bitrix, Feed], ""),
            (span(&table.risk_score_key), &[Medusa, Bitrix], ""),
            (span(&table.carrier_status_key), &[Medusa, Bitrix], ""),
        ];
        let mut foreign = keys.into_iter().filter(|(_, adapters, _)| !adapters.contains(&adapter));
        match foreign.find_map(|(span, _, why)| Some((span?, why))) {
            Some((span, "")) => Err(self.source.error(span, "this key is of another adapter")),
            Some((span, why)) => Err(self.source.error(span, why)),
            None => Ok(()),
        }
    }

    fn error(&self, problem: impl ToString) -> ConfigError {
        self.source.error(self.table.adapter.span(), &problem.to_string())
    }

    fn required<'k, T>(&self, key: &'k Option<T>, what: &str) -> Result<&'k T, ConfigError> {
        key.as_ref().ok_or_else(|| self.error(format!("this adapter needs {what}")))
    }

    fn url(&self, what: &str) -> Result<Url, ConfigError> {
        self.source.web_url(self.required(&self.table.url, &format!("`url`: {what}"))?)
    }

    fn http(&self, routes: &[&str]) -> Result<HttpSettings, ConfigError> {
        match &self.table.http {
            Some(http) if http.get_ref().routes.keys().any(|name| !routes.contains(&&**name)) => {
                Err(self
                    .source
                    .error(http.span(), &format!("the routes of this adapter are {routes:?}")))
            }
            http => Ok(value(http).unwrap_or_default()),
        }
    }

    fn product_link(&self) -> Result<Option<LinkTemplate>, ConfigError> {
        self.source.link(&self.table.product_link, &["id", "slug"])
    }

    fn feed(&self, store: Store) -> Result<ConnectedStore, ConfigError> {
        let catalog = self.required(&self.table.source, "`source`: a path or URL")?;
        let settings = FeedSettings {
            time_zone: store.time_zone.clone(),
            price_type: word(&self.table.price_type),
            product_link: self.product_link()?,
            ..FeedSettings::new(store.id.clone(), store.currency)
        };
        let path = self.source.path(catalog.span(), catalog.get_ref());
        let feed = feed(settings, catalog.get_ref(), path, self.http(&[])?);
        Ok(ConnectedStore::new(store, feed.map_err(|error| self.error(error))?))
    }

    fn medusa(&self, store: &Store) -> Result<Arc<Medusa>, ConfigError> {
        let table = self.table;
        let key = |key, name| {
            self.required::<Spanned<SecretString>>(key, name).map(Spanned::get_ref).cloned()
        };
        let settings = MedusaSettings {
            url: self.url("Medusa's server")?,
            secret_key: key(&table.secret_key, "`secret_key`")?,
            publishable_key: key(&table.publishable_key, "`publishable_key`")?,
            region: value(&table.region),
            currency: value(&table.currency),
            sales_channel: value(&table.sales_channel),
            payment_provider: value(&table.payment_provider),
            product_link: self.product_link()?,
            risk_score_key: value(&table.risk_score_key),
            carrier_status_key: value(&table.carrier_status_key),
            http: self.http(&shopwright_medusa::ROUTES)?,
        };
        Medusa::new(store.id.clone(), settings).map_err(|error| self.error(error))
    }

    fn bitrix(&self, store: &Store) -> Result<Arc<Bitrix>, ConfigError> {
        let table = self.table;
        if let Some(tax) = table.tax.as_ref().filter(|tax| !tax.included) {
            return Err(self.source.error(
                tax.percent.span(),
                "Bitrix's prices are read with their tax, so it is included",
            ));
        }
        let settings = BitrixSettings {
            url: self.url("the inbound webhook")?,
            currency: store.currency,
            catalog: value(&table.catalog),
            price_type: word(&table.price_type),
            site: value(&table.site),
            person_type: value(&table.person_type),
            product_link: self.product_link()?,
            risk_score_key: value(&table.risk_score_key),
            carrier_status_key: value(&table.carrier_status_key),
            http: self.http(&[])?,
        };
        Bitrix::new(store.id.clone(), settings).map_err(|error| self.error(error))
    }

    fn dummyjson(&self, store: Store) -> Result<ConnectedStore, ConfigError> {
        let default = Spanned::new(0..0, shopwright_dummyjson::DEFAULT_URL.to_owned());
        let url = self.source.web_url(self.table.url.as_ref().unwrap_or(&default))?;
        let http = self.http(&shopwright_dummyjson::ROUTES)?;
        let api = DummyJson::new(store.id.clone(), store.currency, url, http);
        let api = Arc::new(api.map_err(|error| self.error(error))?);
        Ok(ConnectedStore { live: Some(api.clone()), ..ConnectedStore::new(store, api) })
    }

    fn demo(&self, store: Store) -> Result<ConnectedStore, ConfigError> {
        let named = |name: &str| Demo::ALL.into_iter().find(|demo| demo.name() == name);
        let demo = match &self.table.source {
            Some(name) => named(name.get_ref()).ok_or_else(|| {
                let names = Demo::ALL.map(Demo::name);
                self.source.error(name.span(), &format!("the demo's stores are {names:?}"))
            })?,
            None => named(store.id.as_str()).unwrap_or(Demo::Outfitters),
        };
        let mut connected = demo.connect(store.id);
        let own = connected.store.currency;
        if let Some(other) = self.table.currency.as_ref().filter(|it| *it.get_ref() != own) {
            return Err(self
                .source
                .error(other.span(), &format!("this demo store sells in {own}")));
        }
        connected.store.time_zone = store.time_zone;
        Ok(connected)
    }
}
