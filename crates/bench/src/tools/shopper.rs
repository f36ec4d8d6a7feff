//! The shopper's tools, with a cart and a history that grow with the scale.

use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::Timings;
use crate::{
    generated::{Generated, MANY_VARIANTS, buyer, title},
    mcp::Mcp,
    process::Process,
    timing::{median, percentile, timed_while},
};

const RUNS: usize = 21;
const CLIENTS: usize = 64;
const SEARCH: &str = "catalog_search_products";

pub(super) async fn time(server: &Mcp, store: &Generated, scale: usize) -> anyhow::Result<Timings> {
    let token = server.first_answer("mug").await?["sessionToken"].clone();
    server.process.wait_until_idle().await?;
    let call = async |tool: &str, mut arguments: Value| {
        arguments["sessionToken"] = token.clone();
        server.call(tool, arguments).await
    };
    let product = |run: usize| json!({ "productId": format!("p{run}") });
    let order = async |run: usize| server.order(&token, product(run)).await;
    let mut timings =
        vec![("`order_create`, previewed and placed".into(), median(10 * scale, order).await?)];
    for run in 0..5 * scale {
        call("catalog_cart_add", product(run)).await?;
    }
    let variant = json!({ "productId": MANY_VARIANTS, "options": ["size=7"] });
    for (tool, case, arguments) in [
        (SEARCH, "", json!({ "query": "oak table" })),
        (SEARCH, ", a deep page", json!({ "offset": 90 * scale, "sort": "price_asc" })),
        ("list_products", "", json!({})),
        ("catalog_product_get", "", json!({ "productIds": ["p1", "p2", "p3"] })),
        ("catalog_product_get", ", many variants", json!({ "productIds": [MANY_VARIANTS] })),
        ("catalog_store_info", "", json!({})),
        ("catalog_cart_add", "", product(1)),
        ("catalog_cart_update", "", json!({ "line": 1, "quantity": 2 })),
        ("catalog_cart_get", "", json!({})),
        ("catalog_checkout_submit", "", buyer()),
        ("catalog_cart_add", ", many variants", variant),
        ("catalog_cart_remove", "", json!({ "line": 2 })),
        ("catalog_cart_clear", "", json!({})),
        ("order_list", "", json!({})),
        ("customer_preference_save", "", json!({ "key": "color", "value": "red" })),
        ("customer_profile_get", "", json!({})),
        ("customer_forget", "", json!({ "key": "color" })),
    ] {
        let ms = median(RUNS, async |_| call(tool, arguments.clone()).await).await?;
        timings.push((format!("`{tool}`{case}"), ms));
    }

    store.raise_prices(100)?;
    let mut sync = Process::start(store.program("shopper")?.arg("sync"))?;
    let search = async |run| call(SEARCH, json!({ "query": title(run) })).await;
    let latencies = timed_while(|_| sync.is_running(), search).await?;
    timings.push(("A search during a sync".into(), percentile(&latencies, 50)));
    timings.push(("The same, 99th percentile".into(), percentile(&latencies, 99)));
    server.process.wait_until_idle().await?;
    Ok(timings)
}

pub(super) async fn time_crowd(server: &Mcp) -> anyhow::Result<(String, f64)> {
    let search = |n| server.call(SEARCH, json!({ "query": title(n) }));
    let ms = median(5, async |_| try_join_all((0..CLIENTS).map(search)).await).await?;
    Ok((format!("{CLIENTS} new guests' searches at once"), ms))
}
