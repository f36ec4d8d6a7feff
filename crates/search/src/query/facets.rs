//! Counts the values by which hits can be narrowed.

use std::cmp::Reverse;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::{
    Facet,
    index::{Listing, Listings},
    intent::Parsed,
    options::Topic,
};

const MAX_FACETS: usize = 8;
const MAX_VALUES: usize = 20;

/// Counts by row in a table, and remembers which rows it has met.
struct Counter {
    counts: Vec<u32>,
    met: Vec<usize>,
}

impl Counter {
    fn new(rows: usize) -> Self {
        Self { counts: vec![0; rows], met: Vec::new() }
    }

    fn add(&mut self, row: u32, hits: u32) {
        let count = &mut self.counts[row as usize];
        if *count == 0 {
            self.met.push(row as usize);
        }
        *count += hits;
    }

    /// The `most` commonest, in that order.
    fn ranked(self, most: usize) -> impl Iterator<Item = (usize, u32)> {
        let mut met = Vec::from_iter(self.met.iter().map(|row| (Reverse(self.counts[*row]), *row)));
        if most < met.len() {
            met.select_nth_unstable(most);
            met.truncate(most);
        }
        met.sort_unstable();
        met.into_iter().map(|(Reverse(count), row)| (row, count))
    }

    fn into_facet(self, name: &str, value: impl Fn(usize) -> String) -> Facet {
        let values = self.ranked(MAX_VALUES).map(|(row, count)| (value(row), count));
        Facet { name: name.into(), values: values.collect() }
    }
}

/// A colour or a size in the `query` holds together with any that is chosen, so it has no facet.
pub(super) fn count<'a>(
    tables: &Listings,
    query: &Parsed,
    hits: impl Iterator<Item = &'a Listing>,
) -> Vec<Facet> {
    let sizes = [
        tables.stores.len(),
        tables.categories.len(),
        tables.brands.len(),
        tables.option_sets.len(),
        tables.options.len(),
    ];
    let [mut stores, mut categories, mut brands, mut option_sets, mut options] =
        sizes.map(Counter::new);
    for listing in hits {
        stores.add(listing.store, 1);
        if let Some(category) = listing.category() {
            categories.add(category, 1);
        }
        if let Some(brand) = listing.brand() {
            brands.add(brand, 1);
        }
        option_sets.add(listing.option_set, 1);
    }
    for set in option_sets.met {
        for option in &tables.option_sets[set] {
            options.add(*option, option_sets.counts[set]);
        }
    }
    let mut by_name: IndexMap<&str, Vec<(String, u32)>, RandomState> = IndexMap::default();
    for (row, count) in options.ranked(usize::MAX) {
        let is_open = |topic| match topic {
            Topic::Color => query.colors == 0,
            Topic::Size => query.sizes.is_empty(),
            Topic::Other => true,
        };
        let option =
            tables.options.get_index(row).filter(|(_, it)| is_open(it.topic)).map(|(key, _)| key);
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
