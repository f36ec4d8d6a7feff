//! Every tool, command and main library call, at a usual size and at ten times it.

mod commands;
mod embedded;
mod shopper;
mod staff;

use indexmap::IndexMap;
use url::Url;

use crate::{
    generated::Generated,
    library,
    mcp::{Mcp, finish},
    postgres,
};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Also measure on this PostgreSQL server, in a database shopwright_bench that is made anew
    #[arg(long, value_name = "URL")]
    postgres: Option<Url>,
}

/// What was timed, and its milliseconds.
type Timings = Vec<(String, f64)>;

/// For each row, the figures of each column.
#[derive(Default)]
struct Table(IndexMap<String, IndexMap<&'static str, Vec<String>>>);

impl Table {
    fn add(&mut self, column: &'static str, timings: Timings) {
        for (row, ms) in timings {
            let figure = if ms < 10.0 { format!("{ms:.1}") } else { format!("{ms:.0}") };
            self.0.entry(row).or_default().entry(column).or_default().push(figure);
        }
    }

    fn print(&self) {
        let columns = Vec::from_iter(self.0.values().take(1).flat_map(IndexMap::keys).copied());
        println!("| Median ms, usual / ten times | {} |", columns.join(" | "));
        println!("|---|{}", "---|".repeat(columns.len()));
        for (row, cells) in &self.0 {
            let cell = |column| cells.get(column).map(|it| it.join(" / ")).unwrap_or_default();
            println!("| {row} | {} |", Vec::from_iter(columns.iter().map(cell)).join(" | "));
        }
        println!();
    }
}

pub(crate) async fn run(options: Options) -> anyhow::Result<()> {
    let mut tools = Table::default();
    let mut others = Table::default();
    for scale in [1, 10] {
        let store = stocked(scale, None)?;
        tools.add("HTTP", over_http(&store, scale).await?);
        tools.add("stdio", over_stdio(&store, scale).await?);
        others.add("SQLite", without_a_server(&store, scale)?);
        if let Some(server) = &options.postgres {
            let store = stocked(scale, Some(postgres::empty_database(server).await?))?;
            tools.add("HTTP, PostgreSQL", over_http(&store, scale).await?);
            others.add("PostgreSQL", without_a_server(&store, scale)?);
        }
    }
    tools.print();
    others.print();
    Ok(())
}

fn stocked(scale: usize, database: Option<Url>) -> anyhow::Result<Generated> {
    let mut store = Generated::new(5_000 * scale)?;
    store.database = database;
    finish(store.program("shopper")?, &["sync"])?;
    store.import_orders(10_000 * scale)?;
    Ok(store)
}

async fn over_http(store: &Generated, scale: usize) -> anyhow::Result<Timings> {
    let server = Mcp::start(store.program("shopper")?).await?;
    let mut timings = shopper::time(&server, store, scale).await?;
    timings.push(shopper::time_crowd(&server).await?);
    timings.extend(staff::time(&store.staff().await?).await?);
    Ok(timings)
}

async fn over_stdio(store: &Generated, scale: usize) -> anyhow::Result<Timings> {
    let server = Mcp::on_stdio(store.program("shopper")?).await?;
    let mut timings = shopper::time(&server, store, scale).await?;
    timings.extend(staff::time(&Mcp::on_stdio(store.ops_server()?).await?).await?);
    Ok(timings)
}

fn without_a_server(store: &Generated, scale: usize) -> anyhow::Result<Timings> {
    let mut timings = commands::time(store)?;
    timings.extend(library::on_own_runtime(async || embedded::time(store, scale).await)?);
    Ok(timings)
}
