//! Orders of stores that are only a feed: where they go, and when their reservations end.

use wiremock::{Mock, ResponseTemplate, matchers::method};

use crate::{platforms::*, support::*};

fn mugs(stock: u32, price: u32) -> String {
    format!("id,title,price,stock\nmug,Mug,10,{stock}\njug,Jug,{price},\n")
}

fn two_mugs() -> Value {
    json!({ "productId": "mug", "quantity": 2 })
}

#[tokio::test]
async fn without_a_webhook_an_order_is_kept_and_the_shopper_is_told() {
    let site = Site::feed_with(mugs(5, 1), "payment_link = 'https://shop.example/pay?o={orderId}'");
    let client = site.stdio().await;
    let placed = client.buy(two_mugs(), details()).await;
    assert_eq!(
        pick(&placed["orders"][0], "exportState paymentUrl"),
        json!(["kept", "https://shop.example/pay?o=ORD-001"])
    );
    assert_has(&placed["message"], "kept here for the store's staff");
    assert_has(site.failure(&["exports", "retry", "ORD-001"]).await, "give its store a `webhook`");
    assert_has(site.failure(&["exports", "cancel", "ORD-002"]).await, "is not an order");

    site.said(&["exports", "cancel", "ord-1"]).await;
    assert_eq!(
        pick(&client.last_order().await, "status exportState paymentUrl"),
        json!(["cancelled", "cancelled", null])
    );
    assert_eq!(client.stock("mug").await, 5);
}

#[tokio::test]
async fn a_shipped_order_is_not_cancelled() {
    let site = Site::feed(mugs(5, 1));
    let client = site.stdio().await;
    client.buy(two_mugs(), details()).await;
    site.write("orders.jsonl", json!({ "id": "ORD-001", "status": "shipped" }).to_string());
    site.ops().said(&["import", "orders.jsonl"]).await;
    assert_has(site.failure(&["exports", "cancel", "ORD-001"]).await, "has been shipped already");
    assert_eq!(client.last_order().await["status"], "shipped");
}

#[tokio::test]
async fn a_webhook_gets_the_whole_order_and_not_the_feeds_credential() {
    let store = WebhookStore::start().await;
    let site =
        Site::configured(&format!("{}http = {{ auth = {{ bearer = 'feed' }} }}", store.config()));
    let placed =
        site.stdio().await.buy(two_mugs(), details_with(json!({ "note": "Ring twice" }))).await;
    assert_has(&placed["message"], "has been sent to the store");
    let [message] = &store.messages().await[..] else { panic!("not one message") };
    assert_eq!(
        pick(&message["data"], "orderId total currency note"),
        json!(["ORD-001", 25.0, "USD", "Ring twice"])
    );
    assert_eq!(
        pick(&message["data"]["lines"][0], "variantId quantity price"),
        json!(["mug", 2, 12.5])
    );
    assert_eq!(message["data"]["shippingAddress"]["address"], "12 Juniper Street");
}

#[tokio::test]
async fn what_a_receiver_refuses_or_never_takes_is_shown_as_stuck() {
    for (status, plan) in
        [(422, ""), (302, "export = { first_retry = '1s', give_up_after = '1s' }")]
    {
        let store = WebhookStore::start().await;
        let refusal = ResponseTemplate::new(status).insert_header("location", "/elsewhere");
        let refusing = Mock::given(method("POST"))
            .respond_with(refusal)
            .with_priority(1)
            .mount_as_scoped(&store.server)
            .await;
        let site = Site::configured(&format!("{}{plan}", store.config()));
        let client = site.stdio().await;
        client.buy(two_mugs(), details()).await;
        eventually("it is stuck", async || client.last_order().await["exportState"] == "stuck")
            .await;
        assert_has(
            site.said(&["status"]).await,
            &format!("ORD-001 stuck: the webhook answered {status}"),
        );
        drop(refusing);
        store.server.reset().await;
        Mock::given(method("POST"))
            .respond_with(ResponseTemplate::new(204))
            .mount(&store.server)
            .await;
        site.said(&["exports", if status == 422 { "retry" } else { "done" }, "ORD-001"]).await;
        assert_eq!(client.last_order().await["exportState"], "exported");
        assert_eq!(store.messages().await.len(), usize::from(status == 422));
    }
}

#[tokio::test]
async fn processes_take_turns_at_a_store() {
    let store = WebhookStore::start().await;
    let slow = ResponseTemplate::new(200)
        .set_body_string(mugs(5, 1))
        .set_delay(std::time::Duration::from_millis(500));
    Mock::given(method("GET")).respond_with(slow).with_priority(1).mount(&store.server).await;
    let site = store.site();
    let logs = futures_util::future::join_all([(); 3].map(|()| site.said(&["sync"]))).await;
    assert_eq!(logs.iter().filter(|log| log.contains("2 changed")).count(), 1, "{logs:?}");
}

#[tokio::test]
async fn a_receiver_that_asks_to_be_left_alone_is() {
    let store = WebhookStore::start().await;
    let busy = ResponseTemplate::new(429).insert_header("retry-after", "600");
    Mock::given(method("POST")).respond_with(busy).with_priority(1).mount(&store.server).await;
    let site = store.site();
    let client = site.stdio().await;
    client.buy(two_mugs(), details()).await;
    site.run(&["sync"]).await;
    assert_eq!(client.last_order().await["exportState"], "unknown");
    assert_eq!(store.proxy().writes(), 1);
}

#[tokio::test]
async fn a_feed_that_never_ends_is_given_up_and_the_preview_says_so() {
    let store = WebhookStore::start().await;
    let site = Site::configured(&format!("{}sync_timeout = '3s'", store.config()));
    site.said(&["sync"]).await;
    let endless = ResponseTemplate::new(200).set_delay(std::time::Duration::from_secs(600));
    Mock::given(method("GET")).respond_with(endless).with_priority(1).mount(&store.server).await;
    assert_has(site.failure(&["sync"]).await, "raise `sync_timeout`");
    let preview = site.stdio().await.preview_of("mug").await;
    assert_eq!(pick(&preview, "status stale"), json!(["preview", true]));
    assert_has(&preview["notices"], "could not be refreshed");
}
