//! Tokens, scopes and rates.

use super::*;

on_both_databases!(a_token_gets_what_its_scopes_allow);

async fn a_token_gets_what_its_scopes_allow(site: Site) {
    import(
        &site,
        [order("1", json!({ "email": "whitlock@example.com", "notes": "ring Whitlock" }))],
    )
    .await;
    let token = site.token("everyone", "orders,shipping", "default").await;
    let server = site.refunding().http().await;
    let staff = server.client_with("/mcp", &token).await;
    assert_eq!(staff.tools.len(), 8);
    let masked = json!([
        staff.about("get_order", "1").await,
        staff.about("track_shipment", "1").await,
        staff.call("search_orders", json!({ "customer": "Whitlock" })).await,
        staff.call("get_customer_history", json!({ "email": "whitlock@example.com" })).await,
    ]);
    assert!(
        masked[0]["customer"] == "A*** W***" && !masked.to_string().contains("hitlock"),
        "{masked}"
    );
    let hidden = staff
        .refusal("refund_order", json!({ "orderId": "1", "reason": "lost" }), "protocol")
        .await;
    assert_eq!(hidden, staff.refusal("no_such_tool", json!({}), "protocol").await);

    let manager = server
        .client_with("/mcp", &site.token("manager", "orders,pii,refunds", "default").await)
        .await;
    manager.refund("1", None).await;
    assert_eq!(manager.about("get_order", "1").await["notes"], "ring Whitlock");
    assert_eq!(manager.about("get_audit_log", "1").await["entries"][0]["actor"], "token:manager");

    site.ops().said(&["token", "revoke", "everyone"]).await;
    let call = || server.request("/mcp", "search_orders", json!({}));
    for request in [call(), call().bearer_auth(&token)] {
        let refusal = request.send().await.unwrap();
        assert!(refusal.status() == 401 && refusal.headers().contains_key("www-authenticate"));
    }
    assert!(!site.ops().said(&["token", "list"]).await.contains("everyone"));
}

#[tokio::test]
async fn without_the_flag_nothing_can_be_refunded() {
    let staff = Site::demo().ops().stdio().await;
    staff.refusal("refund_order", json!({ "orderId": "1101", "reason": "lost" }), "protocol").await;
}

#[tokio::test]
async fn a_looping_agent_is_told_to_stop_and_others_go_on() {
    let site = Site::demo().ops().with("SHOPWRIGHT_LIMITS__CALLS_PER_MINUTE", "2");
    let server = site.http().await;
    let staff = server.client().await;
    for _ in 0..2 {
        staff.about("get_order", "1087").await;
    }
    staff.refusal("get_order", json!({ "orderId": "1087" }), "rate_limited").await;
    server.client().await.about("get_order", "1087").await;
}
