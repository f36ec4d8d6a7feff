//! Rows from JSON Lines, or from one JSON array.

use rust_decimal::Decimal;
use serde_json::{Map, Value, value::RawValue};
use shopwright_domain::RowProblem;

use super::row::{Column, Number, Row, unreadable};

pub(super) fn rows(file: &str) -> Vec<Result<Row, RowProblem>> {
    if !file.trim_start().starts_with('[') {
        let lines = file.lines().zip(1..).filter(|(json, _)| !json.trim().is_empty());
        return lines.map(|(json, line)| row(json, line)).collect();
    }
    let items: Vec<&RawValue> = match serde_json::from_str(file) {
        Ok(items) => items,
        Err(error) => return vec![Err(not_json(error.line(), &error))],
    };
    let (mut line, mut counted_to) = (1, 0);
    let located = items.into_iter().map(|item| {
        let start = item.get().as_ptr().addr() - file.as_ptr().addr();
        line += file[counted_to..start].matches('\n').count();
        counted_to = start;
        row(item.get(), line)
    });
    located.collect()
}

fn not_json(line: usize, error: &serde_json::Error) -> RowProblem {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let cause = shopwright_domain::text::line(cause, 100);
    unreadable(line, format!("not one JSON object ({cause} at column {})", error.column()))
}

fn row(json: &str, line: usize) -> Result<Row, RowProblem> {
    let object: Map<String, Value> = serde_json::from_str(json).map_err(|e| not_json(line, &e))?;
    let mut row = Row { line, ..Row::default() };
    for (name, value) in object {
        match (Column::named(&name), value) {
            (Column::Attributes, Value::Object(attributes)) => set_attributes(&mut row, attributes),
            (Column::Price, Value::Number(number)) => row.price = Some(exact(&number)),
            (Column::Stock, Value::Number(number)) => row.stock = Some(exact(&number)),
            (Column::Rating, Value::Number(number)) => row.rating = Some(exact(&number)),
            (Column::Category, list) => row.set(Column::Category, &name, &text(list, " > ")),
            (Column::Image, list) => row.set(Column::Image, &name, &text(list, "|")),
            (Column::Price | Column::Stock, nested @ (Value::Array(_) | Value::Object(_))) => {
                row.set(Column::named(&name), &name, &nested.to_string());
            }
            (column, value) => row.set(column, &name, &text(value, ", ")),
        }
    }
    Ok(row)
}

/// In CSV, an `attributes` column may hold a JSON object too.
pub(super) fn set_attributes_from_cell(row: &mut Row, name: &str, cell: &str) {
    match serde_json::from_str(cell) {
        Ok(attributes) => set_attributes(row, attributes),
        Err(_) => row.set(Column::Other, name, cell),
    }
}

fn set_attributes(row: &mut Row, attributes: Map<String, Value>) {
    for (name, value) in attributes {
        row.set(Column::Other, &name, &text(value, ", "));
    }
}

fn exact(number: &serde_json::Number) -> Number {
    let text = number.to_string();
    let exact = text.parse().or_else(|_| Decimal::from_scientific(&text));
    exact.map_or(Number::Text(text), Number::Exact)
}

fn text(value: Value, between_items: &str) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Bool(_) | Value::Number(_) => value.to_string().trim_end_matches(".0").to_owned(),
        Value::Array(items) => {
            items.into_iter().map(|item| text(item, ", ")).collect::<Vec<_>>().join(between_items)
        }
        Value::Object(fields) => {
            let field = |(name, value)| format!("{name}: {}", text(value, ", "));
            fields.into_iter().map(field).collect::<Vec<_>>().join(", ")
        }
    }
}
