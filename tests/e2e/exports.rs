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
async fn a_reservation_ends_at_the_first_changed_feed_after_the_hold() {
    let site = Site::feed_with(mugs(5, 1), "export = { reservation_hold = '1s' }");
    let client = site.stdio().await;
    client.buy(two_mugs(), details()).await;
    tokio::time::sleep(std::time::Duration::from_millis(1100)).await;
    site.resync(mugs(5, 1)).await;
    assert_eq!(client.stock("mug").await, 3);
    site.resync(mugs(3, 1)).await;
    assert_eq!(client.stock("mug").await, 3);

    let site = Site::feed(mugs(5, 1));
    let client = site.stdio().await;
    client.buy(two_mugs(), details()).await;
    site.resync(mugs(5, 2)).await;
    assert_eq!(client.stock("mug").await, 3);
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
