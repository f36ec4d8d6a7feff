//! The staff's look-ups as orders grow.

use std::cell::Cell;

use serde_json::{Value, json};

use crate::{
    generated::{Generated, ORDERS_PER_CUSTOMER, STATUSES, scattered},
    timing::{percentile, timed, timed_while},
};

const CALLS: usize = 4_000;
const CLIENTS: usize = 16;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The numbers of orders
    #[arg(default_values_t = [100_000, 1_000_000])]
    orders: Vec<usize>,
}

pub(crate) async fn run(options: Options) -> anyhow::Result<()> {
    println!(
        "| Orders | Import, s | `get_order`, calls per CPU-second, with 1 / {CLIENTS} clients | `search_orders` by status | By e-mail | Memory, MB | A year's report, s | `get_order` p99 alone, ms | Beside that report, ms |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for count in options.orders {
        let store = Generated::new(1)?;
        let import = store.import_orders(count)?;
        let staff = store.staff().await?;
        let by_id = |run| json!({ "orderId": (1 + scattered(run, count)).to_string() });
        let by_status = |run: usize| json!({ "status": STATUSES[run % 5] });
        let by_email = |run| json!({ "email": format!("c{}@example.com", scattered(run, count / ORDERS_PER_CUSTOMER)) });
        let questions: [(_, &dyn Fn(usize) -> Value); 3] =
            [("get_order", &by_id), ("search_orders", &by_status), ("search_orders", &by_email)];
        let mut rates = String::new();
        let mut alone = None;
        for (tool, arguments) in questions {
            let before = staff.process.cpu_seconds()?;
            let latencies =
                timed(CALLS, async |run| staff.call(tool, arguments(run)).await).await?;
            let between = staff.process.cpu_seconds()?;
            let staff = &staff;
            let client = |n| {
                timed(CALLS / CLIENTS, async move |run| {
                    staff.call(tool, arguments(CALLS + run * CLIENTS + n)).await
                })
            };
            futures_util::future::try_join_all((0..CLIENTS).map(client)).await?;
            let [one, many] = [between - before, staff.process.cpu_seconds()? - between]
                .map(|seconds| CALLS as f64 / seconds);
            rates += &format!("{one:.0} / {many:.0} | ");
            alone.get_or_insert(percentile(&latencies, 99));
        }
        let memory = staff.process.resident_mb()?;
        let is_done = Cell::new(false);
        let reporting = async {
            let took = timed(1, async |_| {
                staff.call("daily_sales_summary", json!({ "period": "all_time" })).await
            })
            .await;
            is_done.set(true);
            took
        };
        let asking = async {
            let ask = async |run| staff.call("get_order", by_id(run)).await;
            let latencies = timed_while(|_| !is_done.get(), ask).await?;
            anyhow::Ok(percentile(&latencies, 99))
        };
        let (report, beside) = tokio::try_join!(reporting, asking)?;
        println!(
            "| {count} | {import:.1} | {rates}{memory:.0} | {:.1} | {:.1} | {beside:.1} |",
            report[0] / 1e3,
            alone.unwrap_or_default()
        );
    }
    Ok(())
}
