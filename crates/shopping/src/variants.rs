//! Picks the one variant that a shopper means, or says which there are. It never guesses.

use indexmap::IndexSet;
use shopwright_domain::{Attributes, Product, Variant, VariantId, label};
use shopwright_search::{same_option_name, same_option_value};

use crate::{
    facts::{Refusal, echo},
    offers::Offers,
};

const MAX_LISTED: usize = 40;

type Entry<'a> = (VariantId, &'a Variant);

/// What a shopper has said about a variant.
#[derive(Clone, Copy)]
pub(crate) struct Wish<'a> {
    /// Its id, the store's own id for it, or its SKU.
    pub(crate) variant: Option<&'a str>,
    pub(crate) options: &'a [(String, String)],
    /// The options that a search fixed. What is said outright goes before them.
    pub(crate) settled: &'a Attributes,
}

pub(crate) fn pick<'a>(
    product: &'a Product,
    wish: Wish<'_>,
    offers: &Offers,
) -> Result<Entry<'a>, Refusal> {
    let id = product.id();
    let is_in_stock = |(_, variant): &Entry<'a>| offers.stock(id, variant).any();
    let fitting = fitting(product, wish);
    if let [only] = fitting[..]
        && is_in_stock(&only)
    {
        return Ok(only);
    }

    let title = product.title.clone();
    let available = Vec::from_iter(product.variants_by_id().filter(is_in_stock));
    let open = Vec::from_iter(fitting.iter().copied().filter(is_in_stock));
    Err(match fitting.as_slice() {
        _ if available.is_empty() => Refusal::ProductSoldOut { title },
        [] => {
            let options = wish.options.iter().map(|(name, value)| format!("{name}={value}"));
            let wanted = Vec::from_iter(wish.variant.map(String::from).into_iter().chain(options));
            Refusal::VariantUnknown {
                title,
                wanted: echo(&wanted.join(", ")),
                variants: describe(&available),
            }
        }
        [(_, first), others @ ..] if open.is_empty() => {
            let mut shared = first.options.clone();
            shared.retain(|name, value| {
                others.iter().all(|(_, other)| other.options.get(name) == Some(value))
            });
            Refusal::VariantSoldOut { item: label(&title, &shared), variants: describe(&available) }
        }
        _ => Refusal::VariantOpen { title, variants: describe(&open) },
    })
}

fn fitting<'a>(product: &'a Product, wish: Wish<'_>) -> Vec<Entry<'a>> {
    let mut fitting = Vec::from_iter(product.variants_by_id());
    if let Some(named) = wish.variant.map(str::trim) {
        let as_id = named.parse().ok();
        let has_id = |(id, variant): &Entry<'_>| Some(*id) == as_id || variant.source_id == named;
        let has_sku = |(_, variant): &Entry<'_>| variant.sku.as_deref() == Some(named);
        fitting = best_of(fitting, has_id, has_sku);
    }
    let mut stated_names = Vec::new();
    for (name, value) in wish.options {
        let accepted = accepted_values(product, name, value);
        let has = |options: &Attributes| options.iter().any(|option| accepted.contains(&option));
        if !has(&product.attributes) {
            fitting.retain(|(_, variant)| has(&variant.options));
        }
        stated_names.extend(accepted.iter().map(|(name, _)| *name));
    }
    if wish.variant.is_none() {
        for (name, value) in wish.settled.iter().filter(|(name, _)| !stated_names.contains(name)) {
            fitting.retain(|(_, variant)| variant.options.get(name) == Some(value));
        }
    }
    fitting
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

/// Each variant as the arguments that pick it.
fn describe(variants: &[Entry<'_>]) -> Vec<String> {
    let mut described = Vec::new();
    for (id, variant) in variants.iter().take(MAX_LISTED) {
        let mut parts =
            Vec::from_iter(variant.options.iter().map(|(name, value)| format!("{name}={value}")));
        let has_twin = variants
            .iter()
            .any(|(other_id, other)| other_id != id && other.options == variant.options);
        if has_twin || parts.is_empty() {
            parts.push(format!("variantId={id}"));
        }
        described.push(parts.join(", "));
    }
    if variants.len() > MAX_LISTED {
        described.push(format!("… (+{})", variants.len() - MAX_LISTED));
    }
    described
}
