//! Opens a feed, and streams what its parser finds.

use std::{fs::File, io, path::PathBuf};

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use shopwright_domain::{
    CatalogEntry,
    ports::{CatalogSource, CatalogStream, SourceError},
};
use shopwright_http::{HttpClient, HttpSettings};
use shopwright_platform::WebUrl;
use tokio::sync::mpsc;
use url::Url;

use crate::{
    formats, input,
    pass::{FeedSettings, Pass},
};

/// How far the parser may run ahead of whoever stores its products.
const ENTRIES_IN_FLIGHT: usize = 2_000;

/// Where a catalog is.
pub enum FeedSource {
    /// A file, or the folder of a CommerceML exchange.
    Path(PathBuf),
    /// On the web.
    Url(Url, Box<HttpClient>),
}

impl FeedSource {
    /// `written` if it is a web URL, and else the file at `path`.
    pub fn new(written: &str, path: PathBuf, http: HttpSettings) -> Result<Self, SourceError> {
        Ok(match WebUrl::try_from(written.to_owned()) {
            Ok(WebUrl(url)) => Self::Url(url, Box::new(HttpClient::new(http)?)),
            Err(_) => Self::Path(path),
        })
    }
}

/// A feed that is ready to be parsed.
enum Opened {
    Download(File),
    Path(PathBuf),
}

/// A store whose catalog is a file.
pub struct Feed {
    settings: FeedSettings,
    source: FeedSource,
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
        let opened = match &self.source {
            FeedSource::Path(path) => Opened::Path(path.clone()),
            FeedSource::Url(url, client) => {
                Opened::Download(client.download(url, input::MAX_BYTES).await?)
            }
        };
        let settings = self.settings.clone();
        let (entries, mut receiver) = mpsc::channel(ENTRIES_IN_FLIGHT);
        let parsing = tokio::task::spawn_blocking(move || {
            let emit = &mut |entry| entries.blocking_send(entry).map_err(io::Error::other);
            let path = match opened {
                Opened::Download(download) => {
                    return parse(download, &settings, emit).map_err(|e| e.to_string());
                }
                Opened::Path(path) => path,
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
