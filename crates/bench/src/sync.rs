//! Syncing a generated feed.

use std::time::Instant;

use crate::{
    generated::Generated,
    mcp::{Mcp, finish},
    process::Process,
};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The feeds' numbers of products
    #[arg(default_values_t = [10_000, 100_000])]
    products: Vec<usize>,
}

pub(crate) async fn run(options: Options) -> anyhow::Result<()> {
    println!(
        "| Products | Searchable after, s | Unchanged pass, s | 1% of prices changed, s | Parser's peak, MB |"
    );
    println!("|---|---|---|---|---|");
    for products in options.products {
        let store = Generated::new(products)?;
        let sync = ["sync"];
        let started = Instant::now();
        Mcp::start(store.program("shopper")?).await?.first_answer("oak table").await?;
        let searchable = started.elapsed().as_secs_f64();
        let (_, unchanged) = finish(store.program("shopper")?, &sync)?;
        store.raise_prices(100)?;
        let (_, changed) = finish(store.program("shopper")?, &sync)?;
        let parser = Process::start(store.program("shopper")?.arg("check"))?.peak_mb().await?;
        println!("| {products} | {searchable:.1} | {unchanged:.1} | {changed:.1} | {parser:.0} |");
    }
    Ok(())
}
