//! The ops server's tools.

use serde_json::json;

use super::Timings;
use crate::{mcp::Mcp, timing::median};

pub(super) async fn time(server: &Mcp) -> anyhow::Result<Timings> {
    let order = json!({ "orderId": "5000" });
    let email = json!({ "email": "c7@example.com" });
    let mut timings = Vec::new();
    for (tool, case, arguments) in [
        ("get_order", "", &order),
        ("track_shipment", "", &order),
        ("get_refund_status", "", &order),
        ("get_audit_log", "", &order),
        ("refund_order", "", &json!({ "orderId": "5000", "reason": "lost" })),
        ("list_escalations", "", &json!({})),
        ("find_orders_by_customer", "", &email),
        ("get_customer_history", "", &email),
        ("search_orders", ", by part of a name", &json!({ "customer": "number77" })),
        ("daily_sales_summary", ", 30 days", &json!({ "period": "last_30_days" })),
        ("check_inventory", "", &json!({ "query": "M77" })),
        ("low_stock_report", "", &json!({})),
        ("get_store_health", "", &json!({})),
    ] {
        let ms = median(9, async |_| server.call(tool, arguments.clone()).await).await?;
        timings.push((format!("`{tool}`{case}"), ms));
    }
    Ok(timings)
}
