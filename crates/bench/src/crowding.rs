//! What one shopper waits while a guest sends the heaviest calls, or while a replica is frozen.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use rustix::process::Signal;
use serde_json::{Value, json};
use tokio::time::sleep;
use url::Url;

use crate::{
    generated::{Generated, MANY_VARIANTS, buyer, title},
    mcp::{Mcp, finish},
    postgres,
    timing::{percentile, timed},
};

const PRODUCTS: usize = 100_000;
/// The most that a product and an order may have.
const VARIANTS: usize = 5_000;
const ITEMS: usize = 100;
/// The default rate limit allows a minute's calls at once, and then one in 200 ms.
const BURST: usize = 300;
const CALL_INTERVAL: Duration = Duration::from_millis(200);
const LATER_CALLS: usize = 100;
const BYSTANDER_PAUSE: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Also measure on this PostgreSQL server, in a database shopwright_bench that is made anew
    #[arg(long, value_name = "URL")]
    postgres: Option<Url>,
}

pub(crate) async fn run(options: Options) -> anyhow::Result<()> {
    println!("| Database | Search | Adding to the cart | The heavy calls that were answered |");
    println!("|---|---|---|---|");
    let mut store = Generated::with_variants(PRODUCTS, VARIANTS)?;
    beside_a_heavy_guest("SQLite", &store).await?;
    if let Some(server) = &options.postgres {
        let database = postgres::empty_database(server).await?;
        store.database = Some(database.clone());
        beside_a_heavy_guest("PostgreSQL", &store).await?;
        beside_a_frozen_replica(&store, &database).await?;
    }
    Ok(())
}

/// An idle server, and the token of a guest of it.
async fn start(store: &Generated) -> anyhow::Result<(Mcp, Value)> {
    let server = Mcp::start(store.program("shopper")?).await?;
    let token = server.first_answer("mug").await?["sessionToken"].take();
    server.process.wait_until_idle().await?;
    Ok((server, token))
}

fn heavy_call(run: usize) -> (&'static str, Value) {
    let item = |n: usize| json!({ "productId": MANY_VARIANTS, "variantId": format!("rug{}", VARIANTS - n) });
    match run % 4 {
        0 => {
            let mut preview = buyer();
            preview["items"] = (run..run + ITEMS).map(item).collect();
            ("order_create", preview)
        }
        1 => ("catalog_cart_add", item(run % ITEMS)),
        2 => ("catalog_product_get", json!({ "productIds": [MANY_VARIANTS] })),
        _ => {
            let query = Vec::from_iter((run..run + 10).map(title)).join(" ");
            ("catalog_search_products", json!({ "query": query, "sort": "price_asc", "limit": 50 }))
        }
    }
}

async fn beside_a_heavy_guest(database: &str, store: &Generated) -> anyhow::Result<()> {
    finish(store.program("shopper")?, &["sync"])?;
    let (server, token) = start(store).await?;
    let heavy_token = server.first_answer("rug").await?["sessionToken"].take();
    let call = async |token: &Value, (tool, mut arguments): (&str, Value)| {
        arguments["sessionToken"] = token.clone();
        server.call(tool, arguments).await
    };
    let is_done = Cell::new(false);
    let heavy_guest = async {
        let send = async |run: usize| {
            sleep(CALL_INTERVAL * run.saturating_sub(BURST) as u32).await;
            call(&heavy_token, heavy_call(run)).await.is_ok()
        };
        let answers = join_all((0..BURST + LATER_CALLS).map(send)).await;
        is_done.set(true);
        answers.into_iter().filter(|is_answered| *is_answered).count()
    };
    let bystander = async {
        let mut searches = Vec::new();
        let mut additions = Vec::new();
        while !is_done.get() {
            let run = searches.len();
            let search = ("catalog_search_products", json!({ "query": title(run) }));
            searches.extend(timed(1, async |_| call(&token, search.clone()).await).await?);
            let add = ("catalog_cart_add", json!({ "productId": format!("p{}", run % 20) }));
            additions.extend(timed(1, async |_| call(&token, add.clone()).await).await?);
            sleep(BYSTANDER_PAUSE).await;
        }
        anyhow::Ok([searches, additions].map(|mut times| {
            times.sort_by(f64::total_cmp);
            format!("{:.1} / {:.0}", percentile(&times, 50), percentile(&times, 99))
        }))
    };
    let (answered, cells) = tokio::join!(heavy_guest, bystander);
    println!("| {database} | {} | {answered} of {} |", cells?.join(" | "), BURST + LATER_CALLS);
    Ok(())
}

async fn beside_a_frozen_replica(store: &Generated, database: &Url) -> anyhow::Result<()> {
    let (running, token) = start(store).await?;
    let (frozen, frozen_token) = start(store).await?;
    let item = json!({ "productId": "p1" });
    let ordering = async {
        loop {
            let _ = frozen.order(&frozen_token, item.clone()).await;
        }
    };
    let measuring = async {
        let frozen_at = freeze_in_a_transaction(&frozen, database).await?;
        let has_sold = Cell::new(false);
        let selling = async {
            while running.order(&token, item.clone()).await.is_err() {}
            has_sold.set(true);
            frozen_at.elapsed().as_secs_f64()
        };
        let searching = async {
            let mut slowest: f64 = 0.0;
            while !has_sold.get() {
                slowest = slowest
                    .max(timed(1, async |_| running.first_answer("oak table").await).await?[0]);
                sleep(BYSTANDER_PAUSE).await;
            }
            anyhow::Ok(slowest)
        };
        let (sold_after, slowest) = tokio::join!(selling, searching);
        println!("\nBeside a frozen replica, the other sells again after {sold_after:.1} s");
        println!("Its slowest search meanwhile takes {:.0} ms", slowest?);
        anyhow::Ok(())
    };
    tokio::select! {
        outcome = measuring => outcome,
        never = ordering => never,
    }
}

/// Stops `replica` again and again, until that leaves it holding the lock on orders and stock.
async fn freeze_in_a_transaction(replica: &Mcp, database: &Url) -> anyhow::Result<Instant> {
    let client = postgres::connect(database).await?;
    loop {
        sleep(Duration::from_millis(30)).await;
        replica.process.signal(Signal::STOP)?;
        let frozen_at = Instant::now();
        sleep(Duration::from_millis(50)).await;
        if client.batch_execute("SELECT 1 FROM tenants FOR NO KEY UPDATE NOWAIT").await.is_err() {
            return Ok(frozen_at);
        }
        replica.process.signal(Signal::CONT)?;
    }
}
