//! The `import` command.

use super::*;

#[tokio::test]
async fn it_names_bad_lines_keeps_the_good_and_can_be_repeated() {
    let site = shop();
    let lines = [
        format!(
            "\u{feff}{}",
            order("1", json!({ "status": "Canceled", "total": "12.50", "created": "31.01.2026" }))
        ),
        String::new(),
        order("2", json!({ "total": -1 })).to_string(),
        "{\"id\": \"3\", ".into(),
        order("4", json!({ "store": "nowhere" })).to_string(),
        order("ORD-007", json!({})).to_string(),
    ];
    site.write("orders.jsonl", lines.join("\r\n"));
    let said = site.ops().failure(&["import", "orders.jsonl"]).await;
    for part in [
        "2 added, 0 updated, 0 unchanged, 3 skipped",
        "line 3: `total`",
        "line 4: it is not one JSON",
        "line 5: There is no store",
    ] {
        assert_has(&said, part);
    }
    assert_has(
        site.ops().failure(&["import", "orders.jsonl"]).await,
        "0 added, 0 updated, 2 unchanged",
    );
    let first = site.ops().stdio().await.about("get_order", "1").await;
    assert_eq!(
        pick(&first, "status total created"),
        json!(["cancelled", 12.5, "2026-01-31T00:00:00Z"])
    );
    assert_eq!(
        site.stdio().await.buy(json!({ "productId": "mug" }), details()).await["orders"][0]["orderId"],
        "ORD-008"
    );
}

#[tokio::test]
async fn a_shipment_reaches_the_shopper() {
    let site = shop();
    let shopper = site.stdio().await;
    shopper.buy(json!({ "productId": "mug" }), details()).await;
    import(&site, [json!({ "id": "ord-1", "status": "shipped", "tracking": "1Z999" })]).await;
    assert_eq!(pick(&shopper.last_order().await, "status tracking"), json!(["shipped", "1Z999"]));
    assert_eq!(site.ops().stdio().await.call("search_orders", json!({})).await["total"], 1);
}
