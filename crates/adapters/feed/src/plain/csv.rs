//! Rows from CSV, as spreadsheets save it: any common separator, and titles above the header.

use csv::{ReaderBuilder, StringRecord};
use shopwright_domain::{RowProblem, text};

use super::{
    json,
    row::{Column, Row, unreadable},
};

const SEPARATORS: [u8; 4] = *b",;\t|";
const MAX_LINES_ABOVE_HEADER: usize = 50;
const REQUIRED: [(Column, &str); 3] =
    [(Column::Id, "id"), (Column::Title, "title"), (Column::Price, "price")];

struct Header {
    /// Where its line starts in the file.
    offset: usize,
    separator: u8,
    names: StringRecord,
    columns: Vec<Column>,
}

pub(super) fn rows(file: &str) -> Result<Vec<Result<Row, RowProblem>>, String> {
    let header = Header::find(file)?;
    let mut records = reader(&file[header.offset..], header.separator);
    let (mut record, mut rows) = (StringRecord::new(), Vec::new());
    let (mut line, mut read_to) = (1 + line_breaks(&file[..header.offset]), header.offset);
    while records.read_record(&mut record).map_err(|error| error.to_string())? {
        let end = header.offset + records.position().byte() as usize;
        let raw = &file[read_to..end];
        let blank = raw.len() - raw.trim_start_matches(['\r', '\n']).len();
        // The reader may stop between the two halves of a CRLF.
        let split_crlf = usize::from(raw.starts_with('\n') && file[..read_to].ends_with('\r'));
        let first_line = line + line_breaks(&raw[split_crlf..blank]);
        (line, read_to) = (line + line_breaks(&raw[split_crlf..]), end);
        // This also passes over the header where joined files repeat it.
        if record != header.names && record.iter().any(|cell| !cell.trim().is_empty()) {
            rows.push((record.clone(), &raw[blank..], first_line));
        }
    }
    // Some exports end every row with a separator, but not the header.
    let width =
        rows.iter().map(|(record, ..)| record.len()).min().unwrap_or(0).max(header.columns.len());
    Ok(rows.into_iter().map(|(record, raw, line)| header.row(&record, raw, line, width)).collect())
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

fn line_breaks(text: &str) -> usize {
    text.matches(['\r', '\n']).count() - text.matches("\r\n").count()
}

impl Header {
    /// The first line that, under some separator, names every required column.
    fn find(file: &str) -> Result<Self, String> {
        let (mut offset, mut closest) = (0, None::<(Vec<&str>, &str)>);
        for line in file.split_inclusive(['\r', '\n']).take(2 * MAX_LINES_ABOVE_HEADER) {
            for separator in SEPARATORS {
                let Some(Ok(names)) = reader(line, separator).into_records().next() else {
                    continue;
                };
                let columns: Vec<Column> = names.iter().map(Column::named).collect();
                let absent = REQUIRED.iter().filter(|(column, _)| !columns.contains(column));
                let missing: Vec<&str> = absent.map(|(_, name)| *name).collect();
                if missing.is_empty() {
                    return Self { offset, separator, names, columns }.without_repeats();
                }
                if closest.as_ref().is_none_or(|(fewest, _)| missing.len() < fewest.len()) {
                    closest = Some((missing, line));
                }
            }
            offset += line.len();
        }
        let (missing, line) = closest.unwrap_or_default();
        let (missing, line) = (missing.join(", "), text::line(line, 120));
        Err(format!(
            "the header needs the columns id, title and price, but {line:?} lacks {missing}"
        ))
    }

    fn without_repeats(self) -> Result<Self, String> {
        for (place, column) in self.columns.iter().enumerate() {
            if *column != Column::Other && self.columns[..place].contains(column) {
                let name = text::line(&self.names[place], 40);
                return Err(format!("the header has the column {name:?} twice"));
            }
        }
        Ok(self)
    }

    fn row(
        &self,
        record: &StringRecord,
        raw: &str,
        line: usize,
        usual_cells: usize,
    ) -> Result<Row, RowProblem> {
        let mut row = Row { line, ..Row::default() };
        for ((column, name), cell) in self.columns.iter().zip(&self.names).zip(record) {
            match column {
                Column::Attributes => json::set_attributes_from_cell(&mut row, name, cell),
                _ => row.set(*column, name, cell),
            }
        }
        let (cells, width) = (record.len(), self.columns.len());
        let has_extra =
            cells > usual_cells || record.iter().skip(width).any(|cell| !cell.trim().is_empty());
        let is_runaway = |cell: &str| {
            cell.contains(['\r', '\n'])
                && (has_extra || !raw.contains(&format!("\"{}\"", cell.replace('"', "\"\""))))
        };
        if record.iter().any(is_runaway) {
            Err(unreadable(line, "a quote is not closed, so later rows ran into this one".into()))
        } else if has_extra {
            let fix = "put quotes around a cell that holds the separator";
            Err(row.problem(format!("{cells} cells under a header of {width}; {fix}")))
        } else if cells < width && !raw.ends_with(['\r', '\n']) {
            Err(unreadable(line, "the file ends in the middle of this row".into()))
        } else {
            Ok(row)
        }
    }
}
