//! Finding products by keywords, limits and order.

use crate::support::*;

const SEARCH: &str = "catalog_search_products";

#[tokio::test]
async fn sorts_and_bounds_apply_among_the_thing_sought_not_its_accessories() {
    let site = Site::feed(GADGETS);
    let client = site.stdio().await;
    assert_eq!(ids(&client.search("Cheapest laptop").await), ["l2", "l1", "l3", "l4"]);
    assert_eq!(ids(&client.search("best rated phone under $500").await), ["p3", "p1", "p4"]);
    assert_eq!(ids(&client.search("cheapest iphone").await), ["p1", "p2"]);
    assert_eq!(ids(&client.search("cheapest laptop sleeve").await), ["a1"]);
    let between =
        client.call(SEARCH, json!({ "query": "between 20 and 50", "sort": "price_asc" })).await;
    assert_eq!(column(&between["products"], "price"), [22.0, 24.0, 30.0, 35.0, 49.0]);
}

#[tokio::test]
async fn titles_alone_tell_a_thing_from_what_goes_with_it() {
    let site = Site::feed(
        "id,title,price\nprinter,Inkwell Laser Printer Pro,200\nribbon,Printer Ribbon,5\nphone,Zephyr 9,500\nlamp,Selfie Lamp for Zephyr,15\n",
    );
    let client = site.stdio().await;
    for (thing, ranked) in [("printer", ["printer", "ribbon"]), ("zephyr", ["phone", "lamp"])] {
        assert_eq!(ids(&client.search(thing).await), ranked);
        assert_eq!(ids(&client.search(&format!("cheapest {thing}")).await), ranked[..1]);
    }
}

#[tokio::test]
async fn no_number_or_word_is_mistaken_for_a_price_or_a_sort() {
    let site = Site::feed(GADGETS);
    let client = site.stdio().await;
    for (query, first) in [
        ("iPhone 13", "p1"),
        ("Air Max 90", "s1"),
        ("under armour hoodie", "c1"),
        ("top for women", "c3"),
        ("up to 4K", "m1"),
    ] {
        let reply = client.search(query).await;
        let intent = &reply["intent"];
        assert_eq!(
            json!([intent["minPrice"], intent["maxPrice"], intent["sort"], intent["sizes"]]),
            json!([null, null, "relevance", []])
        );
        assert_eq!(ids(&reply), [first], "{query}");
    }
}

#[tokio::test]
async fn typos_are_forgiven_and_codes_are_exact() {
    let site = Site::feed(GADGETS);
    let client = site.stdio().await;
    let reply = client.search("wireles hedphones").await;
    assert_eq!(ids(&reply), ["h1"]);
    assert_eq!(
        reply["intent"]["corrections"],
        json!({ "wireles": "wireless", "hedphones": "headphones" })
    );
    for code in ["CV-HUSH-2", "cvhush2", "4006381333948", "do you have CV-HUSH-2?"] {
        let reply = client.search(code).await;
        assert_eq!(
            (&ids(&reply)[0], &reply["products"][0]["match"]),
            (&json!("h2"), &json!("code")),
            "{code}"
        );
        assert_eq!(reply["intent"]["corrections"], json!({}));
    }
    assert_eq!(client.search("4006381333949").await["total"], 0);
}

#[tokio::test]
async fn the_titles_tell_how_to_split_or_respell_a_word() {
    let rows = (1..=5).map(|n| {
        format!("h{n},Joist Hanger {n},5\ng{n},Vinyl Gazebo {n},5\nv{n},Venal Lamp {n},5\n")
    });
    let site = Site::feed(format!("id,title,price\n{}", String::from_iter(rows)));
    let client = site.stdio().await;
    for (query, typo, word, first) in [
        ("joisthangers", "joisthangers", "joist hangers", "h1"),
        ("vynal gazebo", "vynal", "vinyl", "g1"),
        ("hoist hanger", "hoist", "joist", "h1"),
    ] {
        let reply = client.search(query).await;
        assert_eq!(reply["intent"]["corrections"], json!({ typo: word }), "{query}");
        assert!(ids(&reply).contains(&json!(first)) && reply["total"] == 5, "{query}");
    }
    assert_eq!(client.search("hoist").await["total"], 0, "nothing speaks for another first letter");
}

