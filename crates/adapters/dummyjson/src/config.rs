//! DummyJSON's keys in the config.

use std::sync::Arc;

use serde::Deserialize;
use shopwright_domain::ports::{ConnectedStore, SourceError};
use shopwright_platform::{Connection, Platform, Setup, SetupError, WebUrl};

use crate::DummyJson;

/// `adapter = "dummyjson"`.
pub const PLATFORM: Platform = Platform { name: "dummyjson", connect };

const DEFAULT_URL: &str = "https://dummyjson.com/products";
/// In `product`, `{id}` stands for the id.
const ROUTES: [&str; 2] = ["products", "product"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    url: Option<WebUrl>,
}

fn connect(setup: Setup<'_>) -> Result<Connection, SetupError> {
    let url = match setup.keys::<Keys>()?.url {
        Some(WebUrl(url)) => url,
        None => {
            DEFAULT_URL.parse().map_err(|error| SourceError(format!("{DEFAULT_URL}: {error}")))?
        }
    };
    let http = setup.http(&ROUTES)?;
    let api = Arc::new(DummyJson::new(setup.store.id.clone(), setup.store.currency, url, http)?);
    Ok(ConnectedStore { live: Some(api.clone()), ..ConnectedStore::new(setup.store, api) }.into())
}
