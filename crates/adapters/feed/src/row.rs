//! A product or a variant as one row of a feed has it, whichever the format.

use serde::{Deserialize, Serialize};
use shopwright_domain::{Attributes, RowProblem, is_for_staff};

use crate::number::Number;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) line: usize,
    /// Why it must be skipped, if that is known already.
    pub(crate) fault: Option<String>,
    pub(crate) id: Option<String>,
    /// The product that it is a variant of.
    pub(crate) parent_id: Option<String>,
    pub(crate) title: Option<String>,
    pub(crate) price: Option<Number>,
    pub(crate) former_price: Option<Number>,
    pub(crate) currency: Option<String>,
    pub(crate) stock: Option<Number>,
    /// Variants with the same one share their stock.
    pub(crate) stock_pool: Option<String>,
    pub(crate) rating: Option<Number>,
    pub(crate) description: Option<String>,
    pub(crate) brand: Option<String>,
    pub(crate) category: Vec<String>,
    pub(crate) sku: Option<String>,
    pub(crate) barcode: Option<String>,
    pub(crate) tags: Vec<String>,
    pub(crate) url: Option<String>,
    pub(crate) images: Vec<String>,
    /// Those in which variants differ become their options.
    pub(crate) attributes: Attributes,
}

impl Row {
    /// The id of the product that the row is, or is a variant of.
    pub(crate) fn product_id(&self) -> &str {
        self.parent_id.as_deref().or(self.id.as_deref()).unwrap_or_default()
    }

    /// A name that comes again adds to its value.
    pub(crate) fn add_attribute(&mut self, name: &str, value: &str) {
        add_attribute(&mut self.attributes, name, value);
    }

    /// Sells at `sale`, if there is one and `is_on` says so, and else at `regular`.
    pub(crate) fn set_prices(
        &mut self,
        regular: Option<&str>,
        sale: Option<&str>,
        is_on: impl FnOnce() -> Result<bool, String>,
    ) {
        self.price = regular.map(Number::written);
        // Exports write a sale price of zero for none.
        let is_zero =
            |price: &&str| !price.contains(|c| matches!(c, '1'..='9')) && price.contains('0');
        match sale.filter(|sale| !is_zero(sale)).map(|sale| (sale, is_on())) {
            Some((sale, Ok(true))) => self.former_price = self.price.replace(Number::written(sale)),
            Some((_, Err(cause))) => self.fault = Some(cause),
            _ => {}
        }
    }
}

pub(crate) fn add_attribute(attributes: &mut Attributes, name: &str, value: &str) {
    if is_for_staff(name) {
        return;
    }
    let known = attributes.entry(name.to_owned()).or_default();
    known.extend([if known.is_empty() { "" } else { ", " }, value]);
}

/// `text` trimmed, unless it is blank or a database's NULL.
pub(crate) fn blank_is_none(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !matches!(*text, "" | "NULL" | "null" | "\\N"))
}

/// Whether a cell says yes, also after a spreadsheet has translated it.
pub(crate) fn is_yes(cell: &str) -> bool {
    let words = "1 1.0 true yes истина істина verdadero wahr vrai vero verdadeiro waar prawda";
    words.split(' ').any(|word| word == cell.to_lowercase())
}

/// The items of a list in one cell.
pub(crate) fn list(cell: Option<&str>, separators: &[char]) -> Vec<String> {
    cell.into_iter()
        .flat_map(|cell| cell.split(separators))
        .map(|item| item.trim().into())
        .collect()
}

/// A problem that cannot be traced to one product.
pub(crate) fn unreadable(line: usize, cause: String) -> RowProblem {
    RowProblem { location: format!("line {line}"), source_id: None, cause }
}
