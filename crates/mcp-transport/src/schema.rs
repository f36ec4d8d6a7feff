//! JSON Schemas that every major client loads.
//!
//! Clients variously reject `$ref`, `$schema`, type arrays, `anyOf` and number formats, all of which
//! schemars writes by default.

use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Map, Value, json};

const IGNORED_ARGUMENTS: &str = "ignoredArguments";

/// An optional argument is one that is not required; null is read as absent anyway.
pub(crate) fn for_arguments<T: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(drop_null));
    let mut schema = generate::<T>(settings);
    schema.entry("properties").or_insert_with(|| json!({}));
    schema
}

/// Every field is required, since an unknown value is written as null.
pub(crate) fn for_reply<T: JsonSchema>() -> Map<String, Value> {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12().for_serialize());
    let names = json!({ "type": "array", "items": { "type": "string" } });
    schema.entry("properties").or_insert_with(|| json!({}))[IGNORED_ARGUMENTS] = names;
    if let Value::Array(required) = schema.entry("required").or_insert_with(|| json!([])) {
        required.push(IGNORED_ARGUMENTS.into());
    }
    schema
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Map<String, Value> {
    let settings = settings
        .with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        })
        .with_transform(RecursiveTransform(|schema: &mut Schema| {
            schema.remove("format");
            schema.remove("title");
        }));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("description");
    std::mem::take(schema.ensure_object())
}

fn drop_null(schema: &mut Schema) {
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    let types = schema.get("type").and_then(Value::as_array);
    if let Some(only) = types.and_then(|types| types.iter().find(|name| *name != "null")).cloned() {
        schema.insert("type".into(), only);
    }
    if schema.get("default").is_some_and(|default| default.is_null() || *default == json!([])) {
        schema.remove("default");
    }
}
