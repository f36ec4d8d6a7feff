//! One thing, written as different people write it.

#![expect(clippy::unwrap_used, reason = "the helpers of tests")]

use shopwright_domain::{Currency, Money, Product};
use shopwright_search::{Index, Match, Request};

/// Each product is a title, and may go on with `|brand` and `|sku`.
fn index_of(products: &[&str]) -> Index {
    let product = |line: &&str| {
        let mut parts = line.split('|');
        let title = parts.next().unwrap();
        let price = Money::from_minor(100, Currency::EUR).unwrap();
        let mut product = Product::new("shop".parse().unwrap(), title, title, price);
        product.brand = parts.next().filter(|it| !it.is_empty()).map(String::from);
        product.variants[0].sku = parts.next().map(String::from);
        product.source_id = title.bytes().map(usize::from).sum::<usize>().to_string();
        product.variants[0].source_id.clone_from(&product.source_id);
        product
    };
    Index::from_products(&Vec::from_iter(products.iter().map(product))).unwrap()
}

/// Each query fully matches exactly the products at its positions.
fn check(products: &[&str], queries: &[(&str, &[usize])]) {
    let index = index_of(products);
    for (query, positions) in queries {
        let hits = index.search(&Request::new(*query)).unwrap().hits;
        let mut found = Vec::from_iter(
            hits.into_iter().filter(|it| it.matched <= Match::AllWords).map(|it| it.title),
        );
        let mut expected =
            Vec::from_iter(positions.iter().map(|it| products[*it].split('|').next().unwrap()));
        found.sort();
        expected.sort_unstable();
        assert_eq!(found, expected, "{query}");
    }
}

#[test]
fn a_fraction_is_one_number_and_a_quote_mark_is_an_inch() {
    check(
        &[
            "Hex Key 1/4 in.",
            "Hex Key 1-1/4 in.",
            "Hex Key 4 in.",
            "Hex Key 3/8 in.",
            "Monitor 27\"",
            "Monitor 24 inch",
            "Cream 1/4 L",
            "Cream 4 L",
        ],
        &[
            ("4 inch hex key", &[2]),
            ("1/4 inch hex key", &[0]),
            ("¼\" hex key", &[0]),
            ("1 1/4 hex key", &[1]),
            ("1¼ in hex key", &[1]),
            ("0.375 inch hex key", &[3]),
            ("27 inch monitor", &[4]),
            ("24” monitor", &[5]),
            ("cream 250 ml", &[6]),
        ],
    );
}

#[test]
fn a_plus_and_a_sharp_tell_products_apart() {
    check(
        &[
            "Orbit X9+ Tablet",
            "Orbit X9 Tablet",
            "Learning C++",
            "Learning C#",
            "Learning C",
            "Salt+Pepper Mill",
        ],
        &[
            ("orbit x9+", &[0]),
            ("orbit x9 plus", &[0]),
            ("learning c++", &[2]),
            ("c#", &[3]),
            ("salt pepper mill", &[5]),
        ],
    );
}

#[test]
fn a_hyphen_may_be_left_out() {
    check(
        &[
            "Gear Oil 75W-90",
            "Gear Oil 80W-90",
            "USB-B Lead",
            "Desk Switch|D-Link",
            "Screw M6x20",
            "Screw M5x20",
        ],
        &[
            ("75w90", &[0]),
            ("usbb", &[2]),
            ("dlink", &[3]),
            ("screw m6", &[4]),
            ("screw m5 x 20", &[5]),
        ],
    );
}

#[test]
fn the_start_or_a_part_of_a_sku_finds_it_unless_it_is_a_whole_one() {
    check(
        &[
            "Red Rake||RK-MAX400-RED",
            "Blue Rake||RK-MAX400-BLU",
            "Latch||5520117",
            "Latch Spring||5520117-2",
            "Bolt||6630228-1",
        ],
        &[
            ("RK-MAX400", &[0, 1]),
            ("max400", &[0, 1]),
            ("5520117", &[2]),
            ("6630228", &[4]),
            ("400", &[]),
        ],
    );
}

#[test]
fn either_script_finds_the_other() {
    check(
        &[
            "Батарейка CR2032",
            "Конверт С5",
            "Конверт С4",
            "Утюг Philips",
            "Утюг Tefal",
            "Винт М6х20||ВН-620К",
            "Пила Bosch",
        ],
        &[
            ("конверт c5", &[1]),
            ("винт M6x20", &[5]),
            ("BH-620K", &[5]),
            ("утюг филипс", &[3]),
            ("пила бош", &[6]),
            ("rjydthn", &[1, 2]),
            ("еуафд", &[4]),
        ],
    );
}

#[test]
fn one_letter_is_forgiven_in_a_small_catalog_and_in_a_colour() {
    check(
        &["Green Towel", "Purple Towel", "Back Brush", "Corner Sofa", "Wool Scarf"],
        &[
            ("towal", &[0, 1]),
            ("pruple towel", &[1]),
            ("grene towel", &[0]),
            ("coutch", &[3]),
            ("skarf", &[4]),
        ],
    );
}
