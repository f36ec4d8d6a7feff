//! Shopify's product CSV, under its older or its newer column names.

use std::io;

use super::rows::TableFormat;
use crate::{
    number::Number,
    pass::Pass,
    row::{Row, is_yes, list},
    spool::Spool,
    table::{Header, Record},
};

const HANDLE: &[&str] = &["handle", "urlhandle"];
const PRICE: &[&str] = &["variantprice", "price"];
const FORMER_PRICE: &[&str] = &["variantcompareatprice", "compareatprice"];

pub(super) struct Shopify(Header);

impl Shopify {
    /// A plain catalog may have a `handle` attribute, but then it has an `id` too.
    pub(super) fn of(header: &Header) -> Option<Self> {
        let is_own = !header.has("id") || header.find(&["option1value", "variantprice"]).is_some();
        (is_own && header.find(HANDLE).is_some() && header.has("title") && !header.has("location"))
            .then(|| Self(header.clone()))
    }

    fn get<'a>(&self, record: &'a Record, keys: &[&str]) -> Option<&'a str> {
        record.get(self.0.find(keys))
    }

    /// `None` for a row that only adds a picture. There is no variant id, so the options are one.
    fn variant(&self, record: &Record, head: &Record, handle: &str) -> Option<Row> {
        let get = |keys| self.get(record, keys);
        // A leading apostrophe keeps a spreadsheet from reading a code as a number.
        let code = |keys| get(keys).map(|code| code.trim_start_matches('\'').to_owned());
        get(&["option1value"]).or(get(PRICE)).or((record.line == head.line).then_some(""))?;
        let policy = get(&["variantinventorypolicy", "continuesellingwhenoutofstock"]);
        let sells_on = policy.is_some_and(|it| it.eq_ignore_ascii_case("continue") || is_yes(it));
        let tracker = self.0.find(&["variantinventorytracker", "inventorytracker"]);
        let is_counted = (tracker.is_none() || record.get(tracker).is_some()) && !sells_on;
        let count = get(&["variantinventoryqty", "inventoryquantity"]).filter(|_| is_counted);
        let mut row = Row {
            line: record.line,
            parent_id: Some(handle.into()),
            price: get(PRICE).map(Number::written),
            former_price: get(FORMER_PRICE).map(Number::written),
            stock: count.map(|count| Number::written(count.trim_start_matches('\''))),
            sku: code(&["variantsku", "sku"]),
            barcode: code(&["variantbarcode", "barcode"]),
            images: Vec::from_iter(get(&["variantimage", "variantimageurl"]).map(String::from)),
            ..Row::default()
        };
        let mut id = handle.to_owned();
        for number in 1..=3 {
            let value = self.get(record, &[&format!("option{number}value")]);
            let Some(value) = value.filter(|value| *value != "Default Title") else { continue };
            let name = self.get(head, &[&format!("option{number}name")]);
            row.add_attribute(name.unwrap_or(&format!("Option {number}")), value);
            id.extend(["/", value]);
        }
        Some(Row { id: Some(id), ..row })
    }
}

impl TableFormat for Shopify {
    fn price_columns(&self) -> Vec<usize> {
        [PRICE, FORMER_PRICE].into_iter().filter_map(|keys| self.0.find(keys)).collect()
    }

    fn file(&mut self, record: &Record, spool: &mut Spool<Record>) -> io::Result<()> {
        spool.push(self.get(record, HANDLE).unwrap_or_default(), record)
    }

    fn rows(&self, records: &[Record], _: &Pass<'_>) -> Vec<Row> {
        // It is the first row, unless a spreadsheet has sorted them.
        let titled = records.iter().find(|record| self.get(record, &["title"]).is_some());
        let Some(head) = titled.or(records.first()) else { return Vec::new() };
        let get = |keys| self.get(head, keys);
        let is_listed = get(&["status"]).is_none_or(|status| status.eq_ignore_ascii_case("active"))
            && get(&["published", "publishedononlinestore"]).is_none_or(is_yes);
        let Some(handle) = get(HANDLE) else {
            return vec![Row { line: head.line, ..Row::default() }];
        };
        if !is_listed {
            return Vec::new();
        }
        let taxonomy =
            get(&["productcategory"]).filter(|it| !it.eq_ignore_ascii_case("uncategorized"));
        let own_type = get(&["type"]).map(String::from);
        let image = |record| self.get(record, &["imagesrc", "productimageurl"]).map(String::from);
        let product = Row {
            line: head.line,
            id: Some(handle.into()),
            title: get(&["title"]).map(String::from),
            description: get(&["bodyhtml", "description"]).map(String::from),
            brand: get(&["vendor"]).map(String::from),
            category: list(taxonomy.or(own_type.as_deref()), &['>']),
            tags: list(get(&["tags"]), &[',']).into_iter().chain(taxonomy.and(own_type)).collect(),
            images: records.iter().filter_map(image).collect(),
            ..Row::default()
        };
        let variants = records.iter().filter_map(|record| self.variant(record, head, handle));
        [product].into_iter().chain(variants).collect()
    }
}
