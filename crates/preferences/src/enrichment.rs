//! Which preferences fit a search. What the query states always goes first.

use jiff::Timestamp;

use crate::{Key, Preference, Profile};

/// Which of a shopper's sizes a product takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum ProductDomain {
    /// The shoe size.
    Shoes,
    /// The apparel size.
    Clothes,
    /// Neither.
    #[default]
    Other,
}

impl ProductDomain {
    /// `kinds` are the ids of the concepts that something is, wider ones included.
    pub fn of(kinds: &[&str]) -> Self {
        let is_any = |ids: &[&str]| ids.iter().any(|id| kinds.contains(id));
        // Socks, tights and bras have sizes of their own.
        match (
            is_any(&["shoes"]),
            is_any(&["clothing"]),
            is_any(&["accessory", "socks", "tights", "bra"]),
        ) {
            (true, false, false) => Self::Shoes,
            (false, true, false) => Self::Clothes,
            _ => Self::Other,
        }
    }

    pub(crate) fn size_key(self) -> Option<Key> {
        match self {
            Self::Shoes => Some(Key::ShoeSize),
            Self::Clothes => Some(Key::ApparelSize),
            Self::Other => None,
        }
    }
}

/// What a search settles by itself.
#[derive(Debug, Clone, Copy, Default)]
pub struct Stated {
    /// What it seeks.
    pub domain: ProductDomain,
    /// It is for someone else.
    pub for_someone_else: bool,
    /// It names a size.
    pub size: bool,
    /// It names or excludes a brand.
    pub brand: bool,
    /// It names or excludes a colour.
    pub color: bool,
    /// It bounds the price.
    pub price: bool,
    /// It names that price's currency.
    pub currency: bool,
    /// It names a store.
    pub store: bool,
    /// It asks for an order other than relevance.
    pub order: bool,
}

/// The preferences to apply to one search.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Enrichment {
    /// These exclude products.
    pub filters: Vec<Preference>,
    /// These only raise products.
    pub tastes: Vec<Preference>,
}

impl Profile {
    /// What this profile adds to a search.
    pub fn enrich(&self, stated: Stated, now: Timestamp) -> Enrichment {
        let get = |(key, fits): (Option<Key>, bool)| self.get(&key.filter(|_| fits)?, now).cloned();
        let is_own = !stated.for_someone_else;
        let filters = [
            (stated.domain.size_key(), is_own && !stated.size),
            // The money is the shopper's, whoever gets the goods.
            (Some(Key::Currency), stated.price && !stated.currency),
        ];
        let tastes = [
            (Key::Brand, stated.brand),
            (Key::Color, stated.color),
            (Key::MinPrice, stated.price),
            (Key::MaxPrice, stated.price),
            (Key::FavoriteStore, stated.store),
        ];
        let tastes =
            tastes.map(|(key, is_stated)| (Some(key), is_own && !stated.order && !is_stated));
        Enrichment {
            filters: filters.into_iter().filter_map(get).collect(),
            tastes: tastes.into_iter().filter_map(get).collect(),
        }
    }
}
