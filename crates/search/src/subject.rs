//! What a request, or a product, is about. A caller that knows the shopper decides from this what
//! to add to a search, and what to learn from a purchase.

use shopwright_domain::{Product, Variant};

use crate::{
    Index, IndexError, Request, Sort,
    index::{Name, classify},
    intent::{Excluded, Part},
    language::{Concept, Mention, Reading, Role},
    options::{Size, Topic, size_system},
    query::Query,
    token::{Gap, Kind},
};

/// Who buys for these buys for someone else.
const DEPENDANTS: [&str; 6] = ["kids", "baby", "newborn", "pet", "dog", "cat"];

/// What a request settles by itself.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Subject {
    /// The ids of the concepts that it seeks, wider ones included: `sneakers`, `shoes`.
    pub kinds: Vec<&'static str>,
    /// It is for a child, a relative or a gift.
    pub for_someone_else: bool,
    /// It names a size, or something that may be one.
    pub size: bool,
    /// It names or excludes a brand.
    pub brand: bool,
    /// It names or excludes a colour.
    pub color: bool,
    /// It bounds the price.
    pub price: bool,
    /// It names that price's currency.
    pub currency: bool,
    /// It asks for an order other than relevance.
    pub order: bool,
}

/// What one variant of a product is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Article {
    /// The ids of the concepts that it is, wider ones included.
    pub kinds: Vec<&'static str>,
    /// It is made for children or pets.
    pub for_dependants: bool,
    /// Its size, with the system if that is known: `EU 42`.
    pub size: Option<String>,
}

pub(crate) fn names_dependants<'a>(mut senses: impl Iterator<Item = &'a Concept>) -> bool {
    senses.any(|sense| sense.lineage().any(|concept| DEPENDANTS.contains(&concept.id())))
}

impl Index {
    /// Reads `request` without searching.
    pub fn subject(&self, request: &Request) -> Result<Subject, IndexError> {
        let query = Query::understand(self, request)?;
        let parsed = &query.parsed;
        let category =
            request.category.as_deref().map(|text| Name::new(Reading::of_text(text), text));
        let of_category = category.iter().flat_map(|name| &name.mentions);
        let sought: Vec<&Mention> = match parsed.heads.as_slice() {
            [] => of_category.clone().rfind(|mention| mention.is_product()).into_iter().collect(),
            heads => heads.iter().collect(),
        };
        let filters_by =
            |topic| request.attributes.iter().any(|(name, _)| Topic::of(name) == topic);
        let excludes = |is_it: fn(&Excluded) -> bool| {
            parsed.excluded.iter().any(|exclusion| is_it(&exclusion.what))
        };
        Ok(Subject {
            kinds: sought
                .iter()
                .flat_map(|head| head.senses[0].lineage())
                .map(Concept::id)
                .collect(),
            for_someone_else: query.is_for_someone_else()
                || names_dependants(of_category.flat_map(|m| &m.senses)),
            size: !parsed.sizes.is_empty()
                || !parsed.possible_sizes.is_empty()
                || filters_by(Topic::Size),
            brand: request.brand.is_some()
                || parsed.words.iter().any(|word| word.part == Part::Brand)
                || excludes(|what| *what == Excluded::Brand),
            color: parsed.colors != 0
                || filters_by(Topic::Color)
                || excludes(|what| matches!(what, Excluded::Color(_))),
            price: parsed.price.is_set() || request.min_price.or(request.max_price).is_some(),
            currency: parsed.price.currency.or(request.currency).is_some(),
            order: request.sort.or(parsed.sort).unwrap_or_default() != Sort::Relevance,
        })
    }
}

impl Article {
    /// Reads the title, the category, and the options or attributes.
    pub fn of(product: &Product, variant: &Variant) -> Self {
        let reading = Reading::of_text(&format!("{} {}", product.title, product.description));
        let title = Name::new(reading, &product.title);
        let category: Vec<Name> =
            product.category.iter().map(|level| Name::new(reading, level)).collect();
        let mut properties = variant.options.iter().chain(&product.attributes);
        let size = match properties.find(|(name, _)| Topic::of(name) == Topic::Size) {
            Some((name, value)) => {
                <[Size; 1]>::try_from(Size::of_option(reading, name, value)).ok().map(|[only]| only)
            }
            None => size_in_title(reading, &title),
        };

        let mentions = category.iter().chain([&title]).flat_map(|name| &name.mentions);
        Self {
            kinds: classify(reading, &title, &category).0.into_iter().map(Concept::id).collect(),
            for_dependants: names_dependants(mentions.flat_map(|mention| &mention.senses)),
            size: size.map(|size| size.or_in(size_system(product)).to_string()),
        }
    }
}

/// After the word for it, with a system, or set off at the end as in "Tee (M)". The 90 of
/// "Air Max 90" is none.
fn size_in_title(reading: Reading, Name { tokens, .. }: &Name) -> Option<Size> {
    (1..tokens.len()).find_map(|position| {
        let (size, length) = Size::read(reading, &tokens[position..])?;
        let is_named = reading.starts_with(&tokens[position - 1..], &Role::Size).is_some()
            || reading.starts_with(&tokens[position + length..], &Role::Size).is_some();
        let is_plausible = tokens[position].kind == Kind::Word
            || size.label.parse().is_ok_and(|n: f32| (30.0..=60.0).contains(&n));
        let is_set_off =
            tokens[position].gap >= Gap::Dash && position + length == tokens.len() && is_plausible;
        (is_named || is_set_off || size.system.is_some()).then_some(size)
    })
}

#[cfg(test)]
mod tests {
    use shopwright_domain::{Currency, Money};

    use super::*;

    #[test]
    fn a_size_is_read_from_a_name_only_where_it_is_marked() {
        for (title, size) in [
            ("Runner Sneakers size 42", Some("42")),
            ("Runner Sneakers, US 9.5", Some("US 9.5")),
            ("Кеды белые, 41 размер", Some("41")),
            ("Linen Shirt (XL)", Some("XL")),
            ("Air Max 90 Sneakers", None),
            ("Runner Sneakers - 2024", None),
        ] {
            let product =
                Product::new("s".parse().unwrap(), "1", title, Money::zero(Currency::USD));
            assert_eq!(
                Article::of(&product, &product.variants[0]).size.as_deref(),
                size,
                "{title}"
            );
        }
    }
}
