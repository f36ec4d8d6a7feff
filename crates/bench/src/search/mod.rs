//! Search through MCP beside Meilisearch, in one run, on a labelled data set.

mod dataset;
mod measure;
mod meilisearch;

mod shopwright;

use std::path::PathBuf;

use self::{
    dataset::Dataset,
    measure::{Figures, Server},
    meilisearch::Meilisearch,
    shopwright::Shopwright,
};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A folder with products.jsonl(.gz), queries.jsonl and labels.jsonl; see docs/performance.md
    data: PathBuf,
    /// The Meilisearch executable
    #[arg(long, default_value = "meilisearch")]
    meilisearch: PathBuf,
    /// Keep Shopwright's data here, so that another run need not make the vectors again
    #[arg(long)]
    data_dir: Option<PathBuf>,
    /// How many timed searches each server answers, at least
    #[arg(long, default_value_t = 5_000)]
    searches: usize,
}

pub(crate) async fn run(cli: Options) -> anyhow::Result<()> {
    let dataset = Dataset::read(&cli.data)?;
    let scratch = tempfile::tempdir()?;
    let data_dir = cli.data_dir.unwrap_or(scratch.path().join("shopwright"));
    let start = if data_dir.exists() { "Start with stored data" } else { "First start" };

    let mut ours = Shopwright::start(&dataset, &data_dir).await?;
    eprintln!("waiting for Shopwright's vectors");
    let until_hybrid = ours.wait_for_vectors().await?;
    let first_answer = ours.first_answer;
    // Figures for serving are taken from a process that has not also done the embedding.
    drop(ours);
    let mut ours = Shopwright::start(&dataset, &data_dir).await?;
    let mut peer = Meilisearch::start(&cli.meilisearch, &dataset, scratch.path()).await?;
    let mut personal = Shopwright::start(&dataset, &data_dir).await?;
    personal.save_profile(&dataset).await?;
    let servers: [&mut dyn Server; 3] = [&mut ours, &mut peer, &mut personal];
    let [a, b, with_profile] = measure::side_by_side(servers, &dataset, cli.searches).await?;

    println!("{} products, {} queries\n", dataset.products.len(), dataset.queries.len());
    println!(
        "| | Shopwright, hybrid, MCP | Meilisearch {}, keywords | Ratio |\n|---|---|---|---|",
        peer.version
    );
    let row = |name: &str, decimals: usize, figure: fn(&Figures) -> f64| {
        let (ours, theirs) = (figure(&a), figure(&b));
        let ratio = if theirs > 0.0 { format!("{:.2}", ours / theirs) } else { String::new() };
        println!("| {name} | {ours:.decimals$} | {theirs:.decimals$} | {ratio} |");
    };
    row("nDCG@10", 3, |figures| figures.ndcg);
    row("Queries with no result, %", 1, |figures| figures.empty_percent);
    row("Server CPU per search, ms", 3, |figures| figures.cpu_ms);
    row("Median latency, ms", 3, |figures| figures.median_ms);
    row("99th percentile latency, ms", 3, |figures| figures.p99_ms);
    row("Resident memory, MB", 0, |figures| figures.memory_mb);
    println!(
        "\n{start}: first answer after {first_answer:.2?}, vectors in use after {until_hybrid:.1?}"
    );
    println!("With a profile: {:.2} times the CPU per search", with_profile.cpu_ms / a.cpu_ms);
    println!("Restart: first answer after {:.0?}", ours.first_answer);
    println!("Longest reply that a model sees: {} characters", ours.longest_reply);
    Ok(())
}
