//! Picks the one variant that a shopper means, or says which there are. It never guesses.

use indexmap::IndexSet;
use shopwright_domain::{Attributes, Product, Variant, VariantId, label};
use shopwright_search::{same_option_name, same_option_value};

use crate::{
    Code, Item, ShopError,
    message::{list, quoted},
    offers::Offers,
};

const MAX_LISTED: usize = 40;

type Entry<'a> = (VariantId, &'a Variant);

/// `settled` are the options that the search fixed; what `item` says goes before them.
pub(crate) fn pick<'a>(
    product: &'a Product,
    item: &Item,
    settled: &Attributes,
    offers: &Offers,
) -> Result<Entry<'a>, ShopError> {
    let all: Vec<Entry<'_>> = product.variants_by_id().collect();
    let mut fitting = all.clone();
    let mut stated_names = Vec::new();
    if let Some(named) = item.variant.as_deref().map(str::trim) {
        let is_named =
            |(id, variant): &Entry<'_>| id.to_string() == named || variant.source_id == named;
        let by_id = fitting.iter().any(is_named);
        fitting.retain(
            |entry| if by_id { is_named(entry) } else { entry.1.sku.as_deref() == Some(named) },
        );
    }
    for (name, value) in &item.options {
        let accepted = accepted_values(product, name, value);
        let has = |options: &Attributes| options.iter().any(|option| accepted.contains(&option));
        fitting.retain(|(_, variant)| has(&variant.options) || has(&product.attributes));
        stated_names.extend(accepted.iter().map(|(name, _)| *name));
    }
    if item.variant.is_none() {
        for (name, value) in settled.iter().filter(|(name, _)| !stated_names.contains(name)) {
            fitting.retain(|(_, variant)| variant.options.get(name) == Some(value));
        }
    }

    let in_stock = |entries: &[Entry<'a>]| -> Vec<Entry<'a>> {
        entries
            .iter()
            .copied()
            .filter(|(_, variant)| offers.stock(product, variant).any())
            .collect()
    };
    let (available, fitting_available) = (in_stock(&all), in_stock(&fitting));
    let title = &product.title;
    let (code, message) = match (fitting.as_slice(), fitting_available.as_slice()) {
        ([only], [_]) => return Ok(*only),
        _ if available.is_empty() => {
            (Code::OutOfStock, message!("product_sold_out", title = title))
        }
        ([], _) => {
            let options = item.options.iter().map(|(name, value)| [name.as_str(), value].join("="));
            let wanted = quoted(&list(item.variant.clone().into_iter().chain(options)));
            let variants = describe(&available);
            (
                Code::VariantRequired,
                message!("variant_unknown", title = title, wanted = wanted, variants = variants),
            )
        }
        ([(_, first), others @ ..], []) => {
            let mut shared = first.options.clone();
            shared.retain(|name, value| {
                others.iter().all(|(_, other)| other.options.get(name) == Some(value))
            });
            let (item, variants) = (label(title, &shared), describe(&available));
            (Code::OutOfStock, message!("variant_sold_out", item = item, variants = variants))
        }
        (_, open) => (
            Code::VariantRequired,
            message!("variant_open", title = title, variants = describe(open)),
        ),
    };
    Err(code.because(message))
}

/// The product's own options and attributes that `name=value` stands for. A name or value that is
/// spelled the same shuts out those that only mean the same, and an option an attribute.
fn accepted_values<'a>(
    product: &'a Product,
    name: &str,
    value: &str,
) -> Vec<(&'a String, &'a String)> {
    let is_same = |one: &str, other: &str| one.trim().to_lowercase() == other.to_lowercase();
    let options: IndexSet<_> =
        product.variants.iter().flat_map(|variant| &variant.options).collect();
    let named = |among: Vec<(&'a String, &'a String)>| {
        best_of(
            among,
            |(own, _)| is_same(name, own),
            |(own, _)| name.is_empty() || same_option_name(name, own),
        )
    };
    let mut candidates = named(options.into_iter().collect());
    if candidates.is_empty() {
        candidates = named(product.attributes.iter().collect());
    }
    best_of(
        candidates,
        |(_, own)| is_same(value, own),
        |(name, own)| same_option_value(name, value, own),
    )
}

fn best_of<T>(mut items: Vec<T>, exact: impl Fn(&T) -> bool, loose: impl Fn(&T) -> bool) -> Vec<T> {
    let has_exact = items.iter().any(&exact);
    items.retain(|item| if has_exact { exact(item) } else { loose(item) });
    items
}

fn describe(variants: &[Entry<'_>]) -> String {
    let describe = |(id, variant): &Entry<'_>| {
        let is_distinct =
            variants.iter().filter(|(_, other)| other.options == variant.options).count() == 1;
        let options = variant.options.iter().map(|(name, value)| format!("{name}={value}"));
        let id = (!is_distinct || variant.options.is_empty()).then(|| format!("variantId={id}"));
        list(options.chain(id))
    };
    let more =
        (variants.len() > MAX_LISTED).then(|| format!("… (+{})", variants.len() - MAX_LISTED));
    variants.iter().take(MAX_LISTED).map(describe).chain(more).collect::<Vec<_>>().join("; ")
}
