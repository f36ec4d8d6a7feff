//! Medusa's keys in the config.

use secrecy::SecretString;
use serde::Deserialize;
use shopwright_platform::{Connection, Platform, ProductLink, Setup, SetupError, WebUrl};

use crate::{Medusa, MedusaSettings};

/// `adapter = "medusa"`.
pub const PLATFORM: Platform = Platform { name: "medusa", connect };

/// The two APIs' prefixes, and the product list.
const ROUTES: [&str; 3] = ["store", "admin", "products"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    url: WebUrl,
    secret_key: SecretString,
    publishable_key: SecretString,
    region: Option<String>,
    sales_channel: Option<String>,
    payment_provider: Option<String>,
    product_link: Option<ProductLink>,
    risk_score_key: Option<String>,
    carrier_status_key: Option<String>,
}

fn connect(setup: Setup<'_>) -> Result<Connection, SetupError> {
    let terms = &setup.terms;
    if let Some(span) = terms
        .delivery
        .clone()
        .or(terms.tax.as_ref().map(|tax| tax.span()))
        .or(terms.webhook.clone())
    {
        return Err(SetupError::at(
            span,
            "Medusa works out delivery and tax, and takes the orders, itself",
        ));
    }
    let keys: Keys = setup.keys()?;
    let settings = MedusaSettings {
        url: keys.url.0,
        secret_key: keys.secret_key,
        publishable_key: keys.publishable_key,
        region: keys.region,
        currency: terms.currency.as_ref().map(|currency| *currency.get_ref()),
        sales_channel: keys.sales_channel,
        payment_provider: keys.payment_provider,
        product_link: keys.product_link.map(|link| link.0),
        risk_score_key: keys.risk_score_key,
        carrier_status_key: keys.carrier_status_key,
        http: setup.http(&ROUTES)?,
    };
    Ok(Medusa::new(setup.store.id.clone(), settings)?.connect(setup.store).into())
}
