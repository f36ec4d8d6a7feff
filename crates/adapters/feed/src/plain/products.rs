//! Gathers rows into products: a row with a `parent_id` is a variant of that product.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use rust_decimal::{Decimal, prelude::ToPrimitive};
use shopwright_domain::{
    Attributes, CatalogEntry, Currency, Money, Product, RowProblem, Stock, StoreId, Variant,
};

use super::row::{Number, Row};
use crate::number::{self, DecimalMark};

/// These differ between variants without being something that a shopper chooses.
const BARCODE_COLUMNS: [&str; 4] = ["barcode", "ean", "gtin", "upc"];

/// The rows of one product. Its own row may be missing if it has variants.
#[derive(Default)]
struct Family {
    parent: Option<Row>,
    variants: Vec<Row>,
}

struct Assembler<'a> {
    store: &'a StoreId,
    currency: Currency,
    decimal_mark: Option<DecimalMark>,
    entries: Vec<CatalogEntry>,
}

pub(super) fn assemble(
    rows: Vec<Result<Row, RowProblem>>,
    store: &StoreId,
    currency: Currency,
) -> Vec<CatalogEntry> {
    let prices = rows.iter().flatten().filter_map(|row| row.price.as_ref()?.text());
    let decimal_mark = DecimalMark::of_column(prices);
    let mut assembler = Assembler { store, currency, decimal_mark, entries: Vec::new() };
    let mut families: IndexMap<String, Family> = IndexMap::new();
    let mut first_lines = HashMap::new();
    let has_id_zero = rows.iter().flatten().any(|row| row.id.as_deref() == Some("0"));
    for mut row in rows {
        // Databases mark "no parent" with 0, or with the row's own id.
        if let Ok(Row { id, parent_id, .. }) = &mut row {
            parent_id
                .take_if(|parent| (parent == "0" && !has_id_zero) || Some(&*parent) == id.as_ref());
        }
        match row.and_then(|row| identified(row, &mut first_lines)) {
            Ok((id, row)) if row.parent_id.is_some() => {
                families.entry(id).or_default().variants.push(row);
            }
            Ok((id, row)) => families.entry(id).or_default().parent = Some(row),
            Err(problem) => assembler.entries.push(CatalogEntry::Problem(problem)),
        }
    }
    families.into_iter().for_each(|(id, family)| assembler.add(id, family));
    assembler.entries
}

/// The row with its product's id, if the row's own id is there and new.
fn identified(
    row: Row,
    first_lines: &mut HashMap<(Option<String>, String), usize>,
) -> Result<(String, Row), RowProblem> {
    let (Some(id), Some(product)) = (&row.id, row.product_id()) else {
        return Err(row.problem("the id is empty".into()));
    };
    if let Some(first) = first_lines.get(&(row.parent_id.clone(), id.clone())) {
        return Err(row.problem(format!("the id is already used on line {first}")));
    }
    first_lines.insert((row.parent_id.clone(), id.clone()), row.line);
    Ok((product.clone(), row))
}

