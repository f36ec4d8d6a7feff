//! What a small change of the catalog costs, and how soon it can be searched.

mod handover;

use std::path::PathBuf;

use serde_json::json;

use crate::{
    generated::Generated,
    library,
    mcp::{Mcp, finish},
    process::counting_writes,
    timing::percentile,
};

const SYNCS: usize = 7;
const ORDERS: usize = 50;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The catalog's number of products
    #[arg(default_value_t = 100_000)]
    products: usize,
    /// The Meilisearch executable
    #[arg(long, default_value = "meilisearch")]
    meilisearch: PathBuf,
}

pub(crate) async fn run(options: Options) -> anyhow::Result<()> {
    let store = Generated::new(options.products)?;
    finish(store.program("shopper")?, &["sync"])?;
    compare_syncs(&store, options.products)?;
    count_writes_of_orders(&store).await?;
    library::on_own_runtime(async || handover::compare(&store, &options.meilisearch).await)
}

/// The two kinds of pass take turns. Both write the rows of a large feed to a temporary file.
fn compare_syncs(store: &Generated, products: usize) -> anyhow::Result<()> {
    let sync = || Ok(finish(store.program("shopper")?, &["sync"])?.1);
    let mut ratios = Vec::new();
    let mut most_written: f64 = 0.0;
    for _ in 0..SYNCS {
        let (unchanged, spooled) = counting_writes(sync)?;
        store.raise_prices(products)?;
        let (changed, written) = counting_writes(sync)?;
        ratios.push(changed / unchanged);
        most_written = most_written.max(written - spooled);
    }
    ratios.sort_by(f64::total_cmp);
    println!("A sync that changes one price, to an unchanged one: {:.2}", percentile(&ratios, 50));
    println!("It writes at most {most_written:.0} kB more");
    Ok(())
}

async fn count_writes_of_orders(store: &Generated) -> anyhow::Result<()> {
    let server = Mcp::start(store.program("shopper")?).await?;
    let token = server.first_answer("mug").await?["sessionToken"].take();
    server.process.wait_until_idle().await?;
    let before = server.process.written_kb()?;
    for run in 0..ORDERS {
        server.order(&token, json!({ "productId": format!("p{run}") })).await?;
    }
    server.process.wait_until_idle().await?;
    let written = (server.process.written_kb()? - before) / ORDERS as f64;
    println!("An order, previewed and placed, writes {written:.0} kB\n");
    Ok(())
}
