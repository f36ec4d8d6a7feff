//! Makes a product of its row, its offers' rows, their prices and their pictures.

use std::collections::HashMap;

use jiff::Timestamp;
use rust_decimal::Decimal;
use serde_json::Value;
use shopwright_domain::{
    Attributes, CatalogEntry, Currency, Money, Product, RowProblem, Stock, Variant, category_path,
};

use crate::{
    Bitrix,
    layout::{Catalog, Layout, Role, Vocabulary},
    wire::Loose,
};

/// What says whether a row can be bought. `purchasingPrice` is the store's cost, and is never
/// asked for.
pub(crate) const OFFER_FIELDS: [&str; 13] = [
    "id",
    "iblockId",
    "name",
    "type",
    "active",
    "available",
    "dateActiveFrom",
    "dateActiveTo",
    "quantity",
    "quantityTrace",
    "canBuyZero",
    "vatId",
    "vatIncluded",
];
pub(crate) const TEXT_FIELDS: [&str; 6] =
    ["code", "iblockSectionId", "previewText", "detailText", "previewPicture", "detailPicture"];

/// Rows that belong together, with all that is known about them.
pub(crate) struct Shelf<'a> {
    pub(crate) layout: &'a Layout,
    pub(crate) catalog: &'a Catalog,
    pub(crate) products: Vec<Value>,
    /// By the id of their parent.
    pub(crate) offers: HashMap<u64, Vec<Value>>,
    /// The row with the price of one unit, by the id of its product or offer.
    pub(crate) prices: HashMap<u64, Value>,
}

pub(crate) fn is_on_sale(row: &Value, now: Timestamp) -> bool {
    row["active"].is("Y")
        && row["dateActiveFrom"].time().is_none_or(|start| start <= now)
        && row["dateActiveTo"].time().is_none_or(|end| now <= end)
}

/// `D` stands for the shop's default, which no method tells; so the shop's own verdict leads.
fn stock(row: &Value) -> Stock {
    let count = Stock::counted(row["quantity"].decimal().unwrap_or_default());
    match row["available"].is("N") {
        true => Stock::Units(0),
        false if row["canBuyZero"].is("Y") || row["quantityTrace"].is("N") || !count.any() => {
            Stock::Untracked
        }
        false => count,
    }
}

impl Shelf<'_> {
    /// The rows that are ordered as `product`: its offers, or else its own.
    pub(crate) fn sold_as<'a>(&'a self, product: &'a Value) -> &'a [Value] {
        let offers = product["id"].id().and_then(|id| self.offers.get(&id));
        let is_parent = product["type"].is("3") || product["type"].is("6");
        offers.map_or(if is_parent { &[] } else { std::slice::from_ref(product) }, Vec::as_slice)
    }

    /// `variant` with the price and the stock of `row`.
    pub(crate) fn offer(&self, row: &Value, variant: Variant) -> Result<Variant, String> {
        let price = row["id"].id().and_then(|id| self.prices.get(&id)).map(|price| {
            let currency = price["currency"].text().unwrap_or_default().replace("RUR", "RUB");
            let currency: Currency =
                currency.parse().map_err(|error| format!("currency: {error}"))?;
            let amount = price["price"].decimal().ok_or("price: it is not a number")?;
            let vat = row["vatId"]
                .id()
                .or(self.catalog.vat)
                .filter(|id| *id != 0 && row["vatIncluded"].is("N"));
            let rate = vat.map(|id| {
                self.layout
                    .vat_rates
                    .get(&id)
                    .ok_or("price: it is without VAT, whose rate Bitrix does not tell")
            });
            let added = rate.transpose()?.copied().unwrap_or_default();
            let gross =
                amount.saturating_mul(Decimal::ONE.saturating_add(added / Decimal::ONE_HUNDRED));
            Money::from_major(gross, currency).map_err(|error| format!("price: {error}"))
        });
        let price: Option<Money> = price.transpose()?;
        Ok(Variant { price: price.and_then(Money::non_zero), stock: stock(row), ..variant })
    }
}

