//! Google Merchant: RSS, Atom or a table. Each item is a variant, and there is no parent row.

use std::io;

use super::{plain, rows::TableFormat};
use crate::{
    dates,
    number::{self, DecimalMark, MarkEvidence, Number},
    pass::Pass,
    row::{Row, list},
    spool::Spool,
    table::{Header, Record, column_key},
    xml::{Document, Element},
};

const OWN_COLUMNS: [&str; 7] = [
    "availability",
    "link",
    "imagelink",
    "itemgroupid",
    "producttype",
    "saleprice",
    "googleproductcategory",
];
/// Labels, costs and shipping rules are for the merchant's eyes, so only these are shown.
const ATTRIBUTES: [(&str, &str); 9] = [
    ("color", "color"),
    ("size", "size"),
    ("material", "material"),
    ("pattern", "pattern"),
    ("gender", "gender"),
    ("agegroup", "age group"),
    ("sizetype", "size type"),
    ("sizesystem", "size system"),
    ("condition", "condition"),
];

/// An item's values, each under the [`column_key`] of its name.
struct Fields<'a, K>(Vec<(K, &'a str)>);

impl<'a, K: AsRef<str>> Fields<'a, K> {
    fn all(&self, key: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(own, _)| own.as_ref() == key).map(|(_, value)| *value)
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        self.all(key).next()
    }

    fn row(&self, line: usize, pass: &Pass<'_>) -> Row {
        let owned = |key| self.get(key).map(String::from);
        let taxonomy =
            self.get("googleproductcategory").filter(|it| it.contains(char::is_alphabetic));
        let more_images = self.all("additionalimagelink").flat_map(links);
        let stock = Number::availability(
            self.get("availability"),
            self.get("quantity").or(self.get("stock")),
        );
        let mut row = Row {
            line,
            id: owned("id"),
            parent_id: owned("itemgroupid"),
            title: owned("title"),
            description: owned("description")
                .or_else(|| owned("summary"))
                .or_else(|| owned("content")),
            currency: self.get("price").and_then(number::currency_in).or_else(|| owned("currency")),
            stock,
            brand: owned("brand"),
            category: list(self.get("producttype").or(self.get("category")).or(taxonomy), &['>']),
            sku: owned("sku").or_else(|| owned("mpn")),
            barcode: owned("gtin"),
            url: owned("link"),
            images: owned("imagelink").into_iter().chain(more_images).collect(),
            ..Row::default()
        };
        row.set_prices(self.get("price"), self.get("saleprice"), || {
            let Some(period) = self.get("salepriceeffectivedate") else { return Ok(true) };
            let (start, end) = period.split_once('/').unwrap_or((period, ""));
            let period = [start, end].map(crate::row::blank_is_none);
            dates::is_within(period, pass.now, &pass.settings.time_zone)
        });
        for (key, name) in ATTRIBUTES {
            for value in self.all(key) {
                row.add_attribute(name, value);
            }
        }
        row
    }
}

/// Links joined by commas, where a link may hold commas too.
fn links(cell: &str) -> Vec<String> {
    let mut links: Vec<String> = Vec::new();
    for piece in cell.split(',').map(str::trim) {
        match links.last_mut() {
            Some(last) if !piece.starts_with("http") => last.extend([",", piece]),
            _ => links.push(piece.into()),
        }
    }
    links
}

pub(super) fn read_xml(mut document: Document<'_>, pass: &mut Pass<'_>) -> io::Result<()> {
    let mut spool = Spool::new();
    let mut evidence = MarkEvidence::default();
    let is_item = |name: &str| matches!(name, "item" | "entry");
    while let Some(item) = document.next(|_, name| is_item(name))? {
        if is_item(&item.name) {
            let row = row_of(&item, pass);
            for price in row.price.iter().filter_map(Number::text) {
                evidence.see(price);
            }
            spool.push(row.product_id(), &row)?;
        }
    }
    spool.drain(|rows| pass.items(rows, evidence.mark()))
}

/// Only direct children count: `shipping` has a `price` of its own.
fn row_of(item: &Element, pass: &Pass<'_>) -> Row {
    // Atom has an `id` beside Google's.
    let (own, general): (Vec<&Element>, _) = item.children.iter().partition(|it| it.has_prefix);
    let fields = own.into_iter().chain::<Vec<_>>(general).filter_map(|field| {
        let is_page = field.attribute("rel").is_none_or(|relation| relation == "alternate");
        let value = field.text().or(field.attribute("href").filter(|_| is_page))?;
        Some((column_key(&field.name), value))
    });
    let mut row = Fields(fields.collect()).row(item.line, pass);
    for detail in item.all("product_detail") {
        if let Some((name, value)) = detail.get("attribute_name").zip(detail.get("attribute_value"))
        {
            row.add_attribute(name, value);
        }
    }
    row
}

pub(super) struct GoogleTable(Header);

impl GoogleTable {
    /// The plain catalog has `id`, `title` and `price` too, so the other columns decide.
    pub(super) fn of(header: &Header) -> Option<Self> {
        let mut header = header.clone();
        for (key, name) in header.keys.iter_mut().zip(&header.names) {
            *key = column_key(name.trim().trim_start_matches("g:"));
        }
        let count = |keys: &[&str]| keys.iter().filter(|key| header.has(key)).count();
        let is_own = count(&OWN_COLUMNS) > count(&plain::OWN_COLUMNS) || header.has("itemgroupid");
        (is_own && !header.has("parentid")).then_some(Self(header))
    }
}

impl TableFormat for GoogleTable {
    fn price_columns(&self) -> Vec<usize> {
        ["price", "saleprice"].into_iter().filter_map(|key| self.0.find(&[key])).collect()
    }

    fn file(&mut self, record: &Record, spool: &mut Spool<Record>) -> io::Result<()> {
        let [group, id] = ["itemgroupid", "id"].map(|key| record.get(self.0.find(&[key])));
        spool.push(group.or(id).unwrap_or_default(), record)
    }

    fn rows(&self, records: &[Record], pass: &Pass<'_>) -> Vec<Row> {
        let read = |record: &Record| {
            let cells = self.0.keys.iter().enumerate();
            let fields = cells.filter_map(|(at, key)| Some((key, record.get(Some(at))?)));
            Fields(fields.collect()).row(record.line, pass)
        };
        records.iter().map(read).collect()
    }

    fn emit(pass: &mut Pass<'_>, rows: Vec<Row>, mark: Option<DecimalMark>) -> io::Result<()> {
        pass.items(rows, mark)
    }
}
