//! Reads arguments as clients really send them, and holds them to their schema.
//!
//! `"2"` is 2, a list may come as a string or as its only item, and null or blank is absent.

use serde_json::{Map, Value};

const MAX_NAME_CHARS: usize = 60;
const MAX_UNKNOWN_NAMED: usize = 20;

pub(crate) struct Conformed {
    pub(crate) known: Map<String, Value>,
    /// The names that the schema lacks.
    pub(crate) unknown: Vec<String>,
}

/// The error names the argument and what it must be. It never repeats a value.
pub(crate) fn conform(
    schema: &Map<String, Value>,
    given: Map<String, Value>,
) -> Result<Conformed, String> {
    let mut conformed = Conformed { known: Map::new(), unknown: Vec::new() };
    for (name, value) in given {
        let Some(property) = schema.get("properties").and_then(|all| all.get(&name)) else {
            if conformed.unknown.len() < MAX_UNKNOWN_NAMED {
                conformed.unknown.push(name.chars().take(MAX_NAME_CHARS).collect());
            }
            continue;
        };
        if !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty()) {
            let value = coerce(property, value)
                .ok_or_else(|| format!("{name} must be {}.", describe(property)))?;
            conformed.known.insert(name, value);
        }
    }
    let required = schema.get("required").and_then(Value::as_array).into_iter().flatten();
    match required.filter_map(Value::as_str).find(|name| !conformed.known.contains_key(*name)) {
        Some(name) => {
            Err(format!("{name} is required: {}.", describe(&schema["properties"][name])))
        }
        None => Ok(conformed),
    }
}

fn coerce(schema: &Value, value: Value) -> Option<Value> {
    let within = |size: f64, low: &str, high: &str| {
        schema[low].as_f64().is_none_or(|low| size >= low)
            && schema[high].as_f64().is_none_or(|high| size <= high)
    };
    let kind = schema["type"].as_str()?;
    let value = match (kind, value) {
        ("string", value @ (Value::Number(_) | Value::Bool(_))) => value.to_string().into(),
        ("integer" | "number" | "boolean", Value::String(text)) => {
            serde_json::from_str(&text.to_lowercase()).ok()?
        }
        ("array", Value::String(text)) if text.trim_start().starts_with(['[', '{']) => {
            return coerce(schema, serde_json::from_str(&text).ok()?);
        }
        // {"color": "red"} for ["color=red"].
        ("array", Value::Object(pairs)) if schema["items"]["type"] == "string" => {
            let pair = |(name, value): (String, Value)| {
                Some(Value::from(format!("{name}={}", coerce(&schema["items"], value)?.as_str()?)))
            };
            pairs.into_iter().map(pair).collect::<Option<Value>>()?
        }
        ("object", Value::String(text)) => serde_json::from_str(&text).ok()?,
        ("array", value) if !value.is_array() => Value::Array(vec![value]),
        (_, value) => value,
    };
    match (kind, value) {
        ("boolean", value @ Value::Bool(_)) => Some(value),
        // Only tools that move money take objects, so an unknown field is refused.
        ("object", Value::Object(fields)) => {
            let read = conform(schema.as_object()?, fields).ok()?;
            read.unknown.is_empty().then(|| read.known.into())
        }
        ("number", value) => within(value.as_f64()?, "minimum", "maximum").then_some(value),
        ("integer", value) => {
            let number = value.as_f64().filter(|number| number.fract() == 0.0)?;
            within(number, "minimum", "maximum").then(|| (number as i64).into())
        }
        ("string", Value::String(text)) => match schema["enum"].as_array() {
            Some(names) => {
                let is_it = |name: &&Value| {
                    name.as_str().is_some_and(|n| n.eq_ignore_ascii_case(text.trim()))
                };
                names.iter().find(is_it).cloned()
            }
            None => {
                // PostgreSQL takes no NUL in text.
                within(text.chars().count() as f64, "minLength", "maxLength")
                    .then(|| text.replace('\0', " ").into())
            }
        },
        ("array", Value::Array(items)) if within(items.len() as f64, "minItems", "maxItems") => {
            items.into_iter().map(|item| coerce(&schema["items"], item)).collect()
        }
        _ => None,
    }
}

fn describe(schema: &Value) -> String {
    let range = |low: &str, high: &str| match (schema[low].as_f64(), schema[high].as_f64()) {
        (Some(low), Some(high)) => Some(format!("{low} to {high}")),
        (Some(low), None) => Some(format!("at least {low}")),
        (None, Some(high)) => Some(format!("at most {high}")),
        (None, None) => None,
    };
    let with = |noun: &str, range: Option<String>, unit: &str| {
        range.map_or(noun.to_owned(), |range| format!("{noun} ({range}{unit})"))
    };
    match (schema["type"].as_str(), schema["enum"].as_array()) {
        (_, Some(names)) => {
            format!(
                "one of {}",
                names.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
            )
        }
        (Some("boolean"), _) => "true or false".into(),
        (Some("integer"), _) => with("a whole number", range("minimum", "maximum"), ""),
        (Some("number"), _) => with("a number", range("minimum", "maximum"), ""),
        (Some("object"), _) => {
            let fields = schema["properties"].as_object().into_iter().flatten();
            let fields: Vec<String> =
                fields.map(|(name, field)| format!("{name}: {}", describe(field))).collect();
            format!("an object with no fields but {}", fields.join("; "))
        }
        (Some("array"), _) => {
            format!(
                "{}, each {}",
                with("a list", range("minItems", "maxItems"), " items"),
                describe(&schema["items"])
            )
        }
        _ => with("text", range("minLength", "maxLength"), " characters"),
    }
}

#[cfg(test)]
mod tests {
    use schemars::JsonSchema;
    use serde_json::json;

    use super::*;

    #[derive(JsonSchema)]
    #[expect(dead_code, reason = "only its schema is used")]
    struct Example {
        id: String,
        #[schemars(range(min = 1, max = 50))]
        limit: Option<u32>,
        flag: Option<bool>,
        tags: Option<Vec<String>>,
    }

    fn read(given: Value) -> Result<Value, String> {
        let Value::Object(given) = given else { unreachable!() };
        conform(&crate::schema::for_arguments::<Example>(), given).map(|read| read.known.into())
    }

    #[test]
    fn what_clients_send_is_read_as_meant() {
        let meant = Ok(json!({ "id": "7", "limit": 2, "flag": true, "tags": ["size=43"] }));
        for tags in [
            json!("size=43"),
            json!("[\"size=43\"]"),
            json!({ "size": 43 }),
            json!("{\"size\":43}"),
        ] {
            assert_eq!(read(json!({ "id": 7, "limit": "2", "flag": "True", "tags": tags })), meant);
        }
        assert_eq!(read(json!({ "id": "7", "limit": null, "flag": "" })), Ok(json!({ "id": "7" })));
    }

    #[test]
    fn an_error_names_the_argument_and_what_it_must_be() {
        for limit in [json!(0), json!(51), json!(1.5), json!("many"), json!([1]), json!(true)] {
            let error = read(json!({ "id": "7", "limit": limit })).unwrap_err();
            assert_eq!(error, "limit must be a whole number (1 to 50).");
        }
        assert_eq!(read(json!({ "id": null })).unwrap_err(), "id is required: text.");
    }
}
