//! Counts the values by which hits can be narrowed.

use std::cmp::Reverse;

use indexmap::IndexMap;

use crate::{
    Facet,
    index::{Listing, Listings},
};

const MAX_FACETS: usize = 8;
const MAX_VALUES: usize = 20;

/// Counts by place in a table, and remembers which places it has met.
struct Counter {
    counts: Vec<u32>,
    met: Vec<usize>,
}

impl Counter {
    fn new(places: usize) -> Self {
        Self { counts: vec![0; places], met: Vec::new() }
    }

    fn add(&mut self, place: u32) {
        let count = &mut self.counts[place as usize];
        if *count == 0 {
            self.met.push(place as usize);
        }
        *count += 1;
    }

    /// The most common first.
    fn ranked(mut self) -> impl Iterator<Item = (usize, u32)> {
        self.met.sort_unstable_by_key(|place| (Reverse(self.counts[*place]), *place));
        self.met.into_iter().map(move |place| (place, self.counts[place]))
    }

    fn into_facet(self, name: &str, value: impl Fn(usize) -> String) -> Facet {
        let values = self.ranked().take(MAX_VALUES).map(|(place, count)| (value(place), count));
        Facet { name: name.into(), values: values.collect() }
    }
}

pub(super) fn count<'a>(tables: &Listings, hits: impl Iterator<Item = &'a Listing>) -> Vec<Facet> {
    let [mut stores, mut categories, mut brands, mut options] =
        [tables.stores.len(), tables.categories.len(), tables.brands.len(), tables.options.len()]
            .map(Counter::new);
    for listing in hits {
        stores.add(listing.store);
        listing.category.into_iter().for_each(|category| categories.add(category));
        listing.brand.into_iter().for_each(|brand| brands.add(brand));
        tables.options_of(listing).for_each(|option| options.add(option));
    }
    let mut by_name: IndexMap<&str, Vec<(String, u32)>> = IndexMap::new();
    for (place, count) in options.ranked() {
        let option = tables.options.get_index(place).map(|(key, _)| key);
        if let Some((name, value, _)) = option.filter(|(name, ..)| !name.is_empty()) {
            let values = by_name.entry(name).or_default();
            // One value may stand under several size systems.
            if let Some((_, so_far)) = values.iter_mut().find(|(known, _)| known == value) {
                *so_far += count;
            } else if values.len() < MAX_VALUES {
                values.push((value.clone(), count));
            }
        }
    }
    let own = [
        stores.into_facet("store", |store| tables.stores[store].to_string()),
        categories.into_facet("category", |category| tables.categories[category].join(" > ")),
        brands.into_facet("brand", |brand| tables.brands[brand].clone()),
    ];
    let of_options = by_name.into_iter().map(|(name, values)| Facet { name: name.into(), values });
    // One value narrows nothing.
    own.into_iter()
        .chain(of_options)
        .filter(|facet| facet.values.len() > 1)
        .take(MAX_FACETS)
        .collect()
}
