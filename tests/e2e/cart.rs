//! From search results into the cart.

use crate::support::*;

const ADD: &str = "catalog_cart_add";

#[tokio::test]
async fn the_colour_and_size_of_a_search_pick_the_variant() {
    let site = Site::demo();
    let client = site.stdio().await;
    let found = client.search("White trail shoes, 43.").await;
    let line = client.add(json!({ "choice": 2 })).await["lines"][0].clone();
    assert_eq!(line["productId"], found["products"][1]["productId"]);
    assert_eq!(line["options"], json!({ "color": "White", "size": "43" }));
    let other_size = client.add(json!({ "choice": 2, "options": ["Size=EU 44"] })).await;
    assert_eq!(other_size["lines"][1]["options"], json!({ "color": "White", "size": "44" }));
}

#[tokio::test]
async fn a_bare_letter_is_a_size() {
    let site = Site::demo();
    let client = site.stdio().await;
    for (query, size) in
        [("jacket L", "L"), ("t-shirt S", "S"), ("куртка M", "M"), ("hoodie extra large", "XL")]
    {
        assert_eq!(client.search(query).await["intent"]["sizes"], json!([size]), "{query}");
    }
}

#[tokio::test]
async fn an_open_or_sold_out_variant_is_refused_with_those_in_stock() {
    let site = Site::demo();
    let client = site.stdio().await;
    client.search("white ridgeline shoes size 41").await;
    let sold_out = client.refusal(ADD, json!({ "choice": 1 }), "out_of_stock").await;
    assert!(
        sold_out.contains("color=White, size=42") && !sold_out.contains("color=White, size=41"),
        "{sold_out}"
    );
    for options in
        [json!([]), json!(["size=42"]), json!(["color=Black", "size=49"]), json!(["width=wide"])]
    {
        let message = client
            .refusal(
                ADD,
                json!({ "productId": "trail-ridgeline", "options": options }),
                "variant_required",
            )
            .await;
        assert_has(message, "color=Black, size=42");
    }
    client.refusal(ADD, json!({ "productId": "custom-net" }), "price_on_request").await;
    assert_eq!(client.cart().await["lines"], json!([]));
}

#[tokio::test]
async fn an_earlier_search_still_resolves() {
    let site = Site::demo();
    let client = site.stdio().await;
    let tents = client.search("tents").await;
    client.search("stoves").await;
    let second = client
        .call("catalog_product_get", json!({ "productIds": [tents["products"][1]["productId"]] }))
        .await;
    let variant = &second["products"][0]["variants"][0]["variantId"];
    let cart = client
        .add(json!({ "choice": 2, "searchId": tents["searchId"], "variantId": variant }))
        .await;
    assert_eq!(cart["lines"][0]["title"], tents["products"][1]["title"]);
    client.refusal(ADD, json!({ "choice": 2, "searchId": "made-up" }), "not_found").await;
    client
        .refusal(ADD, json!({ "choice": 2, "productId": "tee-everyday" }), "invalid_arguments")
        .await;
}

#[tokio::test]
async fn choice_numbers_continue_across_pages() {
    let site = Site::feed(GADGETS);
    let client = site.stdio().await;
    let page = async |offset| {
        client.call("catalog_search_products", json!({ "minPrice": 1, "offset": offset })).await
    };
    let (first, more) = (page(0).await, page(10).await);
    assert_eq!(column(&more["products"], "choice"), Vec::from_iter(11..=19));
    assert!(ids(&more).iter().all(|id| !ids(&first).contains(id)));
    for (choice, product) in [(12, &more["products"][1]), (3, &first["products"][2])] {
        assert_has(
            &client.add(json!({ "choice": choice })).await["notices"][0],
            product["title"].as_str().unwrap(),
        );
    }
    client.refusal(ADD, json!({ "choice": 20 }), "not_found").await;
}

#[tokio::test]
async fn removing_a_line_twice_removes_one() {
    let site = Site::feed(GADGETS);
    let client = site.stdio().await;
    let remove_first = async || client.call("catalog_cart_remove", json!({ "line": 1 })).await;
    client.add(json!({ "productId": "a1" })).await;
    client.add(json!({ "productId": "a2" })).await;
    remove_first().await;
    client.add(json!({ "productId": "a1" })).await;
    assert_eq!(column(&remove_first().await["lines"], "line"), [2, 3]);
    client.refusal("catalog_cart_remove", json!({ "line": 4 }), "not_found").await;
}

#[tokio::test]
async fn each_variant_has_a_line_and_a_limit_over_all_additions() {
    let site = Site::demo();
    let client = site.stdio().await;
    let tee = |size: &str, quantity| json!({ "productId": "tee-everyday", "options": [format!("size={size}")], "quantity": quantity });
    client.add(tee("M", 1)).await;
    let both = client.add(tee("large", 1)).await;
    assert_eq!(column(&both["lines"], "options"), [json!({ "size": "M" }), json!({ "size": "L" })]);
    client
        .refusal("catalog_cart_remove", json!({ "productId": "tee-everyday" }), "invalid_arguments")
        .await;
    client.call("catalog_cart_remove", json!({ "lineKey": both["lines"][1]["lineKey"] })).await;
    client.add(tee("L", 60)).await;
    assert_has(client.refusal(ADD, tee("L", 60), "limit_exceeded").await, "at most 99");
    assert_eq!(column(&client.cart().await["lines"], "quantity"), [1, 60]);
}

#[tokio::test]
async fn stock_counts_all_additions_and_totals_are_exact() {
    let site = Site::feed("id,title,price,stock\npin,Pin,0.10,3\n");
    let client = site.stdio().await;
    client.add(json!({ "productId": "pin", "quantity": 2 })).await;
    client.refusal(ADD, json!({ "productId": "pin", "quantity": 2 }), "out_of_stock").await;
    client
        .refusal("catalog_cart_update", json!({ "line": 1, "quantity": 4 }), "out_of_stock")
        .await;
    let cart =
        client.call("catalog_cart_update", json!({ "productId": "pin", "quantity": 3 })).await;
    assert_eq!(cart["totals"].to_string(), r#"[{"store":"shop","total":0.3,"currency":"USD"}]"#);
    assert_eq!(client.call("catalog_cart_clear", json!({})).await["totals"], json!([]));
}

#[tokio::test]
async fn a_retried_addition_adds_once() {
    let site = Site::demo();
    let client = site.stdio().await;
    let shoe = |options| json!({ "productId": "trail-ridgeline", "options": options, "idempotencyKey": "k" });
    client.add(shoe(["color=Black", "size=42"])).await;
    assert_eq!(
        column(&client.add(shoe(["size=42", "Color=black"])).await["lines"], "quantity"),
        [1]
    );
    client.refusal(ADD, shoe(["color=Black", "size=43"]), "idempotency_conflict").await;
}
