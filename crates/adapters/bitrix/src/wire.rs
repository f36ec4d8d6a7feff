//! Values as Bitrix writes them: an id or an amount is a number or a string, and nothing is null,
//! `""`, `0`, `[]` or absent.

use std::borrow::Cow;

use jiff::Timestamp;
use rust_decimal::Decimal;
use serde_json::Value;

pub(crate) trait Loose {
    fn text(&self) -> Option<Cow<'_, str>>;

    /// A list's items, or a lone value as the only one.
    fn items(&self) -> &[Value];

    fn decimal(&self) -> Option<Decimal> {
        let text = self.text()?;
        text.parse().or_else(|_| Decimal::from_scientific(&text)).ok()
    }

    fn id(&self) -> Option<u64> {
        self.text()?.parse().ok().filter(|id| *id > 0)
    }

    fn is(&self, text: &str) -> bool {
        self.text().is_some_and(|own| own == text)
    }

    fn time(&self) -> Option<Timestamp> {
        self.text()?.parse().ok()
    }

    fn owned(&self) -> Option<String> {
        self.text().map(Cow::into_owned)
    }
}

impl Loose for Value {
    fn text(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::String(text) => Some(text.trim()).filter(|text| !text.is_empty()).map(Cow::from),
            Self::Number(number) => Some(number.to_string().into()),
            _ => None,
        }
    }

    fn items(&self) -> &[Value] {
        match self {
            Self::Array(items) => items,
            Self::Null => &[],
            lone => std::slice::from_ref(lone),
        }
    }
}

/// The rows of a list method, which stand under a name that differs for each.
pub(crate) fn rows(result: Value) -> Vec<Value> {
    match result {
        Value::Array(rows) => rows,
        Value::Object(named) => {
            named.into_values().find(Value::is_array).map(rows).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

/// `params` as PHP reads a query string, which is how a batch takes them.
pub(crate) fn php_query(params: &Value) -> String {
    fn add(query: &mut url::form_urlencoded::Serializer<'_, String>, name: &str, value: &Value) {
        let below = |key: &dyn std::fmt::Display| match name {
            "" => key.to_string(),
            _ => format!("{name}[{key}]"),
        };
        match value {
            Value::Object(fields) => {
                for (key, it) in fields.iter() {
                    add(query, &below(key), it);
                }
            }
            Value::Array(items) => {
                for (position, it) in items.iter().enumerate() {
                    add(query, &below(&position), it);
                }
            }
            other => _ = other.text().map(|text| query.append_pair(name, &text)),
        }
    }
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    add(&mut query, "", params);
    query.finish()
}