#[tokio::test]
async fn what_is_not_sold_finds_nothing_but_the_categories() {
    let site = Site::feed(GADGETS);
    let client = site.stdio().await;
    for query in ["lawn mower", "wireless doorbell", "qzxv", "???", "smell", "desktop computer"] {
        let reply = client.search(query).await;
        assert_eq!(reply["products"], json!([]), "{query}");
        assert_has(&reply["categories"], "Computers > Laptops");
    }
}

#[tokio::test]
async fn a_product_that_breaks_a_limit_comes_apart_and_labelled() {
    let site = Site::feed(GADGETS);
    let reply = site.stdio().await.search("laptop under $100").await;
    assert_eq!(reply["total"], 0);
    assert_eq!(column(&reply["nearMisses"], "sourceId"), ["l2", "l1", "l3"]);
    assert_eq!(reply["nearMisses"][0]["breaks"], json!(["price"]));
}

#[tokio::test]
async fn synonyms_and_exclusions_are_understood() {
    let site = Site::feed(GADGETS);
    let client = site.stdio().await;
    assert_eq!(ids(&client.search("trainers").await), ["s1"]);
    assert_eq!(client.search("cell phone").await["total"], 4);
    assert_eq!(ids(&client.search("hoodie, not Under Armour").await), ["c2"]);
    assert_eq!(ids(&client.search("hoodie without cotton").await), ["c1"]);
}

#[tokio::test]
async fn every_limit_holds_on_one_and_the_same_variant() {
    let site = Site::feed(
        "id,parent_id,title,price,stock,Colour,Size,material\n\
         tee,,Tee,,,,,Cotton\n1,tee,,10,0,Red,M,\n2,tee,,30,5,Red,L,\n3,tee,,20,5,Navy,M,\n",
    );
    let client = site.stdio().await;
    for (arguments, expected) in [
        (json!({ "query": "red tee" }), json!([[30.0, true]])),
        (json!({ "query": "red tee, medium" }), json!([[10.0, false]])),
        (json!({ "query": "red tee, medium", "inStock": true }), json!([])),
        (json!({ "query": "blue tee size L" }), json!([])),
        (json!({ "query": "tee extra large" }), json!([])),
        (json!({ "query": "tee not red" }), json!([[20.0, true]])),
        (json!({ "attributes": ["color=blue", "material=cotton"] }), json!([[20.0, true]])),
        (json!({ "attributes": ["size=large"], "maxPrice": 29.99 }), json!([])),
        (json!({ "attributes": ["material=wool"] }), json!([])),
    ] {
        let reply = client.call(SEARCH, arguments.clone()).await;
        let found =
            reply["products"].as_array().unwrap().iter().map(|p| json!([p["price"], p["inStock"]]));
        assert_eq!(Value::from_iter(found), expected, "{arguments}");
    }
}

#[tokio::test]
async fn a_facet_narrows_to_as_many_products_as_it_counts() {
    let site = Site::demo();
    let client = site.stdio().await;
    let facets = client.search("jacket").await["facets"].clone();
    assert!(facets.as_object().unwrap().len() >= 3, "{facets}");
    for (name, values) in facets.as_object().unwrap() {
        let (value, count) = values.as_object().unwrap().iter().next().unwrap();
        let narrowed = match name.as_str() {
            "category" | "brand" | "store" => json!({ "query": "jacket", name: value }),
            _ => json!({ "query": "jacket", "attributes": [format!("{name}={value}")] }),
        };
        assert_eq!(&client.call(SEARCH, narrowed).await["total"], count, "{name}={value}");
    }
}

#[tokio::test]
async fn rating_breaks_ties() {
    let site = Site::feed(
        "id,title,price,rating\na,Oak Stool,9,3.5\nb,Oak Stool,9,4.9\nc,Oak Stool,9,\nd,Oak Stool,9,4\n",
    );
    assert_eq!(ids(&site.stdio().await.search("stool").await), ["b", "d", "a", "c"]);
}

#[tokio::test]
async fn no_exchange_rate_is_invented() {
    let site = Site::demo();
    let client = site.stdio().await;
    let currencies = async |arguments| {
        let mut currencies = column(&client.call(SEARCH, arguments).await["products"], "currency");
        currencies.dedup();
        currencies
    };
    assert_eq!(currencies(json!({ "query": "under 30 euros", "limit": 50 })).await, ["EUR"]);
    assert_eq!(
        currencies(json!({ "maxPrice": 30, "sort": "price_desc", "limit": 50 })).await.len(),
        2
    );
}
