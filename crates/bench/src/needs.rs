//! What shoppers need, in their own words: how often a right product is among the first, and how
//! often there is no match where nothing is sold.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Context;
use regex::Regex;
use serde_json::{Value, json};

use crate::mcp::{Mcp, finish, program};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Folders with products.jsonl(.gz), each named as a file in crates/bench/data/needs is
    #[arg(required = true)]
    catalogs: Vec<PathBuf>,
    /// Use the half of the needs that search is tuned on, and not the held-out half
    #[arg(long)]
    tuning: bool,
    /// Keep Shopwright's data here, so that another run need not make the vectors again
    #[arg(long)]
    data_dir: Option<PathBuf>,
}

#[derive(Default)]
struct Counts {
    met: usize,
    in_three: usize,
    in_ten: usize,
    unmet: usize,
    unmatched: usize,
}

impl Counts {
    /// `pattern` matches the right products' id and title. It is `-` if nothing is sold for the need.
    fn add(&mut self, reply: &Value, pattern: &str) -> anyhow::Result<()> {
        if pattern == "-" {
            self.unmet += 1;
            self.unmatched += usize::from(reply["total"] == 0);
            return Ok(());
        }
        let pattern = Regex::new(pattern)?;
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let mut shown =
            ["products", "closest"].into_iter().filter_map(|list| reply[list].as_array()).flatten();
        let rank = shown.position(|it| {
            pattern.is_match(&format!("{} {}", text(&it["sourceId"]), text(&it["title"])))
        });
        self.met += 1;
        self.in_three += usize::from(rank.is_some_and(|rank| rank < 3));
        self.in_ten += usize::from(rank.is_some_and(|rank| rank < 10));
        Ok(())
    }

    fn print(&self, name: &str) {
        let Self { met, in_three, in_ten, unmet, unmatched } = self;
        println!("| {name} | {met} | {in_three} | {in_ten} | {unmet} | {unmatched} |");
    }
}

pub(crate) async fn run(options: Options) -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    let data_dir = options.data_dir.as_deref().unwrap_or(scratch.path());
    println!(
        "| Catalog | Needs that can be met | Right in the first 3 | In the first 10 | Needs that cannot | With no match |"
    );
    println!("|---|---|---|---|---|---|");
    let mut all = Counts::default();
    for folder in &options.catalogs {
        let name =
            folder.file_name().and_then(|name| name.to_str()).context("a folder has no name")?;
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("data/needs/{name}.tsv"));
        let needs = fs::read_to_string(&file).with_context(|| file.display().to_string())?;
        let server = serve(folder, &data_dir.join(name)).await?;
        let mut own = Counts::default();
        let lines = needs.lines().filter(|line| !line.starts_with('#'));
        for line in lines.skip(usize::from(!options.tuning)).step_by(2) {
            let [_language, query, pattern] = Vec::from_iter(line.split('\t'))[..] else {
                anyhow::bail!("{line:?} is not a language, a query and a pattern")
            };
            let reply = server.call("catalog_search_products", json!({ "query": query })).await?;
            anyhow::ensure!(reply["mode"] == "hybrid", "a search went by keywords only");
            own.add(&reply, pattern)?;
            all.add(&reply, pattern)?;
        }
        own.print(name);
    }
    all.print("All");
    Ok(())
}

/// A server of the catalog in `folder`, once its vectors are made.
async fn serve(folder: &Path, data_dir: &Path) -> anyhow::Result<Mcp> {
    let command = || {
        let mut command = program("shopper", data_dir)?;
        command.arg("--catalog").arg(crate::search::catalog_in(folder));
        anyhow::Ok(command)
    };
    finish(command()?, &["sync"])?;
    Mcp::start(command()?).await
}
