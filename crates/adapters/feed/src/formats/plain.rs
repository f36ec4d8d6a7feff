//! The plain catalog: `id`, `title`, `price` and more.

use std::io;

use shopwright_domain::{Stock, text};

use super::{
    plain_fields::{Parents, set},
    rows::TableFormat,
};
use crate::{
    number::Number,
    pass::Pass,
    row::Row,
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
