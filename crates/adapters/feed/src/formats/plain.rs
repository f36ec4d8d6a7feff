//! The plain catalog: `id`, `title`, `price` and more.

use std::io;

use shopwright_domain::{Stock, is_for_staff, text};

use super::{TableFormat, plain_json};
use crate::{
    Pass,
    number::Number,
    row::{Row, blank_is_none, list},
    spool::Spool,
    table::{Header, Record, column_key},
};

const REQUIRED: [&str; 3] = ["id", "title", "price"];
/// The columns that only this format has.
pub(super) const OWN_COLUMNS: [&str; 9] =
    ["parentid", "currency", "stock", "rating", "category", "sku", "tags", "url", "image"];

pub(super) fn missing_columns(header: &Header) -> Vec<&'static str> {
    REQUIRED.into_iter().filter(|key| !header.has(key)).collect()
}

/// Takes the cell under the heading `name`, whose [`column_key`](crate::table::column_key) is `key`.
pub(super) fn set(row: &mut Row, key: &str, name: &str, cell: &str) {
    let Some(cell) = blank_is_none(cell) else { return };
    let value = Some(cell.to_owned());
    match key {
        "id" => row.id = value,
        "parentid" => row.parent_id = value,
        "title" => row.title = value,
        "price" => row.price = value.map(Number::Text),
        "currency" => row.currency = value,
        "stock" => row.stock = value.map(Number::Text),
        // "4.5/5"
        "rating" => row.rating = cell.split('/').next().map(|stars| Number::written(stars.trim())),
        "description" => row.description = value,
        "brand" => row.brand = value,
        "category" => {
            row.category = list(Some(cell), if cell.contains('>') { &['>'] } else { &['/'] })
        }
        "sku" => row.sku = value,
        "tags" => row.tags = list(Some(cell), &[',', ';', '|']),
        "url" => row.url = value,
        "image" => row.images = list(Some(cell), &['|']),
        "attributes" if plain_json::set_attributes_from_cell(row, cell) => {}
        _ => set_attribute(row, key, name, cell),
    }
}

/// Variants differ in their barcodes, which are nothing that a shopper chooses.
pub(super) fn set_attribute(row: &mut Row, key: &str, name: &str, value: &str) {
    if matches!(key, "barcode" | "ean" | "gtin" | "upc") && row.barcode.is_none() {
        row.barcode = value.split(',').next().map(String::from);
    }
    if !is_for_staff(name) {
        row.attributes.insert(name.trim().into(), value.into());
    }
}

/// Databases mark "no parent" with 0, or with the row's own id.
#[derive(Default)]
pub(super) struct Parents {
    has_id_zero: bool,
}

impl Parents {
    pub(super) fn see(&mut self, id: Option<&str>) {
        self.has_id_zero |= id == Some("0");
    }

    pub(super) fn is_real(&self, parent: &str, id: Option<&str>) -> bool {
        (parent != "0" || self.has_id_zero) && Some(parent) != id
    }

    /// Drops a parent that is none, and the barcodes among a variant's options.
    pub(super) fn settle(&self, row: &mut Row) {
        row.parent_id.take_if(|parent| !self.is_real(parent, row.id.as_deref()));
        if row.parent_id.is_some() {
            let barcodes = ["barcode", "ean", "gtin", "upc"];
            row.attributes
                .retain(|name, _| !barcodes.iter().any(|it| name.eq_ignore_ascii_case(it)));
        }
    }
}

pub(super) struct PlainTable {
    header: Header,
    parents: Parents,
}

impl PlainTable {
    pub(super) fn of(header: &Header) -> io::Result<Self> {
        for key in REQUIRED.into_iter().chain(OWN_COLUMNS).chain(["description", "brand"]) {
            let mut names = header.keys.iter().zip(&header.names).filter(|(own, _)| *own == key);
            if let Some((_, name)) = names.nth(1) {
                let name = text::line(name, 40);
                return Err(io::Error::other(format!("the header has the column {name:?} twice")));
            }
        }
        Ok(Self { header: header.clone(), parents: Parents::default() })
    }
}

impl TableFormat for PlainTable {
    const IS_EXPORTED: bool = false;

    fn price_columns(&self) -> Vec<usize> {
        ["price", "saleprice"].into_iter().filter_map(|key| self.header.find(&[key])).collect()
    }

    fn file(&mut self, record: &Record, spool: &mut Spool<Record>) -> io::Result<()> {
        let [id, parent] = ["id", "parentid"].map(|key| record.get(self.header.find(&[key])));
        self.parents.see(id);
        let parent = parent.filter(|parent| self.parents.is_real(parent, id));
        spool.push(parent.or(id).unwrap_or_default(), record)
    }

    fn rows(&self, records: &[Record], _: &Pass<'_>) -> Vec<Row> {
        let read = |record: &Record| {
            let mut row = Row { line: record.line, ..Row::default() };
            for ((key, name), cell) in
                self.header.keys.iter().zip(&self.header.names).zip(&record.cells)
            {
                set(&mut row, key, name, cell);
            }
            let cell = |key| record.get(self.header.find(&[key]));
            // Tables often borrow these two from Google's, and they decide what is sold and for how much.
            if Number::availability(cell("availability"), None)
                .is_some_and(|it| it.stock(None) == Ok(Stock::Units(0)))
            {
                row.stock = Some(Number::written("0"));
            }
            row.set_prices(cell("price"), cell("saleprice"), || Ok(true));
            row.attributes.retain(|name, _| column_key(name) != "saleprice");
            self.parents.settle(&mut row);
            row
        };
        records.iter().map(read).collect()
    }
}