impl Assembler<'_> {
    fn add(&mut self, id: String, mut family: Family) {
        name_twins(&mut family.variants);
        let parent = family.parent.as_ref();
        let sharing = family.variants.iter().filter(|row| row.stock.is_none()).count();
        if let Some(parent) = parent.filter(|_| sharing > 1)
            && parent
                .stock
                .as_ref()
                .is_some_and(|stock| matches!(self.stock(stock), Ok(Stock::Units(1..))))
        {
            let cause =
                "stock: it cannot be shared between variants; give each its own, or leave it blank";
            return self.entries.push(CatalogEntry::Problem(parent.problem(cause.into())));
        }
        let mut variants = Vec::new();
        let mut currency = self.currency;
        for row in family.variants.iter().chain(parent.filter(|_| family.variants.is_empty())) {
            match self.variant(row, parent.unwrap_or(row)) {
                Ok((variant, its_currency)) => {
                    currency = its_currency;
                    variants.push(variant);
                }
                Err(cause) => self.entries.push(CatalogEntry::Problem(row.problem(cause))),
            }
        }
        if variants.is_empty() {
            return;
        }
        let mut rows = family.variants.into_iter();
        let own_attributes = family.parent.is_some();
        let Some(mut head) = family.parent.or_else(|| rows.next()) else { return };
        if let Some(first) = rows.next() {
            head.title = head.title.or(first.title);
            head.description = head.description.or(first.description);
            head.brand = head.brand.or(first.brand);
            head.category = head.category.or(first.category);
            head.image = head.image.or(first.image);
            head.url = head.url.or(first.url);
        }
        let mut attributes = if own_attributes { head.attributes } else { Attributes::new() };
        share_attributes(&mut attributes, &mut variants);
        let rating = head.rating.and_then(|rating| rating.read(self.decimal_mark).ok()?.to_f32());
        let category = head.category.unwrap_or_default();
        let title = head.title.unwrap_or_default();
        let product = Product {
            description: head.description.unwrap_or_default(),
            brand: head.brand,
            category: list(&category, if category.contains('>') { &['>'] } else { &['/'] }),
            tags: list(&head.tags.unwrap_or_default(), &[',', ';', '|']),
            rating,
            url: head.url,
            images: list(&head.image.unwrap_or_default(), &['|']),
            attributes,
            variants,
            ..Product::new(self.store.clone(), id, title, Money::zero(currency))
        };
        self.entries.push(CatalogEntry::checked(product, || format!("line {}", head.line)));
    }

    /// A variant takes from its parent the price, currency and stock that it leaves blank.
    fn variant(&self, row: &Row, parent: &Row) -> Result<(Variant, Currency), String> {
        let currency = match row.currency.as_ref().or(parent.currency.as_ref()) {
            Some(code) => code.parse().map_err(|error| format!("currency: {error}"))?,
            None => self.currency,
        };
        let price = row.price.as_ref().or(parent.price.as_ref()).map(|price| {
            let major = price.read_with(|text| number::price(text, currency, self.decimal_mark))?;
            Money::from_major(major, currency).map_err(|error| error.to_string())
        });
        let stock = row.stock.as_ref().or(parent.stock.as_ref()).map(|stock| self.stock(stock));
        let barcode = row.attributes.iter().find(|(name, _)| is_barcode(name));
        let mut options = Attributes::new();
        if row.parent_id.is_some() {
            let own = row.attributes.iter().filter(|(name, _)| !is_barcode(name));
            options.extend(own.map(|(name, value)| (name.clone(), value.clone())));
        }
        let variant = Variant {
            source_id: row.id.clone().unwrap_or_default(),
            sku: row.sku.clone().or_else(|| parent.sku.clone()),
            barcode: barcode.and_then(|(_, codes)| codes.split(',').next()).map(String::from),
            options,
            price: price.transpose().map_err(|cause| format!("price: {cause}"))?,
            former_price: None,
            stock: stock
                .transpose()
                .map_err(|cause| format!("stock: {cause}"))?
                .unwrap_or_default(),
        };
        Ok((variant, currency))
    }

    fn stock(&self, cell: &Number) -> Result<Stock, String> {
        let word = cell.text().unwrap_or_default().to_lowercase().replace([' ', '_', '-'], "");
        match word.as_str() {
            "instock" | "yes" | "true" => Ok(Stock::Untracked),
            "outofstock" | "soldout" | "no" | "false" => Ok(Stock::Units(0)),
            // An oversold count is negative.
            _ => Ok(Stock::Units(
                cell.read(self.decimal_mark)?.max(Decimal::ZERO).to_u32().unwrap_or(u32::MAX),
            )),
        }
    }
}

/// Variants that no attribute tells apart are told apart by their titles.
fn name_twins(variants: &mut [Row]) {
    let options = |row: &Row| {
        let own = row.attributes.iter().filter(|(name, _)| !is_barcode(name));
        Vec::from_iter(own.map(|(name, value)| (name.clone(), value.to_lowercase())))
    };
    if variants.iter().map(options).collect::<HashSet<_>>().len() < variants.len() {
        variants.iter_mut().for_each(|row| {
            row.attributes.extend(row.title.clone().map(|title| ("variant".into(), title)))
        });
    }
}

/// What all variants agree on describes the product; only the rest are options.
fn share_attributes(product: &mut Attributes, variants: &mut [Variant]) {
    let Some((first, others)) = variants.split_first() else { return };
    let mut shared = first.options.clone();
    shared.retain(|name, value| {
        others.iter().all(|other| {
            other.options.get(name).is_some_and(|own| own.to_lowercase() == value.to_lowercase())
        })
    });
    for variant in variants {
        variant.options.retain(|name, _| !shared.contains_key(name));
        product.retain(|name, _| !variant.options.contains_key(name));
    }
    product.extend(shared);
}

fn is_barcode(name: &str) -> bool {
    BARCODE_COLUMNS.iter().any(|column| name.eq_ignore_ascii_case(column))
}

fn list(cell: &str, separators: &[char]) -> Vec<String> {
    cell.split(separators).map(String::from).collect()
}
