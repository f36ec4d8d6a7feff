//! Direct orders, repeats and a shopper's history.

use crate::support::*;

const CREATE: &str = "order_create";

fn with_details(mut arguments: Value) -> Value {
    arguments.as_object_mut().unwrap().extend(details().as_object().unwrap().clone());
    arguments
}

#[tokio::test]
async fn a_direct_order_needs_its_quote_and_leaves_the_cart_alone() {
    let site = Site::feed(GADGETS);
    let client = site.stdio().await;
    let of_cart = client.preview_of("a1").await;
    let items = json!([{ "productId": "l3", "quantity": 2 }]);
    assert_eq!(
        client.call(CREATE, json!({ "items": items, "confirmed": true })).await["status"],
        "needs_details"
    );
    let preview = client.call(CREATE, details()).await;
    for _ in 0..2 {
        let placed = client
            .call(
                CREATE,
                json!({ "items": items, "confirmed": true, "quoteId": preview["quoteId"] }),
            )
            .await;
        assert_eq!(
            json!([placed["orders"][0]["orderId"], placed["orders"][0]["total"]]),
            json!(["ORD-001", 3598.0])
        );
    }
    assert_eq!(client.confirm(&of_cart).await["orders"][0]["total"], 19.0);
    client.refusal(CREATE, json!({}), "invalid_arguments").await;
    client
        .refusal(CREATE, json!({ "items": [{ "productId": "a1", "qty": 3 }] }), "invalid_arguments")
        .await;
}

#[tokio::test]
async fn a_repeat_has_todays_prices_and_flags_changes_and_duplicates() {
    let site = Site::feed(GADGETS);
    let client = site.stdio().await;
    client.buy(json!({ "productId": "a1", "quantity": 2 }), details()).await;
    site.resync(GADGETS.replace("Sleeve,19.00", "Sleeve,21.00")).await;
    let preview = client.call(CREATE, json!({ "repeatOrderId": "last" })).await;
    assert_eq!(
        json!([preview["stores"][0]["total"], preview["duplicateOf"]]),
        json!([42.0, ["ORD-001"]])
    );
    assert_has(&preview["notices"], "from $19.00 to $21.00");
    client.call(CREATE, json!({ "confirmed": true, "quoteId": preview["quoteId"] })).await;
    assert_eq!(client.preview_of("a1").await["duplicateOf"], json!([]), "one is not two");

    let list = client.call("order_list", json!({ "limit": 1, "offset": 1 })).await;
    assert_eq!(json!([list["total"], column(&list["orders"], "orderId")]), json!([2, ["ORD-001"]]));
    let order = client.call("order_list", json!({ "orderId": "ord-2" })).await["orders"][0].clone();
    assert_eq!(
        json!([order["status"], order["tracking"], order["lines"][0]["price"]]),
        json!(["pending", null, 21.0])
    );
}

#[tokio::test]
async fn across_stores_all_orders_are_placed_or_none() {
    let site = Site::demo();
    let server = site.http().await;
    let (slow, quick) = (server.client().await, server.client().await);
    let last_pair =
        json!({ "productId": "sneaker-archive", "options": ["color=Mustard", "size=42"] });
    let net = json!({ "productId": "football-732-pro", "options": ["цвет=Белый"] });
    let preview = slow.call(CREATE, with_details(json!({ "items": [last_pair, net], "deliveryMethods": ["outfitters=express", "pickup"] }))).await;
    assert_eq!(
        column(&json!(column(&preview["stores"], "deliveryMethod")), "id"),
        ["express", "pickup"]
    );
    quick.buy(last_pair, details()).await;
    assert_eq!(slow.confirm(&preview).await["status"], "changed");
    assert_eq!(slow.call("order_list", json!({})).await["total"], 0);

    slow.add(json!({ "productId": "tee-everyday", "options": ["size=M"] })).await;
    slow.buy(net, details()).await;
    let again = slow.call(CREATE, json!({ "repeatOrderId": "last" })).await;
    assert_eq!(column(&again["stores"], "store"), ["outfitters", "nets"]);
}

#[tokio::test]
async fn no_argument_reaches_another_guests_data() {
    let site = Site::feed(GADGETS);
    let server = site.http().await;
    let (ann, bob) = (server.client().await, server.client().await);
    ann.save("brand", "Corvid").await;
    let order =
        ann.buy(json!({ "productId": "l1", "idempotencyKey": "k" }), details()).await["orders"][0]
            ["orderId"]
            .clone();
    let search = ann.search("laptop").await["searchId"].clone();
    let quote = ann.preview_of("l2").await["quoteId"].clone();
    let line = ann.cart().await["lines"][0]["lineKey"].clone();
    for tool in ["order_list", "customer_profile_get", "customer_forget", CREATE] {
        bob.refusal(tool, json!({}), "session_required").await;
    }

    bob.buy(json!({ "productId": "a1", "idempotencyKey": "k" }), json!({ "name": "Bob", "email": "annika@example.com", "address": "1 Elm Road", "city": "Ogden" })).await;
    for (tool, arguments) in [
        ("order_list", json!({ "orderId": order })),
        (CREATE, json!({ "repeatOrderId": order })),
        (CREATE, json!({ "items": [{ "choice": 1, "searchId": search }] })),
        (CREATE, json!({ "confirmed": true, "quoteId": quote })),
        ("catalog_checkout_submit", json!({ "confirmed": true, "quoteId": quote })),
        ("catalog_cart_add", json!({ "choice": 1, "searchId": search })),
        ("catalog_cart_update", json!({ "lineKey": line, "quantity": 2 })),
    ] {
        bob.refusal(tool, arguments, "not_found").await;
    }
    assert_eq!(column(&bob.call("order_list", json!({})).await["orders"], "orderId"), ["ORD-002"]);
    assert_eq!(bob.preference("brand").await, Value::Null);
    bob.call("customer_forget", json!({ "everything": true })).await;
    assert_eq!(ann.confirm(&json!({ "quoteId": quote })).await["status"], "placed");
    assert_eq!(
        json!([ann.preference("brand").await[0], ann.call("order_list", json!({})).await["total"]]),
        json!(["Corvid", 2])
    );
}
