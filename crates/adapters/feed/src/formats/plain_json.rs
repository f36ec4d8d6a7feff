//! The plain catalog as JSON Lines, or as one JSON array.

use std::io::{self, BufRead, Read};

use rust_decimal::Decimal;
use serde_json::{Map, Value};
use shopwright_domain::{CatalogEntry, RowProblem};

use super::plain_fields::{Parents, set, set_attributes, text};
use crate::{
    input::{MAX_RECORD_BYTES, Text, line_breaks, not_utf8, record_too_long},
    number::{MarkEvidence, Number},
    pass::Pass,
    row::{Row, unreadable},
    spool::Spool,
    table::column_key,
};

pub(super) fn read(text: Text<'_>, pass: &mut Pass<'_>) -> io::Result<()> {
    let mut spool = Spool::new();
    let mut evidence = MarkEvidence::default();
    let mut parents = Parents::default();
    let is_array = text.head.starts_with(b"[");
    let mut line = text.first_line;
    let mut text = text.read_from(is_array.into());
    let mut json = Vec::new();
    let mut is_closed = false;
    while !is_closed {
        json.clear();
        let mut record = text.by_ref().take(MAX_RECORD_BYTES as u64);
        is_closed = if is_array {
            next_item(&mut record, &mut json)
        } else {
            record.read_until(b'\n', &mut json).map(|size| size == 0)
        }
        .map_err(|error| if record.limit() == 0 { record_too_long(line) } else { error })?;
        if record.limit() == 0 {
            return Err(record_too_long(line));
        }
        let object = json.trim_ascii_start();
        let first_line = line + line_breaks(&json[..json.len() - object.len()]);
        line += line_breaks(&json);
        if object.is_empty() {
            continue;
        }
        match row(str::from_utf8(object).map_err(|_| not_utf8(first_line))?, first_line) {
            Ok(mut row) => {
                parents.see(row.id.as_deref());
                parents.settle(&mut row);
                for price in row.price.iter().filter_map(Number::text) {
                    evidence.see(price);
                }
                spool.push(row.product_id(), &row)?;
            }
            Err(problem) => (pass.emit)(CatalogEntry::Problem(problem))?,
        }
    }
    spool.drain(|rows| pass.product(rows, evidence.mark()))
}

/// Reads up to the array's next comma, or its end. Says whether that was its end.
fn next_item(array: impl BufRead, item: &mut Vec<u8>) -> io::Result<bool> {
    let mut depth = 0_usize;
    let mut in_string = false;
    let mut is_escaped = false;
    for byte in array.bytes() {
        let byte = byte?;
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b',' | b']' if depth == 0 => return Ok(byte == b']'),
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        item.push(byte);
    }
    Err(io::Error::other("the file is cut off: its JSON array is not closed"))
}

fn row(json: &str, line: usize) -> Result<Row, RowProblem> {
    let object: Map<String, Value> = serde_json::from_str(json).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let cause = shopwright_domain::text::line(cause, 100);
        unreadable(line, format!("not one JSON object ({cause} at column {})", error.column()))
    })?;
    let mut row = Row { line, ..Row::default() };
    for (name, value) in object {
        let key = column_key(&name);
        match (key.as_str(), value) {
            ("attributes", Value::Object(attributes)) => set_attributes(&mut row, attributes),
            ("price", Value::Number(number)) => row.price = Some(exact(&number)),
            ("stock", Value::Number(number)) => row.stock = Some(exact(&number)),
            ("rating", Value::Number(number)) => row.rating = Some(exact(&number)),
            ("category", list) => set(&mut row, &key, &name, &text(list, " > ")),
            ("image", list) => set(&mut row, &key, &name, &text(list, "|")),
            ("price" | "stock", nested @ (Value::Array(_) | Value::Object(_))) => {
                set(&mut row, &key, &name, &nested.to_string());
            }
            (_, value) => set(&mut row, &key, &name, &text(value, ", ")),
        }
    }
    Ok(row)
}

fn exact(number: &serde_json::Number) -> Number {
    let text = number.to_string();
    let exact = text.parse().or_else(|_| Decimal::from_scientific(&text));
    exact.map_or(Number::Text(text), Number::Exact)
}
