//! Reads any format that is rows under a header.

use std::io;

use shopwright_domain::{CatalogEntry, RowProblem};

use crate::{
    input::Text,
    number::{DecimalMark, MarkEvidence},
    pass::Pass,
    row::{Row, unreadable},
    spool::Spool,
    table::{Header, Reading, Record},
};

/// A format that is rows under a header.
pub(super) trait TableFormat {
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

pub(super) fn read_rows<F: TableFormat>(
    mut format: F,
    header: &Header,
    text: Text<'_>,
    pass: &mut Pass<'_>,
) -> io::Result<()> {
    let mut spool = Spool::new();
    let mut evidence = MarkEvidence::default();
    let prices = format.price_columns();
    let most_cells = header.read(text, |reading| match reading {
        Reading::Record(record) => {
            for it in prices.iter().filter_map(|at| record.get(Some(*at))) {
                evidence.see(it);
            }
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
