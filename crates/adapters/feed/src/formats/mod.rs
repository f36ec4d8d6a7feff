//! Tells a feed's format from its content, and hands it to that format's reader.

mod commerceml;
mod google;
mod plain;
mod plain_json;
mod shopify;
mod woocommerce;
mod yml;

use std::io::{self, Read};

use shopwright_domain::{CatalogEntry, RowProblem, text};

pub(crate) use self::commerceml::read_folder;
use self::{google::GoogleTable, plain::PlainTable, shopify::Shopify, woocommerce::WooCommerce};
use crate::{
    Pass,
    input::Text,
    number::{DecimalMark, MarkEvidence},
    row::{Row, unreadable},
    spool::Spool,
    table::{Header, Reading, Record},
    xml::Document,
};

pub(crate) fn read_file(file: impl Read, pass: &mut Pass<'_>) -> io::Result<()> {
    let text = Text::open(file)?;
    match text.head.first() {
        None => Err(io::Error::other("the file is empty")),
        Some(b'<') => read_xml(Document::open(text)?, pass),
        Some(b'{' | b'[') => plain_json::read(text, pass),
        Some(_) => read_table(text, pass),
    }
}

fn read_xml(document: Document<'_>, pass: &mut Pass<'_>) -> io::Result<()> {
    match document.root.name.as_str() {
        "rss" | "feed" | "RDF" => google::read_xml(document, pass),
        "yml_catalog" => yml::read(document, pass),
        commerceml::ROOT => commerceml::read_one(document, pass),
        name if ["html", "head", "body", "h1", "p", "div", "br"]
            .contains(&&*name.to_lowercase()) =>
        {
            Err(io::Error::other(
                "this is a web page, not a feed; check `source`, and whether it needs a login",
            ))
        }
        name => Err(io::Error::other(format!(
            "XML whose root is {:?} is not a Google Merchant, YML or CommerceML feed",
            text::line(name, 40)
        ))),
    }
}

/// A format that is rows under a header.
trait TableFormat {
    /// Whether programs write it, so that a file that ends in the middle of a row is surely cut off.
    const IS_EXPORTED: bool = true;

    /// The columns that hold prices.
    fn price_columns(&self) -> Vec<usize>;

    /// Puts `record` under the key of its product.
    fn file(&mut self, record: &Record, spool: &mut Spool<Record>) -> io::Result<()>;

    /// Reads the records of one product. There are no rows if it is not for sale.
    fn rows(&self, records: &[Record], pass: &Pass<'_>) -> Vec<Row>;

    /// Makes products of what [`Self::rows`] gave.
    fn emit(pass: &mut Pass<'_>, rows: Vec<Row>, mark: Option<DecimalMark>) -> io::Result<()> {
        pass.product(rows, mark)
    }
}

fn read_table(text: Text<'_>, pass: &mut Pass<'_>) -> io::Result<()> {
    let mut closest: Option<(Vec<&str>, Header)> = None;
    for header in Vec::from_iter(Header::candidates(&text.head)) {
        let missing = plain::missing_columns(&header);
        if let Some(format) = Shopify::of(&header) {
            return read_rows(format, &header, text, pass);
        } else if let Some(format) = WooCommerce::of(&header).filter(|_| !missing.is_empty()) {
            return read_rows(format, &header, text, pass);
        } else if let Some(format) = GoogleTable::of(&header).filter(|_| missing.is_empty()) {
            return read_rows(format, &header, text, pass);
        } else if missing.is_empty() {
            return read_rows(PlainTable::of(&header)?, &header, text, pass);
        } else if closest.as_ref().is_none_or(|(fewest, _)| missing.len() < fewest.len()) {
            closest = Some((missing, header));
        }
    }
    let (missing, line) =
        closest.map(|(all, it)| (all.join(", "), it.quoted())).unwrap_or_default();
    if line.contains(char::REPLACEMENT_CHARACTER) {
        return Err(crate::input::not_utf8(text.first_line));
    }
    Err(io::Error::other(format!(
        "this is no Shopify or WooCommerce export, and any other header needs the columns id, title \
         and price, but {line} lacks {missing}"
    )))
}

fn read_rows<F: TableFormat>(
    mut format: F,
    header: &Header,
    text: Text<'_>,
    pass: &mut Pass<'_>,
) -> io::Result<()> {
    let (mut spool, mut evidence) = (Spool::new(), MarkEvidence::default());
    let prices = format.price_columns();
    let most_cells = header.read(text, |reading| match reading {
        Reading::Record(record) => {
            prices.iter().filter_map(|at| record.get(Some(*at))).for_each(|it| evidence.see(it));
            format.file(&record, &mut spool)
        }
        Reading::CutOff(problem) if F::IS_EXPORTED => Err(io::Error::other(problem)),
        Reading::CutOff(problem) | Reading::Unreadable(problem) => {
            (pass.emit)(CatalogEntry::Problem(problem))
        }
    })?;
    spool.drain(|records| {
        let mut rows = format.rows(&records, pass);
        for record in &records {
            let Some(cause) = record.misfit(header, most_cells) else { continue };
            // Shifted cells may also make a row look unpublished, or like no variant.
            match rows.iter_mut().rev().find(|row| row.line == record.line) {
                Some(row) => row.fault = Some(cause),
                None => rows.push(Row { line: record.line, fault: Some(cause), ..Row::default() }),
            }
        }
        if let Some((record, row)) = records.iter().find(|record| record.is_open).zip(rows.first()) {
 let cause = "the file seems cut off in this row's last number; if it is whole, end it with a line break";
 let source_id = Some(row.product_id().into());
 (pass.emit)(CatalogEntry::Unterminated(RowProblem { source_id, ..unreadable(record.line, cause.into()) }))?;
}
F::emit(pass, rows, evidence.mark())
    })
}
