//! The DummyJSON adapter, against a fake of that API.

use std::sync::{Arc, Mutex};

use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

use crate::support::*;

struct Api {
    server: MockServer,
    /// `None` while it is down.
    products: Arc<Mutex<Option<Vec<Value>>>>,
}

fn products() -> Vec<Value> {
    let product = |id| {
        json!({
            "id": id, "title": format!("Widget {id}"), "category": "home-decoration", "price": 9.99,
            "discountPercentage": 10, "stock": 4, "minimumOrderQuantity": 48, "meta": { "barcode": format!("57847190{id:05}") },
            "reviews": [{ "reviewerEmail": "reviewer@example.com" }],
        })
    };
    (1..=130).map(product).collect()
}

impl Api {
    async fn start(list_path: &'static str) -> Self {
        let api = Self {
            server: MockServer::start().await,
            products: Arc::new(Mutex::new(Some(products()))),
        };
        let products = Arc::clone(&api.products);
        let answer = move |request: &Request| {
            let Some(products) = products.lock().unwrap().clone() else {
                return ResponseTemplate::new(503);
            };
            let number = |key: &str| {
                request
                    .url
                    .query_pairs()
                    .find(|(name, _)| name == key)
                    .map(|(_, n)| n.parse().unwrap())
            };
            let body = match request.url.path().strip_prefix(list_path) {
                Some("") => {
                    let skip = number("skip").unwrap_or(0);
                    let page = Vec::from_iter(
                        products.iter().skip(skip).take(number("limit").unwrap_or(30)),
                    );
                    Some(
                        json!({ "products": page, "total": products.len(), "skip": skip, "limit": page.len() }),
                    )
                }
                id => products
                    .iter()
                    .find(|product| id == Some(&format!("/{}", product["id"])))
                    .cloned(),
            };
            let not_found =
                ResponseTemplate::new(404).set_body_json(json!({ "message": "not found" }));
            body.map_or(not_found, |body| ResponseTemplate::new(200).set_body_json(body))
        };
        Mock::given(any()).respond_with(answer).mount(&api.server).await;
        api
    }

    fn site(&self, store_keys: &str, http_keys: &str) -> Site {
        let store =
            format!("id = 'dummy'\nadapter = 'dummyjson'\nurl = '{}/products/'", self.server.uri());
        Site::configured(&format!(
            "[[stores]]\n{store}\n{store_keys}\n[stores.http]\nbase_backoff_ms = 1\ncache_ttl_ms = 0\n{http_keys}"
        ))
    }

    fn change(&self, change: impl FnOnce(&mut Option<Vec<Value>>)) {
        change(&mut self.products.lock().unwrap());
    }
}

#[tokio::test]
async fn it_sells_at_the_discounted_price_through_custom_routes_and_auth() {
    let api = Api::start("/v2/items").await;
    api.change(|products| products.as_mut().unwrap()[6]["price"] = json!("cheap"));
    let site = api
        .site(
            "",
            "routes = { products = '/v2/items' }\nauth = { header = 'X-Api-Key', key = '${KEY}' }",
        )
        .with("KEY", "k3y");
    let server = site.http().await;
    let client = server.client().await;
    assert_eq!(client.search("").await["total"], 129);
    server.logs("skipped product 7 of the list: price").await;
    assert_eq!(ids(&client.search("5784719000130").await), ["130"]);
    let details = client.call("catalog_product_get", json!({ "productIds": ["130"] })).await;
    assert_eq!(details["products"][0]["variants"][0]["formerPrice"], 9.99);
    assert!(!details.to_string().contains("reviewer"));
    assert_eq!(client.confirm(&client.preview_of("130").await).await["orders"][0]["total"], 8.99);
    assert!(
        api.server
            .received_requests()
            .await
            .unwrap()
            .iter()
            .all(|request| request.headers["x-api-key"] == "k3y")
    );
}

#[tokio::test]
async fn a_quote_takes_price_and_stock_from_the_live_store() {
    let api = Api::start("/products").await;
    let site = api.site("", "");
    let client = site.stdio().await;
    let preview = client.preview_of("1").await;
    api.change(|products| products.as_mut().unwrap()[0]["price"] = json!(20));
    let changed = client.confirm(&preview).await;
    assert_eq!(json!([changed["status"], changed["stores"][0]["total"]]), json!(["changed", 18.0]));
    assert_eq!(column(&client.cart().await["lines"], "price"), [18.0]);
    api.change(|products| drop(products.as_mut().unwrap().remove(0)));
    assert_has(&client.confirm(&changed).await["changes"], "no longer on sale");
}

#[tokio::test]
async fn a_dead_store_is_browsed_as_stale_and_not_sold_until_it_is_back() {
    let api = Api::start("/products").await;
    let site = api.site("sync_interval = '1s'", "");
    let server = site.http().await;
    let client = server.client().await;
    let preview = client.preview_of("1").await;
    api.change(|products| *products = None);
    eventually("it is stale", async || client.search("widget").await["stale"] == true).await;
    assert_eq!(client.search("widget").await["total"], 130);
    let confirm = json!({ "confirmed": true, "quoteId": preview["quoteId"] });
    assert_has(
        client.refusal("catalog_checkout_submit", confirm, "store_unavailable").await,
        "cart is kept",
    );
    server.logs("answered 503").await;

    api.change(|all| *all = Some(products()));
    eventually("it is fresh", async || client.search("widget").await["stale"] == false).await;
    assert_eq!(client.confirm(&preview).await["status"], "placed");
    api.change(|products| *products = None);
    assert_eq!(client.confirm(&preview).await["status"], "placed", "a repeat needs no store");
}

#[tokio::test]
async fn a_wrong_route_is_a_fault_and_not_a_product_that_is_gone() {
    let api = Api::start("/products").await;
    Mock::given(wiremock::matchers::path("/item/1"))
        .respond_with(ResponseTemplate::new(404).set_body_string("<html>"))
        .with_priority(1)
        .mount(&api.server)
        .await;
    let site = api.site("", "routes = { product = '/item/{id}' }");
    let server = site.http().await;
    let client = server.client().await;
    client.add(json!({ "productId": "1" })).await;
    client.refusal("catalog_checkout_submit", details(), "store_unavailable").await;
    server.logs("`routes`").await;
}

#[tokio::test]
async fn a_store_that_is_dead_from_the_start_does_not_stop_the_others() {
    let api = Api::start("/products").await;
    api.change(|products| *products = None);
    let site = api.site("", "[[stores]]\nid = 'casa'\nadapter = 'demo'");
    let reply = site.stdio().await.search("sofá").await;
    assert_eq!(reply["products"][0]["store"], "casa");
    assert_has(&reply["notices"], "The catalog of dummy could not be loaded");
}
