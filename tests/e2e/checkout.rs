//! From the cart to orders.

use futures_util::future::join_all;

use crate::{postgres::Postgres, support::*};

const CHECKOUT: &str = "catalog_checkout_submit";
const MUGS: &str = "id,title,price,stock\nmug,Mug,10.00,5\njug,Jug,20.00,1\n";

#[tokio::test]
async fn details_add_up_to_a_full_quote_with_personal_data_masked() {
    let terms = "delivery = [{ id = 'post', price = 4.90, free_from = 50 }, { id = 'collect', name = 'Pick up', pickup = true }]\n\
                 tax = { percent = 8.875, included = false }";
    let site = Site::feed_with(MUGS, terms).with("RUST_LOG", "shopwright=trace");
    let server = site.http().await;
    let client = server.client().await;
    client.add(json!({ "productId": "mug", "quantity": 2 })).await;
    let lacking = client.checkout(json!({ "name": "Annika Lindqvist" })).await;
    assert_eq!(
        json!([lacking["status"], lacking["missing"]]),
        json!(["needs_details", ["email", "address", "city"]])
    );

    let cost =
        |part: &Value| json!([part["subtotal"], part["delivery"], part["tax"], part["total"]]);
    let collected = client
        .checkout(json!({ "email": "annika@example.com", "deliveryMethods": ["pick up"] }))
        .await;
    assert_eq!(cost(&collected["stores"][0]), json!([20.0, 0.0, 1.78, 21.78]));
    client.checkout(json!({ "deliveryMethods": ["shop=post"] })).await;
    let preview = client.checkout(details()).await;
    let placed = client.confirm(&preview).await;
    assert_eq!(cost(&preview["stores"][0]), json!([20.0, 4.9, 2.21, 27.11]));
    assert_eq!(cost(&placed["orders"][0]), cost(&preview["stores"][0]));
    assert_eq!(
        json!([placed["orders"][0]["orderId"], placed["orders"][0]["exportState"]]),
        json!(["ORD-001", "kept"])
    );
    assert_eq!(
        (client.cart().await["lines"].clone(), client.stock("mug").await),
        (json!([]), json!(3))
    );
    for personal in ["Annika", "Lindqvist", "annika@", "010 0123", "Juniper"] {
        assert!(!format!("{preview}{placed}{}", server.log()).contains(personal), "{personal}");
    }
}

#[tokio::test]
async fn a_store_with_no_methods_says_that_delivery_is_not_included() {
    let site = Site::feed(MUGS);
    let preview = site.stdio().await.preview_of("mug").await;
    assert_eq!(
        json!([preview["stores"][0]["delivery"], preview["stores"][0]["total"]]),
        json!([null, 10.0])
    );
    assert_has(&preview["notices"], "not included");
}

#[tokio::test]
async fn any_change_after_the_preview_gives_a_new_quote_and_no_order() {
    let site = Site::feed(MUGS);
    let client = site.stdio().await;
    let changed = async |preview: &Value, difference: &str, total: f64| {
        let reply = client.confirm(preview).await;
        assert_eq!((&reply["status"], &reply["orders"]), (&json!("changed"), &json!([])));
        assert_has(&reply["changes"], difference);
        assert_eq!(reply["stores"][0]["total"], total);
        assert_ne!(reply["quoteId"], preview["quoteId"]);
        reply
    };
    let preview = client.preview_of("mug").await;
    site.resync(MUGS.replace("10.00", "12.50")).await;
    let preview = changed(&preview, "from $10.00 to $12.50", 12.5).await;
    client.add(json!({ "productId": "mug", "quantity": 3 })).await;
    let preview = changed(&preview, "from 1 to 4", 50.0).await;
    site.resync(MUGS.replace("10.00,5", "12.50,2")).await;
    let preview = changed(&preview, "from 4 to 2", 25.0).await;
    client.checkout(json!({ "address": "9 Other Road" })).await;
    let preview = changed(&preview, "recipient", 25.0).await;
    assert_eq!(client.confirm(&preview).await["orders"][0]["orderId"], "ORD-001");
}

#[tokio::test]
async fn confirming_needs_a_preview_and_yields_its_order_once() {
    let site = Site::feed(MUGS);
    let client = site.stdio().await;
    client.add(json!({ "productId": "mug" })).await;
    let mut eager = details();
    eager["confirmed"] = json!(true);
    let preview = client.checkout(eager).await;
    let twin = client.checkout(json!({ "quoteId": preview["quoteId"] })).await;
    assert_eq!(
        json!([preview["status"], twin["status"], client.stock("mug").await]),
        json!(["preview", "preview", 5])
    );

    let confirm = |quote: &Value, key: u32| json!({ "confirmed": true, "quoteId": quote["quoteId"], "idempotencyKey": key });
    for reply in join_all((0..6).map(|key| client.checkout(confirm(&preview, key % 3)))).await {
        assert_eq!(column(&reply["orders"], "orderId"), ["ORD-001"]);
    }
    client.preview_of("mug").await;
    client.refusal(CHECKOUT, confirm(&twin, 9), "not_found").await;
    assert_eq!(
        column(&client.checkout(confirm(&preview, 9)).await["orders"], "orderId"),
        ["ORD-001"]
    );
    assert_eq!(client.stock("mug").await, 4);
}

