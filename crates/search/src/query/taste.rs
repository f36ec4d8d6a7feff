//! What a shopper likes raises a hit, and hides none.

use super::{hits::Found, limits::price_range};
use crate::{
    Index, Taste,
    intent::PriceBounds,
    language::{Reading, Role},
    options::colors_in,
    token::{self, tokenize},
};

/// What each liking adds to a score whose best is 1.
const BRAND_BONUS: f32 = 0.3;
const PRICE_BONUS: f32 = 0.2;
const COLOR_BONUS: f32 = 0.1;
const STORE_BONUS: f32 = 0.1;

/// Raises the hits that suit `taste`. Returns the part of it that raised any.
pub(super) fn apply(index: &Index, taste: &Taste, found: &mut [Found]) -> Taste {
    let tables = &index.listings;
    let mut raise = |bonus: f32, suits: &dyn Fn(&Found) -> bool| {
        let suited = found.iter_mut().filter(|found| suits(found));
        suited.map(|found| found.candidate.score += bonus).count() > 0
    };
    let listing = |found: &Found| index.listing(&found.candidate);
    let brand = taste.brand.clone().filter(|brand| {
        let positions = index.brands_named(&token::key(brand, ""));
        raise(BRAND_BONUS, &|found| {
            listing(found).brand().is_some_and(|brand| positions.contains(&brand))
        })
    });
    let color = taste.color.clone().filter(|color| {
        let tokens = tokenize(color);
        let colors = colors_in(Reading::detect(&tokens, ""), &tokens, Role::option_color);
        raise(COLOR_BONUS, &|found| {
            tables
                .options_of(listing(found))
                .any(|option| tables.options[option as usize].colors & colors != 0)
        })
    });
    let store = taste.store.clone().filter(|store| {
        let position = tables.stores.get_index_of(store).filter(|_| tables.stores.len() > 1);
        raise(STORE_BONUS, &|found| Some(listing(found).store as usize) == position)
    });
    let bounds =
        PriceBounds { min: taste.min_price, max: taste.max_price, currency: taste.currency };
    let is_priced = bounds.is_set() && {
        let ranges: Vec<_> =
            tables.currencies.iter().map(|currency| price_range(bounds, *currency)).collect();
        raise(PRICE_BONUS, &|found| {
            let range = ranges[listing(found).currency as usize].as_ref();
            found.fit.price > 0 && range.is_some_and(|range| range.contains(&found.fit.price))
        })
    };
    let prices = if is_priced { taste.clone() } else { Taste::default() };
    Taste { brand, color, store, ..prices }
}
