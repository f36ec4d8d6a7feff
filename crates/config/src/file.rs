//! The keys of the config file. A spanned value is checked later, and its error names its line.

use std::{num::NonZeroU32, time::Duration};

use jiff::SignedDuration;
use rust_decimal::Decimal;
use secrecy::SecretString;
use serde::Deserialize;
use shopwright_domain::{Attributes, Currency, StoreId, TenantId};
use shopwright_http::HttpSettings;
use toml::Spanned;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ConfigFile {
    pub(crate) database: Option<Spanned<String>>,
    pub(crate) access: AccessTable,
    pub(crate) log: Log,
    pub(crate) search: Search,
    pub(crate) limits: Limits,
    pub(crate) stores: Vec<StoreTable>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct AccessTable {
    pub(crate) public_url: Option<Spanned<String>>,
    pub(crate) ops_url: Option<Spanned<String>>,
    pub(crate) require_token: bool,
    pub(crate) trusted_proxies: Vec<Spanned<String>>,
    pub(crate) allowed_origins: Vec<Spanned<String>>,
    pub(crate) try_page: Option<bool>,
    pub(crate) oauth: Option<OAuthTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OAuthTable {
    pub(crate) issuer: Spanned<String>,
    pub(crate) jwks_url: Option<Spanned<String>>,
    pub(crate) audience: Option<Spanned<String>>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Log {
    pub(crate) format: LogFormat,
}

#[derive(Deserialize, Default, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogFormat {
    #[default]
    Text,
    Json,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Search {
    pub(crate) embeddings: Option<Spanned<String>>,
    pub(crate) model_dir: Option<Spanned<String>>,
    pub(crate) model: Option<String>,
    pub(crate) api_key: Option<SecretString>,
    pub(crate) min_similarity: Option<f32>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Limits {
    pub(crate) requests_per_minute: Option<u32>,
    pub(crate) calls_per_minute: Option<u32>,
    pub(crate) guest_orders_per_hour: Option<u32>,
    pub(crate) guest_stock_percent: Option<Spanned<u8>>,
    pub(crate) max_guests: Option<u32>,
    pub(crate) quote_lifetime: Option<Period>,
}

/// The keys that every store has. The others are its adapter's.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoreTable {
    pub(crate) id: Spanned<StoreId>,
    pub(crate) adapter: Spanned<String>,
    #[serde(default)]
    pub(crate) tenant: TenantId,
    pub(crate) name: Option<String>,
    pub(crate) currency: Option<Spanned<Currency>>,
    pub(crate) guest_orders: Option<bool>,
    #[serde(default)]
    pub(crate) synonyms: Vec<Vec<String>>,
    pub(crate) max_quantity: Option<NonZeroU32>,
    pub(crate) sync_interval: Option<Period>,
    pub(crate) full_sync_interval: Option<Period>,
    pub(crate) sync_timeout: Option<Period>,
    pub(crate) time_zone: Option<Spanned<String>>,
    pub(crate) payment_link: Option<Spanned<String>>,
    pub(crate) webhook: Option<WebhookTable>,
    #[serde(default)]
    pub(crate) export: ExportTable,
    #[serde(default)]
    pub(crate) refunds: RefundsTable,
    #[serde(default)]
    pub(crate) delivery: Vec<DeliveryTable>,
    #[serde(default)]
    pub(crate) payment: Vec<PaymentTable>,
    pub(crate) tax: Option<TaxTable>,
    #[serde(default)]
    pub(crate) policies: Attributes,
    pub(crate) http: Option<Spanned<HttpSettings>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WebhookTable {
    pub(crate) url: Spanned<String>,
    pub(crate) secret: Spanned<SecretString>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ExportTable {
    pub(crate) first_retry: Option<Period>,
    pub(crate) give_up_after: Option<Period>,
    pub(crate) lease: Option<Period>,
    pub(crate) settling_time: Option<Period>,
    /// It has no effect, and gets a warning.
    pub(crate) reservation_hold: Option<Spanned<String>>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RefundsTable {
    pub(crate) limits: Option<std::collections::HashMap<Currency, Spanned<Decimal>>>,
    pub(crate) max_age_days: Option<u32>,
    pub(crate) risk_below: Option<u8>,
    pub(crate) per_customer_per_day: Option<u32>,
    pub(crate) per_store_per_day: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DeliveryTable {
    pub(crate) id: Spanned<String>,
    pub(crate) name: Option<String>,
    pub(crate) price: Option<Spanned<Decimal>>,
    pub(crate) free_from: Option<Spanned<Decimal>>,
    #[serde(default)]
    pub(crate) pickup: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PaymentTable {
    pub(crate) id: Spanned<String>,
    pub(crate) name: Option<String>,
}

/// `included` has no default, since a wrong guess either way misprices every order.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TaxTable {
    pub(crate) percent: Spanned<Decimal>,
    pub(crate) included: bool,
}

/// A length of time such as `"90s"` or `"1h 30m"`, from a second to a year.
#[derive(Deserialize, Clone, Copy)]
#[serde(try_from = "String")]
pub(crate) struct Period(pub(crate) Duration);

impl TryFrom<String> for Period {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let allowed = SignedDuration::from_secs(1)..=SignedDuration::from_hours(365 * 24);
        let period = text.parse().ok().filter(|period| allowed.contains(period));
        let period = period
            .ok_or(r#"a period is written like "90s", "15m" or "24h", and is at least "1s""#)?;
        Ok(Self(SignedDuration::unsigned_abs(period)))
    }
}
