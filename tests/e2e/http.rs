//! Who is let in over HTTP, and who they are.

use reqwest::StatusCode;

use crate::support::*;

async fn status(server: &HttpServer, header: &str, value: &str) -> StatusCode {
    let request = reqwest::Client::new()
        .post(&server.url)
        .header("accept", "application/json, text/event-stream");
    let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" });
    request.header(header, value).json(&ping).send().await.unwrap().status()
}

#[tokio::test]
async fn host_and_origin_are_checked() {
    let public = Site::demo().with("SHOPWRIGHT_ACCESS__PUBLIC_URL", "https://ai.shop.example");
    for (site, when_public) in [(Site::demo(), 403), (public, 200)] {
        let server = site.http().await;
        for (header, value, expected) in [
            ("host", "localhost:1234", 200),
            ("host", "other.example", 403),
            ("host", "ai.shop.example", when_public),
            ("origin", "http://localhost:6274", 200),
            ("origin", "https://other.example", 403),
            ("origin", "null", 403),
            ("origin", "https://ai.shop.example", when_public),
        ] {
            assert_eq!(status(&server, header, value).await, expected, "{header}: {value}");
        }
    }
}

#[tokio::test]
async fn health_says_whether_searches_can_be_answered() {
    let site = Site::feed("");
    let server = site.http().await;
    let health =
        async || reqwest::get(server.url.replace("/mcp", "/health")).await.unwrap().status();
    server
        .client()
        .await
        .refusal("catalog_search_products", json!({}), "catalog_unavailable")
        .await;
    assert_eq!(health().await, 503);
    site.resync(GADGETS).await;
    eventually("it is healthy", async || health().await == 200).await;
}

#[tokio::test]
async fn a_guest_is_known_by_token_in_any_session_and_by_nothing_else() {
    let site = Site::feed(GADGETS);
    let server = site.http().await;
    let (ann, bob) = (server.client().await, server.client().await);
    bob.refusal("catalog_cart_get", json!({}), "session_required").await;
    bob.refusal("catalog_search_products", json!({ "sessionToken": "made-up" }), "invalid_session")
        .await;

    let found = ann.search("laptop").await;
    let preview = ann.preview_of("a1").await;
    let token = found["sessionToken"].as_str().unwrap();
    let elsewhere = site.http().await;
    let cart =
        elsewhere.client().await.call("catalog_cart_get", json!({ "sessionToken": token })).await;
    assert_eq!(column(&cart["lines"], "title"), ["Padded Laptop Sleeve"]);

    bob.preview_of("a1").await;
    bob.refusal(
        "catalog_cart_add",
        json!({ "choice": 1, "searchId": found["searchId"] }),
        "not_found",
    )
    .await;
    let steal = json!({ "confirmed": true, "quoteId": preview["quoteId"] });
    bob.refusal("catalog_checkout_submit", steal.clone(), "not_found").await;
    ann.confirm(&preview).await;
    bob.refusal("catalog_checkout_submit", steal, "not_found").await;
    assert_eq!(site.stdio().await.cart().await["lines"], json!([]));
    for file in ["data/shopwright.db", "data/shopwright.db-wal"] {
        assert!(!String::from_utf8_lossy(&std::fs::read(site.path(file)).unwrap()).contains(token));
    }
}

#[tokio::test]
async fn a_session_id_that_was_not_minted_here_names_nobody() {
    let site = Site::feed(GADGETS);
    let server = site.http().await;
    let call = async |name: &str, arguments: Value| {
        let request = reqwest::Client::new()
            .post(&server.url)
            .header("accept", "application/json, text/event-stream");
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": name, "arguments": arguments } });
        request
            .header("mcp-session-id", "1.0000000000000000")
            .json(&body)
            .send()
            .await
            .unwrap()
            .text()
            .await
            .unwrap()
    };
    assert_has(call("catalog_cart_add", json!({ "productId": "a1" })).await, "Added 1");
    assert_has(call("catalog_cart_get", json!({})).await, "session_required");
}

#[tokio::test]
async fn on_a_public_address_guests_order_only_where_and_as_often_as_allowed() {
    let public = |site: Site| site.with("SHOPWRIGHT_ACCESS__PUBLIC_URL", "https://ai.shop.example");
    let closed = public(Site::feed(GADGETS));
    let capped = public(Site::feed_with(
        GADGETS,
        "guest_orders = true\n[limits]\nguest_orders_per_hour = 1",
    ));
    for (site, allowed, code) in [(closed, 0, "sign_in_required"), (capped, 1, "limit_exceeded")] {
        let server = site.http().await;
        let guest = server.client().await;
        for _ in 0..allowed {
            assert_eq!(guest.confirm(&guest.preview_of("a1").await).await["status"], "placed");
        }
        guest.add(json!({ "productId": "a1" })).await;
        guest.refusal("catalog_checkout_submit", details(), code).await;
    }
}

#[tokio::test]
async fn a_named_tenant_has_its_own_path_catalog_and_guests() {
    let site =
        Site::feed_with(GADGETS, "[[stores]]\nid = 'casa'\nadapter = 'demo'\ntenant = 'other'");
    let mut server = site.http().await;
    let token = server.client().await.search("laptop").await["sessionToken"].clone();
    server.url = server.url.replace("/mcp", "/t/other/mcp");
    let client = server.client().await;
    assert_eq!(client.search("laptop").await["total"], 0);
    client.refusal("catalog_cart_get", json!({ "sessionToken": token }), "invalid_session").await;
}

#[tokio::test]
async fn a_named_origin_may_call_from_a_browser() {
    let site = Site::feed_with(GADGETS, "[access]\nallowed_origins = ['https://app.example']");
    let server = site.http().await;
    assert_eq!(status(&server, "origin", "https://app.example").await, 200);
    assert_eq!(status(&server, "origin", "https://app.example.net").await, 403);
    let preflight = reqwest::Client::new().request(reqwest::Method::OPTIONS, &server.url);
    let preflight = preflight
        .header("origin", "https://app.example")
        .header("access-control-request-method", "POST");
    assert_eq!(
        preflight.send().await.unwrap().headers()["access-control-allow-origin"],
        "https://app.example"
    );
}

#[tokio::test]
async fn the_storefront_is_named_as_every_host_looks_for_it() {
    let site = Site::demo().with("SHOPWRIGHT_ACCESS__PUBLIC_URL", "https://ai.shop.example");
    let server = site.http().await;
    let tools = server.client().await.tools;
    let meta =
        json!(tools.iter().find(|tool| tool.name == "catalog_search_products").unwrap().meta);
    assert!(
        meta["ui/resourceUri"].is_string() && meta["ui/resourceUri"] == meta["ui"]["resourceUri"]
    );
    let read = json!({ "jsonrpc": "2.0", "id": 1, "method": "resources/read", "params": { "uri": meta["ui/resourceUri"] } });
    let request = reqwest::Client::new()
        .post(&server.url)
        .header("accept", "application/json, text/event-stream");
    let reply: Value = request.json(&read).send().await.unwrap().json().await.unwrap();
    assert_eq!(
        reply["result"]["contents"][0]["_meta"]["openai/widgetDomain"],
        "https://ai.shop.example"
    );
}
