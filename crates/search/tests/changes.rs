//! An index that is changed in place finds what one built from the same products finds.

#![expect(clippy::unwrap_used, reason = "the helpers of tests")]

use std::collections::BTreeMap;

use proptest::{prelude::*, test_runner::RngSeed};
use shopwright_domain::{Currency, Money, Product, Stock};
use shopwright_search::{Change, Index, IndexBuilder, Request};

const NOUNS: [&str; 6] = ["oak table", "red chair", "floor lamp", "wool rug", "zarf", "blue mug"];

fn product(id: u8, noun: usize, cents: i64, units: u32) -> Product {
    let price = Money::from_minor(cents, Currency::USD).unwrap();
    let mut product = Product::new("shop".parse().unwrap(), format!("p{id}"), NOUNS[noun], price);
    product.brand = Some(format!("Maker{noun}"));
    product.category = vec![format!("Room {}", noun % 3)];
    product.variants[0].stock = Stock::Units(units);
    product
}

fn answers(index: &Index) -> impl PartialEq + std::fmt::Debug + use<> {
    let answer = |query: &str| {
        let results = index.search(&Request { limit: 50, ..Request::new(query) }).unwrap();
        let hits = results.hits.into_iter();
        let hits = hits.map(|hit| (hit.source_id, (hit.title, hit.price, hit.in_stock, hit.brand)));
        let facets = results.facets.into_iter().map(|it| (it.name, BTreeMap::from_iter(it.values)));
        (BTreeMap::from_iter(hits), BTreeMap::from_iter(facets))
    };
    let store = "shop".parse().unwrap();
    let categories =
        Vec::from_iter(index.categories(&store).into_iter().map(|(path, n)| (path.to_vec(), n)));
    let queries = ["", "table", "zarf", "red chair under $5", "lamp in stock", "floor lmap"];
    (queries.map(answer), index.len(), index.units_in(&store), categories)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn changes_in_place_equal_a_rebuild(
        steps in prop::collection::vec((0..12_u8, 0..7_usize, 1..1_000_i64, 0..3_u32), 1..30),
    ) {
        let mut products = BTreeMap::from_iter((0..8).map(|id| (id, product(id, id as usize % 4, 300, 1))));
        let folder = tempfile::tempdir().unwrap();
        let mut builder = IndexBuilder::in_folder(folder.path()).unwrap();
        builder.add(&Vec::from_iter(products.values().cloned())).unwrap();
        builder.finish().unwrap();
        let mut index = Index::open(folder.path()).unwrap();
        for (id, noun, cents, units) in steps {
            let change = if noun < NOUNS.len() {
                products.insert(id, product(id, noun, cents, units));
                index.change_to(products[&id].clone())
            } else {
                products.remove(&id);
                Change::gone(product(id, 0, 1, 1).id())
            };
            index.apply(vec![change]).unwrap();
        }
        let rebuilt = Index::from_products(&Vec::from_iter(products.into_values())).unwrap();
        prop_assert_eq!(answers(&index), answers(&rebuilt));
    }
}

#[test]
fn a_new_price_is_no_change_to_the_text() {
    let index = Index::from_products(&[product(1, 0, 100, 1)]).unwrap();
    assert!(!index.change_to(product(1, 0, 200, 0)).is_to_text());
    assert!(index.change_to(product(1, 1, 100, 1)).is_to_text());
}
