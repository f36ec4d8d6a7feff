//! Memory while ever new guests search.

use std::time::Instant;

use serde_json::json;

use crate::{
    generated::{Generated, title},
    mcp::Mcp,
};

const READINGS: usize = 5;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// How many guests come
    #[arg(default_value_t = 100_000)]
    guests: usize,
}

pub(crate) async fn run(options: Options) -> anyhow::Result<()> {
    let store = Generated::new(2_000)?;
    let server = Mcp::start(store.program("shopper")?).await?;
    let started = Instant::now();
    server.first_answer("mug").await?;
    println!("| Guests | Seconds | Memory, MB |\n|---|---|---|");
    for guest in 1..=options.guests {
        server.call("catalog_search_products", json!({ "query": title(guest) })).await?;
        if guest % options.guests.div_ceil(READINGS) == 0 {
            println!(
                "| {guest} | {:.0} | {:.0} |",
                started.elapsed().as_secs_f64(),
                server.process.resident_mb()?
            );
        }
    }
    Ok(())
}
