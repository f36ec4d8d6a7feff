//! Catalogs that are files, on disk or at a URL, gzipped or not.
//!
//! The format is told from the content: the plain catalog, Google Merchant, Yandex YML,
//! CommerceML 2, Shopify or WooCommerce. A file is read through once, into a spool that groups its
//! rows by product, so memory stays flat and a file that is cut off yields nothing.

mod dates;
mod family;
mod formats;
mod input;
mod number;
mod row;
mod spool;
mod table;
mod xml;

use std::{fs::File, io, path::PathBuf};

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use jiff::{Timestamp, tz::TimeZone};
use shopwright_domain::{
    CatalogEntry, Currency, LinkTemplate, StoreId,
    ports::{CatalogSource, CatalogStream, SourceError},
};
use shopwright_http::HttpClient;
use tokio::sync::mpsc;
use url::Url;

/// How far the parser may run ahead of whoever stores its products.
const ENTRIES_IN_FLIGHT: usize = 2_000;

/// Where a catalog is.
pub enum FeedSource {
    /// A file, or the folder of a CommerceML exchange.
    Path(PathBuf),
    /// On the web.
    Url(Url, Box<HttpClient>),
}

/// What a feed does not say about itself.
#[derive(Debug, Clone)]
pub struct FeedSettings {
    /// The store that its products belong to.
    pub store: StoreId,
    /// The currency of prices that name none.
    pub currency: Currency,
    /// The time zone of dates that name none.
    pub time_zone: TimeZone,
    /// CommerceML: the name or id of the price type that shoppers pay.
    pub price_type: Option<String>,
    /// The page of a product for which the feed gives none.
    pub product_link: Option<LinkTemplate>,
}

impl FeedSettings {
    /// Dates in UTC, and no links but the feed's own.
    pub fn new(store: StoreId, currency: Currency) -> Self {
        Self { store, currency, time_zone: TimeZone::UTC, price_type: None, product_link: None }
    }
}

/// A store whose catalog is a file.
pub struct Feed {
    settings: FeedSettings,
    source: FeedSource,
}

/// One pass over a feed.
struct Pass<'a> {
    settings: &'a FeedSettings,
    /// What sale periods are judged by.
    now: Timestamp,
    emit: &'a mut dyn FnMut(CatalogEntry) -> io::Result<()>,
}

impl Feed {
    /// A feed that is read anew on every pass.
    pub fn new(settings: FeedSettings, source: FeedSource) -> Self {
        Self { settings, source }
    }
}

/// Reads a feed on this thread, and gives each entry to `emit`. An error from `emit` ends it.
pub fn parse(
    feed: impl io::Read,
    settings: &FeedSettings,
    emit: &mut dyn FnMut(CatalogEntry) -> io::Result<()>,
) -> io::Result<()> {
    formats::read_file(feed, &mut Pass { settings, now: Timestamp::now(), emit })
}

#[async_trait]
impl CatalogSource for Feed {
    async fn read(&self) -> Result<CatalogStream<'_>, SourceError> {
        let place = match &self.source {
            FeedSource::Path(path) => Err(path.clone()),
            FeedSource::Url(url, client) => Ok(client.download(url, input::MAX_BYTES).await?),
        };
        let (settings, (entries, mut receiver)) =
            (self.settings.clone(), mpsc::channel(ENTRIES_IN_FLIGHT));
        let parsing = tokio::task::spawn_blocking(move || {
            let emit = &mut |entry| entries.blocking_send(entry).map_err(io::Error::other);
            let path = match place {
                Ok(download) => return parse(download, &settings, emit).map_err(|e| e.to_string()),
                Err(path) => path,
            };
            let outcome = if path.is_dir() {
                let now = Timestamp::now();
                formats::read_folder(&path, &mut Pass { settings: &settings, now, emit })
            } else {
                File::open(&path).and_then(|file| parse(file, &settings, emit))
            };
            outcome.map_err(|error| format!("{}: {error}", path.display()))
        });
        let failure = stream::once(parsing).filter_map(async |ended| {
            let outcome = ended.unwrap_or_else(|error| Err(error.to_string()));
            outcome.err().map(|cause| Err(SourceError(cause)))
        });
        Ok(stream::poll_fn(move |task| receiver.poll_recv(task)).map(Ok).chain(failure).boxed())
    }
}
