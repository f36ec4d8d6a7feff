//! Bitrix's keys in the config.

use std::time::Duration;

use serde::Deserialize;
use shopwright_platform::{Connection, NameOrId, Platform, ProductLink, Setup, SetupError, WebUrl};

use crate::{Bitrix, BitrixSettings};

/// `adapter = "bitrix"`.
pub const PLATFORM: Platform = Platform { name: "bitrix", connect };

/// Bitrix lets a request run for 60 s.
const SETTLING_TIME: Duration = Duration::from_secs(75);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    url: WebUrl,
    catalog: Option<u64>,
    price_type: Option<NameOrId>,
    site: Option<String>,
    person_type: Option<u64>,
    product_link: Option<ProductLink>,
    risk_score_key: Option<String>,
    carrier_status_key: Option<String>,
}

fn connect(setup: Setup<'_>) -> Result<Connection, SetupError> {
    let terms = &setup.terms;
    if let (Some(price), None) = (&terms.delivery_price, &terms.currency) {
        return Err(SetupError::at(
            price.clone(),
            "set the store's `currency`, which this price is in",
        ));
    }
    if let Some(tax) = terms.tax.as_ref().filter(|tax| !tax.get_ref().included) {
        return Err(SetupError::at(
            tax.span(),
            "Bitrix's prices are read with their tax, so it is included",
        ));
    }
    let keys: Keys = setup.keys()?;
    let settings = BitrixSettings {
        url: keys.url.0,
        currency: setup.store.currency,
        catalog: keys.catalog,
        price_type: keys.price_type.map(String::from),
        site: keys.site,
        person_type: keys.person_type,
        product_link: keys.product_link.map(|link| link.0),
        risk_score_key: keys.risk_score_key,
        carrier_status_key: keys.carrier_status_key,
        http: setup.http(&[])?,
    };
    let mut connection =
        Connection::from(Bitrix::new(setup.store.id.clone(), settings)?.connect(setup.store));
    connection.export.settling_time = SETTLING_TIME;
    Ok(connection)
}
