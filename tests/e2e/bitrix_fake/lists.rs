//! What every list method shares: `filter`, `order`, `select` and pages.

use std::cmp::Ordering;

use serde_json::{Map, Value, json};

use super::values::{instant, members, number, quote, text};
use super::wire::{Answer, Failure};

const PAGE: usize = 50;

/// One page of `rows` under `result.<key>`, with the `quoted` fields as strings.
pub fn page(key: &str, rows: &[Value], params: &Value, quoted: &[&str]) -> Answer {
    for name in ["select", "filter", "order"] {
        if !matches!(params[name], Value::Null | Value::Array(_) | Value::Object(_)) {
            return Err(Failure::code(100, &format!("Parameter {name} must be an array")));
        }
    }
    let found = search(rows, &params["filter"], &params["order"]);
    let start = number(&params["start"]);
    let skipped = start.max(0.0) as usize / PAGE * PAGE;
    let mut shown = Vec::new();
    for row in found.iter().skip(skipped).take(PAGE) {
        let mut row = select(row, &params["select"]);
        quote(&mut row, quoted);
        shown.push(row);
    }
    let mut body = json!({ "result": { key: shown } });
    if start >= 0.0 {
        body["total"] = json!(found.len());
        if skipped + PAGE < found.len() {
            body["next"] = json!(skipped + PAGE);
        }
    }
    Ok(body)
}

/// The older style of list: upper case in and out, and no pages.
pub fn upper_case(rows: &[Value], params: &Value) -> Answer {
    let found = search(rows, &params["FILTER"], &params["ORDER"]);
    let shown: Vec<Value> = found.iter().map(|row| select(row, &params["SELECT"])).collect();
    Ok(json!({ "result": shown }))
}

/// `params` with only those filter keys that `keep` accepts.
pub fn keeping_filters(params: &Value, keep: impl Fn(&str) -> bool) -> Value {
    let mut params = params.clone();
    for name in ["filter", "FILTER"] {
        if let Some(Value::Object(filter)) = params.get_mut(name) {
            filter.retain(|key, _| keep(key.as_str()));
        }
    }
    params
}

/// A filter key's prefix and field.
pub fn split_key(key: &str) -> (&str, &str) {
    key.split_at(key.find(char::is_alphabetic).unwrap_or(0))
}

fn search(rows: &[Value], filter: &Value, order: &Value) -> Vec<Value> {
    let mut found = rows.to_vec();
    for (key, wanted) in filter.as_object().into_iter().flatten() {
        let (prefix, field) = split_key(key);
        let wanted = if wanted.is_null() { vec![wanted] } else { members(wanted) };
        // A filter that makes no sense is dropped, not refused.
        let known = rows.iter().any(|row| row.get(field).is_some());
        let readable = !is_date(field) || wanted.iter().all(|one| instant(one).is_some());
        if known && readable && !wanted.is_empty() {
            found.retain(|row| passes(prefix, field, &row[field], &wanted));
        }
    }
    // The sort is stable, so the first key, sorted last, decides.
    for (field, direction) in order.as_object().into_iter().flatten().rev() {
        let field = field.as_str();
        let descending = text(direction).eq_ignore_ascii_case("desc");
        found.sort_by(|a, b| {
            let ordering = compare(field, &a[field], &b[field]);
            if descending { ordering.reverse() } else { ordering }
        });
    }
    found
}

fn passes(prefix: &str, field: &str, cell: &Value, wanted: &[&Value]) -> bool {
    let cell = cell.get("value").unwrap_or(cell);
    let operator = prefix.strip_prefix('!').unwrap_or(prefix);
    let is_text = cell.is_string() && !is_date(field) && field != "price";
    let mut hit = false;
    for &one in wanted {
        let ordering = compare(field, cell, one);
        hit |= match operator {
            "" if is_text => like(&text(cell), &text(one)),
            "" | "=" | "@" => ordering.is_eq(),
            "%" => text(cell).to_lowercase().contains(&text(one).to_lowercase()),
            "=%" | "%=" => like(&text(cell), &text(one)),
            ">" | ">=" | "<" | "<=" if cell.is_null() => false,
            ">" => ordering.is_gt(),
            ">=" => ordering.is_ge(),
            "<" => ordering.is_lt(),
            "<=" => ordering.is_le(),
            // An unknown prefix makes an unknown key.
            _ => return true,
        };
    }
    hit != prefix.starts_with('!')
}

fn is_date(field: &str) -> bool {
    field.starts_with("date") || field == "timestampX"
}

fn compare(field: &str, a: &Value, b: &Value) -> Ordering {
    if is_date(field) {
        instant(a).cmp(&instant(b))
    } else if a.is_number() || field == "price" {
        number(a).total_cmp(&number(b))
    } else {
        text(a).cmp(&text(b))
    }
}

/// SQL's LIKE: `%` is any run, `_` any one character, and case does not count.
fn like(subject: &str, pattern: &str) -> bool {
    fn fits(subject: &[char], pattern: &[char]) -> bool {
        match pattern.split_first() {
            None => subject.is_empty(),
            Some((&'%', rest)) => (0..=subject.len()).any(|skip| fits(&subject[skip..], rest)),
            Some((&sign, rest)) => {
                subject.first().is_some_and(|&first| sign == '_' || sign == first)
                    && fits(&subject[1..], rest)
            }
        }
    }
    let subject: Vec<char> = subject.to_lowercase().chars().collect();
    let pattern: Vec<char> = pattern.to_lowercase().chars().collect();
    fits(&subject, &pattern)
}

fn select(row: &Value, fields: &Value) -> Value {
    let fields: Vec<String> = members(fields).into_iter().map(text).collect();
    if fields.is_empty() || fields.iter().any(|field| field == "*") {
        return row.clone();
    }
    let mut kept: Map<String, Value> = row.as_object().unwrap().clone();
    kept.retain(|field, _| fields.contains(field));
    if kept.is_empty() { json!([]) } else { Value::Object(kept) }
}
