//! The commands, from start to exit.

use super::Timings;
use crate::{generated::Generated, mcp::finish};

pub(super) fn time(store: &Generated) -> anyhow::Result<Timings> {
    let commands: [(_, &[&str]); 8] = [
        ("shopper", &["call", "catalog_search_products", r#"{"query": "oak table"}"#]),
        ("shopper", &["sync"]),
        ("shopper", &["check"]),
        ("shopper", &["status"]),
        ("ops", &["call", "search_orders"]),
        ("ops", &["import", "orders.jsonl"]),
        ("ops", &["escalations", "list"]),
        ("ops", &["token", "list"]),
    ];
    let time = |(server, arguments): (&str, &[&str])| {
        let runs = (0..3).map(|_| Ok(finish(store.program(server)?, arguments)?.1 * 1e3));
        let mut runs = runs.collect::<anyhow::Result<Vec<f64>>>()?;
        runs.sort_by(f64::total_cmp);
        Ok((format!("`shopwright-{server} {}`", arguments[0]), runs[1]))
    };
    commands.into_iter().map(time).collect()
}
