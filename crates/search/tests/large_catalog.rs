//! What search does only among thousands of products.
#![expect(clippy::unwrap_used, reason = "this is a test")]

use std::collections::HashMap;

use shopwright_domain::{Currency, Money, Product};
use shopwright_search::{Index, Meaning, Request, Results, Sort, Vector, Vectors};

/// A workshop's catalog, in which "steel" and "white" are common and one product is an oil.
fn workshop() -> Index {
    let common = (0..3_000).map(|n| {
        format!("{} {} {n}", ["Steel", "White Steel", "Brass"][n % 3], ["Hammer", "Ladder"][n % 2])
    });
    let rare = ["Steel Trellis Arch", "Wooden Trellis Arch", "Fuser Oil"].map(String::from);
    let price = Money::from_minor(500, Currency::USD).unwrap();
    let product =
        |title: String| Product::new("shop".parse().unwrap(), title.clone(), title, price);
    Index::from_products(&Vec::from_iter(common.chain(rare).map(product))).unwrap()
}

fn titles(results: &Results) -> Vec<&str> {
    results.hits.iter().map(|hit| hit.title.as_str()).collect()
}

#[test]
fn a_common_word_still_counts_and_still_finds() {
    let index = workshop();
    let search = |query: &str| index.search(&Request::new(query)).unwrap();
    assert_eq!(
        titles(&search("steel trellis arch")),
        ["Steel Trellis Arch", "Wooden Trellis Arch"]
    );
    assert_eq!(search("steel").total, 2_001);
    assert_eq!(search("brass steel hammer").total, 1_500);
    assert_eq!(search("white steel hammer").total, 500);
}

#[test]
fn a_rare_kind_answers_only_a_query_that_is_close_to_it_in_meaning() {
    let index = workshop();
    let mut vectors = Vectors::new(index.text_count());
    for (number, text) in index.texts().enumerate() {
        let is_oil = text.to_lowercase().contains("oil");
        vectors.set(number, &Vector::from_floats(&[f32::from(is_oil), f32::from(!is_oil), 0.0]));
    }
    let search = |query: &str, vector: Option<[f32; 3]>| {
        let vector = vector.map(|values| Vector::from_floats(&values));
        let min_similarity = Meaning::DEFAULT_MIN_SIMILARITY;
        let meaning = Meaning { vectors: &vectors, query: vector.as_ref(), min_similarity };
        index.search_with(&Request::new(query), Some(meaning), &HashMap::new()).unwrap()
    };
    assert_eq!(search("sesame oil", None).text_to_embed.as_deref(), Some("sesame oil"));
    assert_eq!(search("sesame oil", Some([0.4, 0.0, 1.0])).total, 0);
    assert_eq!(titles(&search("copier oil", Some([1.0, 0.0, 0.4]))), ["Fuser Oil"]);

    let in_the_shop = Request { store: "shop".parse().ok(), ..Request::new("sesame oil") };
    let meaning = Meaning { vectors: &vectors, query: None, min_similarity: 1.0 };
    let filtered = index.search_with(&in_the_shop, Some(meaning), &HashMap::new()).unwrap();
    assert_eq!(titles(&filtered), ["Fuser Oil"], "a filter leaves few of any kind");

    let of_a_common_kind = search("sturdy ladder", None);
    assert_eq!((of_a_common_kind.total, of_a_common_kind.text_to_embed), (1_500, None));
}

#[test]
fn pages_fit_together_in_every_order() {
    let price = |n: i64| Money::from_minor(1 + n * 7_919 % 500, Currency::USD).unwrap();
    let product = |n: i64| Product::new("shop".parse().unwrap(), n.to_string(), "Mug", price(n));
    let index = Index::from_products(&Vec::from_iter((0..1_000).map(product))).unwrap();
    for sort in [Sort::Relevance, Sort::PriceAscending, Sort::PriceDescending] {
        let page = |offset, limit| {
            index
                .search(&Request { sort: Some(sort), offset, limit, ..Request::new("mug") })
                .unwrap()
                .hits
        };
        let paged = Vec::from_iter((0..1_000).step_by(37).flat_map(|offset| page(offset, 37)));
        assert_eq!(paged, page(0, 1_000), "{sort:?}");
        assert_eq!(page(0, 1), paged[..1]);
        assert_eq!(page(0, 0), []);
    }
}
