//! How a portal's catalog is laid out: its infoblocks, price type, sections and properties.

use std::collections::HashMap;

use rust_decimal::Decimal;
use serde_json::{Value, json};
use shopwright_domain::{is_for_staff, ports::SourceError, text};

use crate::{Bitrix, api::Call, wire::Loose};

/// Properties in which 1C keeps its books.
const LEDGER_CODES: [&str; 2] = ["cml2_traits", "cml2_taxes"];

/// What it takes to price and count products.
pub(crate) struct Layout {
    pub(crate) catalogs: Vec<Catalog>,
    pub(crate) price_type: (u64, String),
    /// Each VAT rate, in percent.
    pub(crate) vat_rates: HashMap<u64, Decimal>,
}

pub(crate) struct Catalog {
    pub(crate) iblock: u64,
    /// The infoblock of its offers, and their property that names the parent.
    pub(crate) offers: Option<(u64, u64)>,
    pub(crate) vat: Option<u64>,
    pub(crate) site: Option<String>,
}

/// What it takes to describe them.
#[derive(Default)]
pub(crate) struct Vocabulary {
    /// A name and a parent.
    pub(crate) sections: HashMap<u64, (String, Option<u64>)>,
    pub(crate) properties: Vec<Property>,
    pub(crate) enums: HashMap<u64, String>,
}

pub(crate) struct Property {
    pub(crate) iblock: u64,
    /// What it is selected as.
    pub(crate) field: String,
    pub(crate) name: String,
    pub(crate) is_list: bool,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Sku,
    Barcode,
    Brand,
    Files,
    Attribute,
}

impl Bitrix {
    pub(crate) async fn layout(&self) -> Result<Layout, SourceError> {
        let rows = self.api.setup("catalog.catalog.list").await?;
        let price_types = &self.api.setup("catalog.priceType.list").await?;
        let mut catalogs: Vec<Catalog> = Vec::new();
        for row in rows {
            // The products' own infoblock need not be a catalog: its offers may be the only one.
            let own = row["iblockId"].id();
            let parent = row["productIblockId"].id();
            let Some(iblock) = parent.or(own) else { continue };
            let offers = parent.and(own).zip(row["skuPropertyId"].id());
            match catalogs.iter_mut().find(|catalog| catalog.iblock == iblock) {
                Some(catalog) => catalog.offers = offers.or(catalog.offers),
                None => catalogs.push(Catalog {
                    iblock,
                    offers,
                    vat: row["vatId"].id(),
                    site: row["lid"].owned(),
                }),
            }
        }
        let ids = Vec::from_iter(catalogs.iter().map(|catalog| catalog.iblock));
        catalogs.retain(|catalog| self.settings.catalog.is_none_or(|only| only == catalog.iblock));
        if catalogs.is_empty() {
            return Err(SourceError(format!(
                "Bitrix has no such catalog; `catalog` is one of {ids:?}"
            )));
        }
        let vat_rates = self.api.setup("catalog.vat.list").await?;
        let vat_rates = vat_rates.iter().filter_map(|it| it["id"].id().zip(it["rate"].decimal()));
        Ok(Layout {
            catalogs,
            price_type: self.price_type(price_types)?,
            vat_rates: vat_rates.collect(),
        })
    }

    fn price_type(&self, types: &[Value]) -> Result<(u64, String), SourceError> {
        let name = |row: &Value| text::line(&row["name"].text().unwrap_or_default(), 60);
        let has = |row: &Value, words: &[&str]| {
            words.iter().any(|it| name(row).to_lowercase().contains(it))
        };
        let chosen = types.iter().find(|row| match &self.settings.price_type {
            Some(wish) => row["id"].is(wish) || name(row).to_lowercase() == wish.to_lowercase(),
            // The base type is sometimes what the store itself pays.
            None => {
                row["base"].is("Y") && !has(row, &["закуп", "опт", "purchas", "cost", "wholesale"])
            }
        });
        chosen.and_then(|row| Some((row["id"].id()?, name(row)))).ok_or_else(|| {
            let names = Vec::from_iter(types.iter().map(name));
            SourceError(format!("set `price_type` to the one of {names:?} that shoppers pay"))
        })
    }

    pub(crate) async fn vocabulary(&self, catalog: &Catalog) -> Result<Vocabulary, SourceError> {
        let of = |method, iblock| (method, json!({ "filter": { "iblockId": iblock } }));
        let iblocks =
            Vec::from_iter([catalog.iblock].into_iter().chain(catalog.offers.map(|it| it.0)));
        let mut calls = vec![of("catalog.section.list", catalog.iblock)];
        calls.extend(iblocks.iter().map(|iblock| of("catalog.productProperty.list", *iblock)));
        let lists = self.api.lists(&calls).await?;
        let section = |row: &Value| {
            Some((row["id"].id()?, (row["name"].owned()?, row["iblockSectionId"].id())))
        };
        let mut properties = Vec::new();
        let mut enum_lists = Vec::<Call>::new();
        for (rows, iblock) in lists[1..].iter().zip(iblocks) {
            for row in rows.iter().filter(|row| row["iblockId"].id() == Some(iblock)) {
                let Some(property) = Property::of(row, iblock) else { continue };
                let filter = json!({ "filter": { "propertyId": row["id"] } });
                enum_lists.extend(
                    property.is_list.then_some(("catalog.productPropertyEnum.list", filter)),
                );
                properties.push(property);
            }
        }
        let enums = self.api.lists(&enum_lists).await?.concat();
        Ok(Vocabulary {
            sections: lists[0].iter().filter_map(section).collect(),
            properties,
            enums: enums.iter().filter_map(|it| it["id"].id().zip(it["value"].owned())).collect(),
        })
    }
}

impl Property {
    /// `None` for one that holds nothing that a shopper should or could read.
    fn of(row: &Value, iblock: u64) -> Option<Self> {
        let name = row["name"].owned()?;
        let code = row["code"].owned().unwrap_or_default().to_lowercase();
        let is = |names: &[&str]| names.contains(&&*code) || names.contains(&&*name.to_lowercase());
        let words = format!("{code} {}", name.to_lowercase());
        let role = match &*row["propertyType"].text()? {
            _ if row["active"].is("N") || is(&LEDGER_CODES) || is_for_staff(&words) => {
                return None;
            }
            "F" => Role::Files,
            "S" | "N" | "L" if is(&["cml2_article", "artnumber", "article", "sku", "артикул"]) => {
                Role::Sku
            }
            "S" | "N" | "L" if is(&["cml2_bar_code", "barcode", "штрихкод"]) => {
                Role::Barcode
            }
            // A directory's value is a code that no method resolves.
            "S" if row["userType"].is("directory") => return None,
            "S" | "L"
                if is(&[
                    "brand",
                    "manufacturer",
                    "cml2_manufacturer",
                    "бренд",
                    "производитель",
                ]) =>
            {
                Role::Brand
            }
            "S" | "N" | "L" => Role::Attribute,
            _ => return None,
        };
        let field = format!("property{}", row["id"].id()?);
        Some(Self { iblock, field, name, is_list: row["propertyType"].is("L"), role })
    }
}
