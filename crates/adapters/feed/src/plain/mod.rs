//! The plain catalog: `id`, `title`, `price` and more, as CSV or JSON Lines.

mod csv;
mod json;
mod products;
mod row;

use shopwright_domain::{CatalogEntry, Currency, StoreId};

pub(crate) fn read(
    text: String,
    store: &StoreId,
    currency: Currency,
) -> Result<Vec<CatalogEntry>, String> {
    let rows = match text.trim_start().chars().next() {
        None => return Err("the file is empty".into()),
        Some('<') => return Err("this is XML or a web page, not CSV or JSON Lines".into()),
        Some('{' | '[') => json::rows(&text),
        Some(_) => csv::rows(&text)?,
    };
    drop(text);
    Ok(products::assemble(rows, store, currency))
}
