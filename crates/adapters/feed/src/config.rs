//! A feed's keys in the config.

use std::sync::Arc;

use serde::Deserialize;
use shopwright_domain::ports::ConnectedStore;
use shopwright_platform::{Connection, NameOrId, Platform, ProductLink, Setup, SetupError};

use crate::{
    pass::FeedSettings,
    source::{Feed, FeedSource},
};

/// `adapter = "feed"`.
pub const PLATFORM: Platform = Platform { name: "feed", connect };

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    source: String,
    price_type: Option<NameOrId>,
    product_link: Option<ProductLink>,
}

fn connect(setup: Setup<'_>) -> Result<Connection, SetupError> {
    let keys: Keys = setup.keys()?;
    let source = FeedSource::new(&keys.source, setup.path(&keys.source), setup.http(&[])?)?;
    let store = setup.store;
    let settings = FeedSettings {
        time_zone: store.time_zone.clone(),
        price_type: keys.price_type.map(String::from),
        product_link: keys.product_link.map(|link| link.0),
        ..FeedSettings::new(store.id.clone(), store.currency)
    };
    Ok(ConnectedStore::new(store, Arc::new(Feed::new(settings, source))).into())
}
