//! A demo store's keys in the config.

use serde::Deserialize;
use shopwright_platform::{Connection, Platform, Setup, SetupError, Spanned};

use crate::Demo;

/// `adapter = "demo"`.
pub const PLATFORM: Platform = Platform { name: "demo", connect };

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    source: Option<Spanned<String>>,
}

fn connect(setup: Setup<'_>) -> Result<Connection, SetupError> {
    let named = |name: &str| Demo::ALL.into_iter().find(|demo| demo.name() == name);
    let demo = match setup.keys::<Keys>()?.source {
        Some(name) => named(name.get_ref()).ok_or_else(|| {
            SetupError::at(
                name.span(),
                format!("the demo's stores are {:?}", Demo::ALL.map(Demo::name)),
            )
        })?,
        None => named(setup.store.id.as_str()).unwrap_or(Demo::Outfitters),
    };
    let mut connected = demo.connect(setup.store.id);
    let own = connected.store.currency;
    if let Some(other) = setup.terms.currency.filter(|it| *it.get_ref() != own) {
        return Err(SetupError::at(other.span(), format!("this demo store sells in {own}")));
    }
    connected.store.time_zone = setup.store.time_zone;
    Ok(connected.into())
}
