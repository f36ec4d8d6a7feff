//! Syncing a generated feed.

use std::time::Instant;

use crate::{
    generated::{Generated, scattered, title},
    mcp::{Mcp, finish, percentile, timed},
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
        "| Products | Searchable after, s | Unchanged pass, s | 1% of prices changed, s | Parser's peak, MB | Search p99, ms | With a narrow filter, ms | Serving, MB |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for products in options.products {
        let (store, sync) = (Generated::new(products)?, ["sync"]);
        let started = Instant::now();
        Mcp::start(store.program("shopper")?).await?.first_answer("oak table").await?;
        let searchable = started.elapsed().as_secs_f64();
        let (_, unchanged) = finish(store.program("shopper")?, &sync)?;
        store.write_feed(products, 1)?;
        let (_, changed) = finish(store.program("shopper")?, &sync)?;
        let parser = Process::start(store.program("shopper")?.arg("check"))?.peak_mb().await?;

        let server = Mcp::start(store.program("shopper")?).await?;
        let token = server.first_answer("oak table").await?["sessionToken"].clone();
        server.process.wait_until_idle().await?;
        let mut p99 = Vec::new();
        for is_narrow in [false, true] {
            let search = async |run| {
                let brand = is_narrow.then(|| format!("Maker{}", run % 400));
                let arguments = serde_json::json!({ "query": title(scattered(run, 385)), "brand": brand, "sessionToken": token });
                server.call("catalog_search_products", arguments).await
            };
            p99.push(percentile(&timed(300, search).await?, 99));
        }
        let serving = server.process.resident_mb()?;
        println!(
            "| {products} | {searchable:.1} | {unchanged:.1} | {changed:.1} | {parser:.0} | {:.1} | {:.1} | {serving:.0} |",
            p99[0], p99[1]
        );
    }
    Ok(())
}
