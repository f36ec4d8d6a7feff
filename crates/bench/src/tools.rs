//! Every tool's latency over HTTP, at a usual size and at ten times it.

use futures_util::future::try_join_all;
use serde_json::{Value, json};

use crate::{
    generated::{Generated, title},
    mcp::{Mcp, finish, percentile, timed},
};

const RUNS: usize = 21;
const CLIENTS: usize = 64;

#[derive(clap::Args)]
pub(crate) struct Options {}

type Timings = Vec<(String, f64)>;

/// Set `SHOPWRIGHT_DATABASE` to measure another database.
pub(crate) async fn run(_: Options) -> anyhow::Result<()> {
    let (usual, large) = (at_scale(1).await?, at_scale(10).await?);
    println!("| Median, ms | Usual | Ten times | Ratio |\n|---|---|---|---|");
    for ((name, usual), (_, large)) in usual.iter().zip(large) {
        println!("| {name} | {usual:.1} | {large:.1} | {:.1} |", large / usual);
    }
    Ok(())
}

async fn at_scale(scale: usize) -> anyhow::Result<Timings> {
    let store = Generated::new(5_000 * scale)?;
    finish(store.program("shopper")?, &["sync"])?;
    store.import_orders(10_000 * scale)?;
    let mut timings = shopper(&Mcp::start(store.program("shopper")?).await?, scale).await?;
    let (staff, order, email) =
        (store.staff().await?, json!({ "orderId": "5000" }), json!({ "email": "c7@example.com" }));
    for (tool, arguments) in [
        ("get_order", &order),
        ("track_shipment", &order),
        ("get_refund_status", &order),
        ("get_audit_log", &order),
        ("refund_order", &json!({ "orderId": "5000", "reason": "lost" })),
        ("list_escalations", &json!({})),
        ("find_orders_by_customer", &email),
        ("get_customer_history", &email),
        ("search_orders", &json!({ "customer": "number77" })),
        ("daily_sales_summary", &json!({ "period": "last_30_days" })),
        ("check_inventory", &json!({ "query": "M77" })),
        ("low_stock_report", &json!({})),
        ("get_store_health", &json!({})),
    ] {
        let latencies = timed(5, async |_| staff.call(tool, arguments.clone()).await).await?;
        timings.push((format!("`{tool}`"), percentile(&latencies, 50)));
    }
    let search = r#"{"query": "oak table"}"#;
    for (server, command) in [
        ("shopper", &["call", "catalog_search_products", search][..]),
        ("shopper", &["status"]),
        ("ops", &["call", "search_orders"]),
    ] {
        timings.push((
            format!("The command `{server} {}`", command[0]),
            finish(store.program(server)?, command)?.1 * 1e3,
        ));
    }
    Ok(timings)
}

async fn shopper(server: &Mcp, scale: usize) -> anyhow::Result<Timings> {
    let token = server.first_answer("mug").await?["sessionToken"].clone();
    server.process.wait_until_idle().await?;
    let call = async |tool: &str, mut arguments: Value| {
        arguments["sessionToken"] = token.clone();
        server.call(tool, arguments).await
    };
    let buyer = json!({
        "name": "Ann Example", "email": "ann@example.com", "phone": "+1 555 010 0100",
        "address": "1 Main Street", "city": "Springfield", "postalCode": "62701", "country": "US",
    });
    let order = async |run: usize| {
        let mut preview = buyer.clone();
        preview["items"] = json!([{ "productId": format!("p{run}") }]);
        call("order_create", json!({ "confirmed": true, "quoteId": call("order_create", preview).await?["quoteId"] })).await
    };
    let mut timings = vec![(
        "`order_create`, previewed and placed".into(),
        percentile(&timed(10 * scale, order).await?, 50),
    )];
    timed(5 * scale, async |run| {
        call("catalog_cart_add", json!({ "productId": format!("p{run}") })).await
    })
    .await?;
    for (tool, case, arguments) in [
        ("catalog_search_products", "", json!({ "query": "oak table" })),
        (
            "catalog_search_products",
            ", a deep page",
            json!({ "offset": 90 * scale, "sort": "price_asc" }),
        ),
        ("catalog_product_get", "", json!({ "productIds": ["p1", "p2", "p3"] })),
        ("catalog_store_info", "", json!({})),
        ("catalog_cart_add", "", json!({ "productId": "p1" })),
        ("catalog_cart_update", "", json!({ "line": 1, "quantity": 2 })),
        ("catalog_cart_get", "", json!({})),
        ("catalog_checkout_submit", "", buyer.clone()),
        ("order_list", "", json!({})),
        ("customer_preference_save", "", json!({ "key": "color", "value": "red" })),
        ("customer_profile_get", "", json!({})),
        ("list_products", "", json!({})),
    ] {
        let latencies = timed(RUNS, async |_| call(tool, arguments.clone()).await).await?;
        timings.push((format!("`{tool}`{case}"), percentile(&latencies, 50)));
    }
    let crowd = async |_| {
        try_join_all(
            (0..CLIENTS)
                .map(|n| server.call("catalog_search_products", json!({ "query": title(n) }))),
        )
        .await
    };
    timings.push((
        format!("{CLIENTS} new guests' searches at once"),
        percentile(&timed(5, crowd).await?, 50),
    ));
    Ok(timings)
}
