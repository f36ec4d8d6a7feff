//! Values read as loosely as PHP reads them, and rows found by them.

use jiff::Timestamp;
use serde_json::{Value, json};

pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub fn number(value: &Value) -> f64 {
    text(value).parse().unwrap_or(0.0)
}

pub fn id(value: &Value) -> u64 {
    number(value) as u64
}

/// PHP writes a whole amount without a fraction.
pub fn amount(value: f64) -> Value {
    let value = (value * 1e4).round() / 1e4;
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}

pub fn flag(yes: bool) -> Value {
    json!(if yes { "Y" } else { "N" })
}

/// A time without an offset is in the portal's zone.
pub fn instant(value: &Value) -> Option<Timestamp> {
    let written = text(value);
    let parse = |written: &str| written.parse::<Timestamp>().ok();
    parse(&written).or_else(|| parse(&format!("{written}+03:00")))
}

pub fn date(at: Timestamp) -> Value {
    json!(format!("{:.0}", at.display_with_offset(jiff::tz::offset(3))))
}

pub fn now() -> Value {
    date(Timestamp::now())
}

/// The members of an array, nothing for null, and any other value by itself.
pub fn members(value: &Value) -> Vec<&Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(all) => all.iter().collect(),
        one => vec![one],
    }
}

pub fn merge(row: &mut Value, changes: Value) {
    for (key, value) in changes.as_object().unwrap() {
        row[key.as_str()] = value.clone();
    }
}

/// Sends these numbers as strings, as the older layers do.
pub fn quote(row: &mut Value, fields: &[&str]) {
    for &field in fields {
        if row[field].is_number() {
            let quoted = match field {
                "price" | "quantity" | "sum" => format!("{:.4}", number(&row[field])),
                _ => text(&row[field]),
            };
            row[field] = json!(quoted);
        }
    }
}

pub fn find(rows: &[Value], wanted: u64) -> Option<Value> {
    rows.iter().find(|row| id(&row["id"]) == wanted).cloned()
}

pub fn find_mut(rows: &mut [Value], wanted: u64) -> &mut Value {
    rows.iter_mut().find(|row| id(&row["id"]) == wanted).expect("no row has this id")
}

pub fn having(rows: &[Value], field: &str, wanted: u64) -> Vec<Value> {
    rows.iter().filter(|row| id(&row[field]) == wanted).cloned().collect()
}