/// Each buyer is on a server of their own, on one database.
async fn race_for_the_last_unit(site: Site) {
    let servers = join_all([site.http(), site.http()]).await;
    let buyers = join_all(servers.iter().map(HttpServer::client)).await;
    let previews = join_all(buyers.iter().map(|buyer| buyer.preview_of("jug"))).await;
    let replies =
        join_all(buyers.iter().zip(&previews).map(|(buyer, preview)| buyer.confirm(preview))).await;
    let loser = replies.iter().position(|reply| reply["status"] == "changed").unwrap();
    assert_eq!(replies[1 - loser]["status"], "placed");
    assert_has(&replies[loser]["changes"], "Jug is sold out");
    assert_eq!(column(&buyers[loser].cart().await["lines"], "inStock"), [false]);
    assert_eq!(buyers[1 - loser].search("jug").await["products"][0]["inStock"], false);
    eventually("the other server shows it sold out", async || {
        buyers[loser].search("jug").await["products"][0]["inStock"] == false
    })
    .await;
}

#[tokio::test]
async fn of_two_buyers_one_gets_the_last_unit_and_the_other_keeps_the_cart() {
    race_for_the_last_unit(Site::feed(MUGS)).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn of_two_buyers_on_postgres_one_gets_the_last_unit() {
    let postgres = Postgres::start();
    race_for_the_last_unit(Site::feed(MUGS).with("SHOPWRIGHT_DATABASE", &postgres.url())).await;
}

#[tokio::test]
async fn a_cart_from_two_stores_makes_two_orders_with_totals_apart() {
    let site = Site::demo();
    let client = site.stdio().await;
    client.add(json!({ "productId": "tee-everyday", "options": ["M"] })).await;
    client.add(json!({ "productId": "football-732-pro", "options": ["color=white"] })).await;
    let placed = client.confirm(&client.checkout(details()).await).await;
    assert_eq!(column(&placed["orders"], "store"), ["outfitters", "nets"]);
    assert_eq!(column(&placed["orders"], "currency"), ["USD", "RUB"]);
    assert_eq!(placed["orders"][1]["total"], 21900.0);
}

#[tokio::test]
async fn wrong_details_and_card_numbers_are_refused_and_not_kept() {
    let site = Site::feed(MUGS);
    let client = site.stdio().await;
    client.refusal(CHECKOUT, details(), "cart_empty").await;
    let preview = client.preview_of("mug").await;
    for (arguments, cause) in [
        (json!({ "email": "annika.example.com" }), "email"),
        (json!({ "note": "charge 4111 1111 1111 1111" }), "card number"),
        (json!({ "paymentMethods": ["4111111111111111"] }), "card number"),
        (json!({ "deliveryMethods": ["drone"] }), "shop=arranged"),
    ] {
        let message = client.refusal(CHECKOUT, arguments, "invalid_arguments").await;
        assert!(message.contains(cause) && !message.contains("4111"), "{message}");
    }
    let echo = json!({ "confirmed": true, "quoteId": preview["quoteId"], "email": preview["recipient"]["email"] });
    assert_eq!(client.checkout(echo).await["status"], "placed");
}

#[tokio::test]
async fn a_card_number_is_known_whatever_stands_between_its_groups() {
    let site = Site::feed(MUGS);
    let client = site.stdio().await;
    client.add(json!({ "productId": "mug" })).await;
    for gap in ["\u{a0}", "\u{200b}", "\u{202f}", "\u{2011}", "\t"] {
        let note = ["4111", "1111", "1111", "1111"].join(gap);
        assert_has(
            client.refusal(CHECKOUT, json!({ "note": note }), "invalid_arguments").await,
            "card number",
        );
    }
}

#[tokio::test]
async fn a_blank_keeps_a_detail_and_clear_removes_it() {
    let site = Site::feed(MUGS);
    let client = site.stdio().await;
    client.add(json!({ "productId": "mug" })).await;
    client.checkout(details_with(json!({ "note": "Ring twice" }))).await;
    assert_has(client.checkout(json!({ "note": "" })).await, "Ring twice");
    let preview = client.checkout(json!({ "clear": ["note", "phone", "postalCode"] })).await;
    assert_eq!(pick(&preview["recipient"], "phone"), json!([null]));
    client.confirm(&preview).await;
    let order = site
        .ops()
        .stdio()
        .await
        .call("get_order", json!({ "orderId": "ORD-001" }))
        .await
        .to_string();
    assert!(!order.contains("Ring twice") && !order.contains("62701"), "{order}");
}
