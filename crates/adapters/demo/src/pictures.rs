//! The demo's pictures: one drawing for each kind of product, tinted in each of its colours.

use std::{collections::HashMap, sync::LazyLock};

use data_encoding::BASE64;
use include_dir::{Dir, include_dir};
use indexmap::IndexSet;
use shopwright_domain::Product;

static DRAWINGS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/pictures");
static TINTS: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../pictures/colors.json")).unwrap_or_default()
});
const NO_COLOR: &str = "#7f9c96";

/// They are `data:` links, so the demo needs no host for them.
pub(crate) fn of(product: &Product, kind: &str) -> Vec<String> {
    let drawing = DRAWINGS.get_file(format!("{kind}.svg")).and_then(|file| file.contents_utf8());
    let described =
        product.variants.iter().map(|variant| &variant.options).chain([&product.attributes]);
    let colors = described.filter_map(|it| it.get("color").or(it.get("цвет")));
    let mut tints: IndexSet<&str> =
        colors.filter_map(|it| TINTS.get(&it.to_lowercase())).map(|it| &**it).collect();
    if tints.is_empty() {
        tints.insert(NO_COLOR);
    }
    let tinted =
        tints.into_iter().filter_map(|tint| Some(drawing?.trim().replace("currentColor", tint)));
    tinted
        .map(|svg| format!("data:image/svg+xml;base64,{}", BASE64.encode(svg.as_bytes())))
        .collect()
}
