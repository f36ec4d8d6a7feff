//! Stores that are asked live.

use super::*;
use crate::platforms::*;

/// An agent's order, which the store has since been paid for and shipped, through every read tool.
async fn every_read_tool_answers(
    site: &Site,
    email: &str,
    number: &str,
    product: &str,
    total: f64,
) {
    let staff = site.ops().stdio().await;
    let order = staff.about("get_order", &format!("#{number}")).await;
    assert_eq!(
        pick(&order, "id status total riskScore"),
        json!(["ORD-001", "shipped", total, null])
    );
    assert_eq!(staff.about("get_order", "ord-1").await, order);
    assert_eq!(pick(&order["payment"], "status amount"), json!(["paid", total]));
    assert_eq!(staff.about("track_shipment", number).await["tracking"], "1Z999");
    assert_eq!(
        staff.found(json!({ "email": email, "status": "shipped", "period": "last_7_days" })).await,
        ["ORD-001"]
    );
    for filters in [
        json!({ "email": email, "status": "pending" }),
        json!({ "email": email[1..] }),
        json!({ "dateTo": "2001-01-01" }),
    ] {
        assert!(staff.found(filters).await.is_empty());
    }
    assert_eq!(staff.call("find_orders_by_customer", json!({ "email": email })).await["total"], 1);
    assert_eq!(
        staff.call("get_customer_history", json!({ "email": email })).await["totals"][0]["gross"],
        total
    );
    let sales = staff.call("daily_sales_summary", json!({ "dateFrom": order["created"] })).await;
    assert!(
        sales["complete"] == true && sales["totals"][0]["gross"].as_f64() >= Some(total),
        "{sales}"
    );
    let stock = staff.call("check_inventory", json!({ "query": product })).await;
    assert!(
        stock["variants"][0]["available"].is_number() && stock["notices"] == json!([]),
        "{stock}"
    );
    assert!(
        staff.call("low_stock_report", json!({ "threshold": 1000 })).await["total"].as_i64()
            > Some(0)
    );
    assert_eq!(staff.about("get_refund_status", number).await["refunded"], 0.0);
    assert_has(&staff.about("get_audit_log", number).await["entries"], "exported");
    assert_eq!(staff.call("list_escalations", json!({})).await["total"], 0);
    assert_eq!(staff.call("get_store_health", json!({})).await["stores"][0]["exportsStuck"], 0);
    staff.refusal("get_order", json!({ "orderId": "99999" }), "not_found").await;
}

async fn buy(store: &impl Platform, email: &str) -> (Site, String, f64) {
    let site = Site::configured(&store.config());
    let placed =
        site.stdio().await.buy(store.product().1, details_with(json!({ "email": email }))).await;
    let order = &placed["orders"][0];
    (site, order["storeOrderId"].as_str().unwrap().into(), order["total"].as_f64().unwrap())
}

#[tokio::test]
async fn bitrix_is_asked_and_never_written_to() {
    let store = BitrixStore::start().await;
    let (site, number, total) = buy(&store, "ann@example.com").await;
    let id = store.fake.state().orders[0]["id"].to_string().trim_matches('"').parse().unwrap();
    store.fake.state().pay(id);
    store.fake.state().ship(id, "1Z999");
    let writes = store.proxy().writes();
    every_read_tool_answers(&site, "ann@example.com", &number, "сетка", total).await;
    assert_eq!(store.proxy().writes(), writes);

    // Another installation has not placed the order, so to it this is one from the website.
    let staff = Site::configured(&store.config()).ops().stdio().await;
    assert_eq!(staff.found(json!({ "tracking": "1Z999" })).await, [&*number]);
    store.proxy().set_down(true);
    staff.refusal("get_order", json!({ "orderId": number }), "store_unavailable").await;
}

async fn paid_order(store: &MedusaStore) -> (Site, String, String, f64) {
    let email = format!("{}@example.com", store.word);
    let (site, number, total) = buy(store, &email).await;
    let order = &store.orders_for(&email).await[0];
    store.capture(order).await;
    store.ship(order, "1Z999").await;
    (site, email, number, total)
}

#[tokio::test]
#[ignore = "needs Medusa"]
async fn medusa_is_asked_and_never_written_to() {
    let store = MedusaStore::start().await;
    let (site, email, number, total) = paid_order(&store).await;
    let writes = store.proxy().writes();
    every_read_tool_answers(&site, &email, &number, &store.word, total).await;
    assert_eq!(store.proxy().writes(), writes);
}

#[tokio::test]
#[ignore = "needs Medusa"]
async fn medusa_pays_a_refund_once_whatever_goes_wrong() {
    for fault in [None, Some(Fault::RequestLost), Some(Fault::ReplyLost), Some(Fault::Silence)] {
        let store = MedusaStore::start().await;
        let (site, email, number, total) = paid_order(&store).await;
        import(&site, [json!({ "id": number, "riskScore": 5, "carrierStatus": "exception" })])
            .await;
        fault.into_iter().for_each(|fault| store.proxy().fail(1, fault));
        let (staff, mut process) = site.refunding().killable_stdio().await;
        tokio::select! {
            _ = staff.try_call("refund_order", json!({ "orderId": number, "reason": "lost", "amount": 10 })) => {}
            () = store.proxy().struck(), if fault == Some(Fault::Silence) => {}
        }
        process.kill().await.unwrap();

        let staff = site.refunding().stdio().await;
        eventually("it is paid", async || {
            let status = staff.about("get_refund_status", &number).await;
            assert_eq!(status["refunded"], 10.0, "{fault:?}");
            status["refunds"][0]["state"] == "paid"
        })
        .await;
        assert_eq!(
            pick(&staff.refund(&number, Some(10.0)).await, "mode moneyMoved"),
            json!(["automatic", true])
        );
        assert_eq!(staff.about("get_order", &number).await["total"], total);
        let payment = &store.orders_for(&email).await[0]["payment_collections"][0]["payments"][0];
        assert_eq!(column(&payment["refunds"], "amount"), [10], "{fault:?}");
    }
}

#[tokio::test]
#[ignore = "needs Medusa"]
async fn an_edit_in_medusa_does_not_lower_what_was_sold() {
    let store = MedusaStore::start().await;
    let email = format!("{}@example.com", store.word);
    let (site, number, total) = buy(&store, &email).await;
    let order = &store.orders_for(&email).await[0];
    store.capture(order).await;
    let edit = format!("/admin/order-edits/{}", order["id"].as_str().unwrap());
    store.post("/admin/order-edits", json!({ "order_id": order["id"] })).await;
    store
        .post(
            &format!("{edit}/items/item/{}", order["items"][0]["id"].as_str().unwrap()),
            json!({ "quantity": 1 }),
        )
        .await;
    for step in ["request", "confirm"] {
        store.post(&format!("{edit}/{step}"), json!({})).await;
    }
    assert_eq!(site.ops().stdio().await.about("get_order", &number).await["total"], total);
}
