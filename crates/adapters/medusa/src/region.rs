//! The region that is sold in, its countries and its shipping options.

use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::Value;
use shopwright_domain::{
    Currency, DeliveryMethod, Destination, Money,
    ports::{QuoteError, SourceError},
    record_text,
};

use crate::{Medusa, api::Path};

const OPTION_FIELDS: &str = "id,name,prices.amount,prices.currency_code,prices.price_rules.attribute,\
    prices.price_rules.value,rules.attribute,rules.value,service_zone.geo_zones.country_code,\
    service_zone.fulfillment_set.type";

#[derive(Deserialize)]
pub(crate) struct Region {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) currency_code: Currency,
    pub(crate) countries: Vec<Country>,
}

#[derive(Deserialize)]
pub(crate) struct Country {
    pub(crate) iso_2: String,
    iso_3: String,
    display_name: String,
}

#[derive(Deserialize)]
struct ShippingOption {
    id: String,
    name: String,
    #[serde(default)]
    prices: Vec<Price>,
    #[serde(default)]
    rules: Vec<Rule>,
    #[serde(default)]
    service_zone: Value,
}

#[derive(Deserialize)]
struct Price {
    amount: Decimal,
    currency_code: String,
    #[serde(default)]
    price_rules: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    attribute: String,
    value: Value,
}

pub(crate) fn is_pickup(service_zone: &Value) -> bool {
    service_zone["fulfillment_set"]["type"] == "pickup"
}

impl Medusa {
    pub(crate) async fn region(&self) -> Result<Region, SourceError> {
        let fields = "id,name,currency_code,*countries";
        let mut regions: Vec<Region> =
            self.api.all(Path::Store(&["regions"]), &[("fields", fields)]).await?;
        if regions.is_empty() {
            return Err(SourceError(
                "Medusa has no region; add one under Settings > Regions".into(),
            ));
        }
        let names =
            Vec::from_iter(regions.iter().map(|it| format!("{} ({})", it.name, it.currency_code)));
        let is_named = |region: &Region, name: &str| {
            region.id == name || region.name.to_lowercase() == name.to_lowercase()
        };
        regions.retain(|region| {
            self.settings.region.as_ref().is_none_or(|name| is_named(region, name))
                && self.settings.currency.is_none_or(|currency| currency == region.currency_code)
        });
        let problem = if regions.is_empty() {
            "no region fits `region` and `currency`"
        } else {
            "it has no default region"
        };
        if regions.len() > 1 {
            let query = [("fields", "default_region_id")];
            let stores = self.api.page(Path::Admin(&["stores"]), &query, 0).await?.rows;
            regions.retain(|it| stores.iter().any(|store| store["default_region_id"] == *it.id));
        }
        regions.pop().ok_or_else(|| {
            SourceError(format!("Medusa: {problem}; set `region` to one of: {}", names.join(", ")))
        })
    }

    /// What the region can be sent by, the cheapest delivery first. A cart has the last word.
    pub(crate) async fn delivery_methods(
        &self,
        region: &Region,
    ) -> Result<Vec<DeliveryMethod>, SourceError> {
        let options: Vec<ShippingOption> =
            self.api.all(Path::Admin(&["shipping-options"]), &[("fields", OPTION_FIELDS)]).await?;
        let mut methods = Vec::from_iter(options.into_iter().filter_map(|it| it.method_in(region)));
        methods.sort_by_key(|method| (method.pickup, method.price.map_or(i64::MAX, Money::minor)));
        Ok(methods)
    }

    /// The code by which Medusa taxes `destination`, where its tax differs within the country.
    pub(crate) async fn province(
        &self,
        country: &str,
        destination: &Destination,
    ) -> Result<Option<String>, QuoteError> {
        let query = [("country_code", country), ("fields", "country_code,province_code")];
        let taxed: Vec<Value> = self.api.all(Path::Admin(&["tax-regions"]), &query).await?;
        let taxed = taxed.iter().filter(|it| it["country_code"] == country);
        let codes: Vec<&str> = taxed.filter_map(|it| it["province_code"].as_str()).collect();
        let bare =
            |code: &str| code.to_lowercase().trim_start_matches(&format!("{country}-")).to_owned();
        let written = destination.region.as_deref().map(bare).unwrap_or_default();
        match codes.iter().find(|code| bare(code) == written) {
            Some(code) => Ok(Some((*code).into())),
            // A name could be that of a taxed province, so only a code shows that it is none.
            None if codes.is_empty() || (1..=3).contains(&written.len()) => {
                Ok(destination.region.clone())
            }
            None => Err(QuoteError::NeedsRegionCode),
        }
    }
}

impl Region {
    /// The lower-case code of the country that a shopper wrote, which is the only form Medusa takes.
    pub(crate) fn country(&self, written: Option<&str>) -> Result<&str, QuoteError> {
        let written =
            written.map(|it| it.replace('.', "").trim().to_lowercase()).unwrap_or_default();
        let is_it = |it: &&Country| {
            [&it.iso_2, &it.iso_3, &it.display_name]
                .iter()
                .any(|name| name.to_lowercase() == written)
        };
        match &self.countries[..] {
            [only] if written.is_empty() => Ok(&only.iso_2),
            [_, ..] if written.is_empty() => Err(QuoteError::NeedsCountry),
            all => all.iter().find(is_it).map(|it| &*it.iso_2).ok_or_else(|| {
                QuoteError::Country(all.iter().map(|it| it.iso_2.to_uppercase()).collect())
            }),
        }
    }
}

impl ShippingOption {
    fn method_in(self, region: &Region) -> Option<DeliveryMethod> {
        let is_withheld = self.rules.iter().any(|rule| {
            let value = rule.value.to_string();
            matches!(
                (&*rule.attribute, value.trim_matches(['"', '\\'])),
                ("is_return", "true") | ("enabled_in_store", "false")
            )
        });
        let zones = self.service_zone["geo_zones"].as_array()?;
        let serves = |it: &Country| zones.iter().any(|zone| zone["country_code"] == *it.iso_2);
        let is_regional = |rule: &Rule| rule.attribute == "region_id" && rule.value == *region.id;
        let prices = self.prices.iter().filter(|price| {
            price.currency_code.eq_ignore_ascii_case(region.currency_code.code())
                && price.price_rules.iter().all(is_regional)
        });
        let price = prices.max_by_key(|price| price.price_rules.len());
        let price = price.and_then(|it| Money::from_major(it.amount, region.currency_code).ok());
        let method = DeliveryMethod::new(&self.id, &record_text(&self.name)?, price);
        (!is_withheld && region.countries.iter().any(serves))
            .then(|| DeliveryMethod { pickup: is_pickup(&self.service_zone), ..method })
    }
}
