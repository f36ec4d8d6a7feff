//! The same queries to each server, one at a time.

use std::time::Instant;

use async_trait::async_trait;

use super::dataset::Dataset;
use crate::{mcp::percentile, process::Process};

#[async_trait(?Send)]
pub(crate) trait Server {
    /// The catalog's ids of the best products.
    async fn search(&mut self, query: &str) -> anyhow::Result<Vec<String>>;
    fn process(&self) -> &Process;
}

#[derive(Default)]
pub(crate) struct Figures {
    pub(crate) ndcg: f64,
    pub(crate) empty_percent: f64,
    pub(crate) cpu_ms: f64,
    pub(crate) median_ms: f64,
    pub(crate) p99_ms: f64,
    pub(crate) memory_mb: f64,
}

/// An untimed pass scores relevance and warms the servers. Timed passes then alternate between
/// them, so that whatever else the machine does falls on all. No server caches results.
pub(crate) async fn side_by_side<const N: usize>(
    mut servers: [&mut dyn Server; N],
    dataset: &Dataset,
    searches: usize,
) -> anyhow::Result<[Figures; N]> {
    let mut figures = std::array::from_fn(|_| Figures::default());
    for (server, figures) in servers.iter_mut().zip(&mut figures) {
        let mut scores = Vec::new();
        for query in &dataset.queries {
            let ranking = server.search(&query.text).await?;
            scores.extend(query.ndcg(&ranking));
            figures.empty_percent +=
                f64::from(ranking.is_empty()) * 100.0 / dataset.queries.len() as f64;
        }
        figures.ndcg = scores.iter().sum::<f64>() / scores.len() as f64;
    }

    let cpu_before = servers.iter().map(|server| server.process().cpu_seconds());
    let cpu_before = cpu_before.collect::<anyhow::Result<Vec<f64>>>()?;
    let mut latencies = vec![Vec::new(); N];
    for _ in 0..searches.div_ceil(dataset.queries.len()).max(1) {
        for (server, latencies) in servers.iter_mut().zip(&mut latencies) {
            for query in &dataset.queries {
                let started = Instant::now();
                server.search(&query.text).await?;
                latencies.push(started.elapsed().as_secs_f64() * 1e3);
            }
        }
    }
    for (place, (figures, latencies)) in figures.iter_mut().zip(&mut latencies).enumerate() {
        let process = servers[place].process();
        latencies.sort_by(f64::total_cmp);
        figures.cpu_ms =
            (process.cpu_seconds()? - cpu_before[place]) * 1e3 / latencies.len() as f64;
        figures.median_ms = percentile(latencies, 50);
        figures.p99_ms = percentile(latencies, 99);
        figures.memory_mb = process.resident_mb()?;
    }
    Ok(figures)
}