impl Vocabulary {
    fn values(&self, row: &Value, role: Role) -> Attributes {
        let properties = self.properties.iter().filter(|property| property.role == role);
        let own = properties.filter(|property| row["iblockId"].id() == Some(property.iblock));
        let named = own.filter_map(|property| {
            let texts =
                row[&property.field].items().iter().filter_map(|item| match &item["value"] {
                    // A checkbox is a bare letter.
                    Value::Null => item.is("Y").then(|| "да".into()),
                    id if property.is_list => {
                        item["valueEnum"].owned().or_else(|| self.enums.get(&id.id()?).cloned())
                    }
                    value => value
                        .owned()
                        .or_else(|| value["TEXT"].owned())
                        .or_else(|| value["text"].owned()),
                });
            let texts = Vec::from_iter(texts);
            (!texts.is_empty()).then(|| (property.name.clone(), texts.join(", ")))
        });
        named.collect()
    }

    fn value(&self, row: &Value, role: Role) -> Option<String> {
        self.values(row, role).into_values().next()
    }

    pub(crate) fn has_picture(&self, row: &Value) -> bool {
        let files = self.properties.iter().filter(|it| it.role == Role::Files).map(|it| &*it.field);
        files
            .chain(["detailPicture", "previewPicture"])
            .any(|field| row[field].items().iter().any(Value::is_object))
    }
}

impl Bitrix {
    pub(crate) fn entry(
        &self,
        row: &Value,
        shelf: &Shelf<'_>,
        words: &Vocabulary,
        images: Vec<String>,
    ) -> CatalogEntry {
        let id = row["id"].owned().unwrap_or_default();
        let sold_as = shelf.sold_as(row);
        let location = format!("product {id}");
        let options_of = |offer: &Value| match offer["id"] == row["id"] {
            true => Attributes::new(),
            false => words.values(offer, Role::Attribute),
        };
        let options: Vec<Attributes> = sold_as.iter().map(options_of).collect();
        let has_twins = options.iter().enumerate().any(|(at, own)| options[..at].contains(own));
        let variants = sold_as.iter().zip(options).map(|(offer, mut options)| {
            options.extend(
                offer["name"].owned().filter(|_| has_twins).map(|it| ("Вариант".into(), it)),
            );
            let variant = Variant {
                source_id: offer["id"].owned().unwrap_or_default(),
                sku: words.value(offer, Role::Sku).or_else(|| words.value(row, Role::Sku)),
                barcode: words.value(offer, Role::Barcode),
                options,
                ..Variant::default()
            };
            shelf.offer(offer, variant)
        });
        let variants: Vec<Variant> = match variants.collect() {
            Ok(_) if sold_as.is_empty() => return CatalogEntry::Withdrawn(id),
            Ok(variants) => variants,
            Err(cause) => {
                return CatalogEntry::Problem(RowProblem { location, source_id: Some(id), cause });
            }
        };
        let currency =
            variants.iter().find_map(|it| it.price).map_or(self.settings.currency, Money::currency);
        let section = |id: &u64| words.sections.get(id).map(|(name, up)| (&**name, *up));
        let link = |blank: &str| row[if blank == "id" { "id" } else { "code" }].owned();
        let title = row["name"].owned().unwrap_or_default();
        let mut product = Product {
            description: row["detailText"]
                .owned()
                .or(row["previewText"].owned())
                .unwrap_or_default(),
            brand: words.value(row, Role::Brand),
            category: category_path(row["iblockSectionId"].id(), section),
            url: self.settings.product_link.as_ref().and_then(|template| template.fill(link)),
            images,
            attributes: words.values(row, Role::Attribute),
            variants,
            ..Product::new(self.store.clone(), id, title, Money::zero(currency))
        };
        product.share_options();
        CatalogEntry::checked(product, || location)
    }
}
