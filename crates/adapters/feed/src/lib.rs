//! Catalogs that are files, on disk or at a URL, gzipped or not.
//!
//! The format is the plain catalog, as CSV or JSON Lines. A file cannot be asked for a live price.

mod number;
mod plain;

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::PathBuf,
};

use async_trait::async_trait;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use futures_util::{StreamExt, stream};
use shopwright_domain::{
    CatalogEntry, Currency, StoreId,
    ports::{CatalogSource, CatalogStream, SourceError},
};
use shopwright_http::HttpClient;
use url::Url;

/// The most that a catalog may take up, before and after it is unpacked.
const MAX_BYTES: usize = 1 << 30;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Where a catalog file is.
pub enum FeedSource {
    /// On disk.
    File(PathBuf),
    /// On the web.
    Url(Url, Box<HttpClient>),
}

/// A store whose catalog is a file.
pub struct Feed {
    store: StoreId,
    currency: Currency,
    source: FeedSource,
}

impl Feed {
    /// `currency` is that of rows that name none.
    pub fn new(store: StoreId, currency: Currency, source: FeedSource) -> Self {
        Self { store, currency, source }
    }
}

#[async_trait]
impl CatalogSource for Feed {
    async fn read(&self) -> Result<CatalogStream<'_>, SourceError> {
        let (store, currency) = (self.store.clone(), self.currency);
        let parsing = match &self.source {
            FeedSource::File(path) => {
                let path = path.clone();
                tokio::task::spawn_blocking(move || {
                    File::open(&path)
                        .and_then(|file| parse(BufReader::new(file), &store, currency))
                        .map_err(|error| SourceError(format!("{}: {error}", path.display())))
                })
            }
            FeedSource::Url(url, client) => {
                let bytes = client.download(url, MAX_BYTES).await?;
                tokio::task::spawn_blocking(move || {
                    parse(&bytes[..], &store, currency).map_err(|e| SourceError(e.to_string()))
                })
            }
        };
        let entries = parsing.await.map_err(|error| SourceError(error.to_string()))??;
        Ok(stream::iter(entries).map(Ok).boxed())
    }
}

fn parse(
    mut file: impl BufRead,
    store: &StoreId,
    currency: Currency,
) -> io::Result<Vec<CatalogEntry>> {
    let text = if file.fill_buf()?.starts_with(&GZIP_MAGIC) {
        decode(MultiGzDecoder::new(file))?
    } else {
        decode(file)?
    };
    plain::read(text, store, currency).map_err(io::Error::other)
}

/// UTF-8, or the UTF-16 that a byte-order mark announces.
fn decode(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    if decoder.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_BYTES {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", MAX_BYTES >> 20)));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|byte| *byte == b'\n').count();
        io::Error::other(format!("line {line} is not UTF-8 text; save the file as CSV UTF-8"))
    })
}
