//! The fields of the plain catalog, which are the same in a table and in JSON.

use serde_json::{Map, Value};
use shopwright_domain::is_for_staff;

use crate::{
    number::Number,
    row::{Row, blank_is_none, list},
};

/// Takes the cell under the heading `name`, whose [`column_key`](crate::table::column_key) is `key`.
pub(super) fn set(row: &mut Row, key: &str, name: &str, cell: &str) {
    let Some(cell) = blank_is_none(cell) else { return };
    let value = Some(cell.to_owned());
    match key {
        "id" => row.id = value,
        "parentid" => row.parent_id = value,
        "title" => row.title = value,
        "price" => row.price = value.map(Number::Text),
        "currency" => row.currency = value,
        "stock" => row.stock = value.map(Number::Text),
        // "4.5/5"
        "rating" => row.rating = cell.split('/').next().map(|stars| Number::written(stars.trim())),
        "description" => row.description = value,
        "brand" => row.brand = value,
        "category" => {
            row.category = list(Some(cell), if cell.contains('>') { &['>'] } else { &['/'] })
        }
        "sku" => row.sku = value,
        "tags" => row.tags = list(Some(cell), &[',', ';', '|']),
        "url" => row.url = value,
        "image" => row.images = list(Some(cell), &['|']),
        "attributes" if set_attributes_from_cell(row, cell) => {}
        _ => set_attribute(row, key, name, cell),
    }
}

/// Variants differ in their barcodes, which are nothing that a shopper chooses.
fn set_attribute(row: &mut Row, key: &str, name: &str, value: &str) {
    if matches!(key, "barcode" | "ean" | "gtin" | "upc") && row.barcode.is_none() {
        row.barcode = value.split(',').next().map(String::from);
    }
    if !is_for_staff(name) {
        row.attributes.insert(name.trim().into(), value.into());
    }
}

/// Databases mark "no parent" with 0, or with the row's own id.
#[derive(Default)]
pub(super) struct Parents {
    has_id_zero: bool,
}

impl Parents {
    pub(super) fn see(&mut self, id: Option<&str>) {
        self.has_id_zero |= id == Some("0");
    }

    pub(super) fn is_real(&self, parent: &str, id: Option<&str>) -> bool {
        (parent != "0" || self.has_id_zero) && Some(parent) != id
    }

    /// Drops a parent that is none, and the barcodes among a variant's options.
    pub(super) fn settle(&self, row: &mut Row) {
        row.parent_id.take_if(|parent| !self.is_real(parent, row.id.as_deref()));
        if row.parent_id.is_some() {
            let barcodes = ["barcode", "ean", "gtin", "upc"];
            row.attributes
                .retain(|name, _| !barcodes.iter().any(|it| name.eq_ignore_ascii_case(it)));
        }
    }
}

/// In CSV, an `attributes` column may hold a JSON object too. Says whether `cell` does.
fn set_attributes_from_cell(row: &mut Row, cell: &str) -> bool {
    serde_json::from_str(cell).map(|attributes| set_attributes(row, attributes)).is_ok()
}

pub(super) fn set_attributes(row: &mut Row, attributes: Map<String, Value>) {
    for (name, value) in attributes {
        if let Some(value) = blank_is_none(&text(value, ", ")) {
            set_attribute(row, &name.to_ascii_lowercase(), &name, value);
        }
    }
}

pub(super) fn text(value: Value, between_items: &str) -> String {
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
