//! What one guest can take from the others.

use diesel::{Connection, RunQueryDsl, SqliteConnection, dsl::sql, sql_types::BigInt};
use futures_util::future::join_all;

use crate::support::*;

const CATALOG: &str = "id,title,price,stock\nmug,Mug,10,100\nlamp,Lamp,40,100\n";
const PUBLIC: &str =
    "[access]\npublic_url = 'https://ai.shop.example'\ntrusted_proxies = ['127.0.0.1']\n";

fn direct(product: &str, quantity: u32) -> Value {
    details_with(json!({ "items": [{ "productId": product, "quantity": quantity }] }))
}

/// What becomes of an order of the guest with `token`, or of a new one, who calls from `address`.
async fn order(server: &HttpServer, address: &str, token: &Value, quantity: u32) -> Value {
    let call = |arguments| {
        reply_to(
            server.request("/mcp", "order_create", arguments).header("x-forwarded-for", address),
        )
    };
    let mut arguments = direct("mug", quantity);
    arguments["sessionToken"] = token.clone();
    let preview = call(arguments).await;
    if preview["status"] != "preview" {
        return preview;
    }
    call(json!({ "confirmed": true, "quoteId": preview["quoteId"], "sessionToken": preview["sessionToken"] })).await
}

#[tokio::test]
async fn a_guest_and_an_address_hold_a_bounded_share_until_they_pay() {
    let site = Site::feed_with(CATALOG, &format!("guest_orders = true\n{PUBLIC}"));
    let server = site.http().await;
    let (home, elsewhere, new) = ("192.0.2.1", "192.0.2.2", Value::Null);
    assert_has(&order(&server, home, &new, 21).await["message"], "20 more units");
    let first = order(&server, home, &new, 20).await["sessionToken"].clone();
    assert_eq!(order(&server, elsewhere, &first, 1).await["code"], "limit_exceeded");
    assert_eq!(order(&server, home, &new, 20).await["status"], "placed");
    assert_eq!(order(&server, home, &new, 1).await["code"], "limit_exceeded");
    assert_eq!(order(&server, elsewhere, &new, 1).await["status"], "placed");

    site.report(&[json!({ "id": "ORD-001", "payment": { "status": "paid" } })]).await;
    assert_eq!(order(&server, home, &first, 20).await["status"], "placed");
}

#[tokio::test]
async fn a_cancelled_order_gives_the_hourly_cap_back() {
    let site = Site::feed_with(CATALOG, "[limits]\nguest_orders_per_hour = 1");
    let server = site.http().await;
    let outcome = async || order(&server, "192.0.2.1", &Value::Null, 1).await;
    assert_eq!(outcome().await["status"], "placed");
    assert_eq!(outcome().await["code"], "limit_exceeded");
    site.said(&["exports", "cancel", "ORD-001"]).await;
    assert_eq!(outcome().await["status"], "placed");
}

#[tokio::test]
async fn guests_behind_a_proxy_are_capped_without_a_public_url() {
    let site = Site::feed(CATALOG);
    let server = site.http().await;
    assert_eq!(order(&server, "192.0.2.1", &Value::Null, 100).await["code"], "limit_exceeded");
}

#[tokio::test]
async fn a_refused_preview_takes_no_lock_and_stores_nothing() {
    let site = Site::feed_with(CATALOG, PUBLIC);
    let server = site.http().await;
    let call = |tool, arguments| reply_to(server.request("/mcp", tool, arguments));
    let token = call("catalog_search_products", json!({})).await["sessionToken"].clone();
    assert_eq!(call("order_create", direct("mug", 1)).await["code"], "sign_in_required");

    let mut database =
        SqliteConnection::establish(site.path("data/shopwright.db").to_str().unwrap()).unwrap();
    diesel::sql_query("PRAGMA busy_timeout = 5000").execute(&mut database).unwrap();
    diesel::sql_query("BEGIN IMMEDIATE").execute(&mut database).unwrap();
    assert_eq!(call("order_create", direct("mug", 1)).await["code"], "sign_in_required");
    let found =
        call("catalog_search_products", json!({ "query": "lamp", "sessionToken": token })).await;
    assert_eq!(ids(&found), ["lamp"]);

    for (table, rows) in [("shoppers", 1), ("checkouts", 0), ("quotes", 0)] {
        let count = diesel::select(sql::<BigInt>(&format!("(SELECT count(*) FROM {table})")));
        assert_eq!(count.get_result::<i64>(&mut database).unwrap(), rows, "{table}");
    }
}

#[tokio::test]
async fn parallel_previews_each_quote_their_own_goods() {
    let site = Site::feed(CATALOG);
    let servers = join_all([site.http(), site.http()]).await;
    let token = servers[0].client().await.search("mug").await["sessionToken"].clone();
    let preview = async |server: &HttpServer, product| {
        let mut arguments = direct(product, 1);
        arguments["sessionToken"] = token.clone();
        reply_to(server.request("/mcp", "order_create", arguments)).await
    };
    for round in 0..30 {
        let (mug, lamp) =
            tokio::join!(preview(&servers[0], "mug"), preview(&servers[round % 2], "lamp"));
        assert_eq!([&mug["stores"][0]["total"], &lamp["stores"][0]["total"]], [10.0, 40.0]);
    }
}
