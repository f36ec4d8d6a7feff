//! The same queries to each server, one at a time.

use std::time::Instant;

use async_trait::async_trait;

use super::dataset::Dataset;
use crate::{meilisearch::Meilisearch, process::Process, timing::percentile};

/// Model-labelled: what neither an electronics shop nor a hardware store sells.
const UNSOLD: &str = include_str!("../../data/unsold.txt");
/// Servers take turns after this many searches at most.
const TURN: usize = 500;

#[async_trait(?Send)]
pub(crate) trait Server {
    /// The catalog's ids of the best products.
    async fn search(&mut self, query: &str) -> anyhow::Result<Vec<String>>;
    /// The one process that does all of its work, if there is one.
    fn process(&self) -> Option<&Process>;
}

#[async_trait(?Send)]
impl Server for Meilisearch {
    async fn search(&mut self, query: &str) -> anyhow::Result<Vec<String>> {
        Ok(self.find(query).await?.into_iter().map(|hit| hit.id).collect())
    }

    fn process(&self) -> Option<&Process> {
        Some(&self.process)
    }
}

/// A figure that cannot be taken is NaN.
#[derive(Default)]
pub(crate) struct Figures {
    pub(crate) ndcg: f64,
    pub(crate) empty_percent: f64,
    pub(crate) unsold_empty_percent: f64,
    pub(crate) cpu_ms: f64,
    pub(crate) median_ms: f64,
    pub(crate) p99_ms: f64,
    pub(crate) memory_mb: f64,
}

/// An untimed pass scores relevance and warms the servers. In the timed passes they take turns, so
/// that whatever else the machine does falls on all. No server caches results.
pub(crate) async fn side_by_side(
    servers: &mut [&mut dyn Server],
    dataset: &Dataset,
    searches: usize,
) -> anyhow::Result<Vec<Figures>> {
    let mut figures = Vec::new();
    for server in servers.iter_mut() {
        figures.push(relevance(*server, dataset).await?);
    }
    let read = |server: &dyn Server, figure: fn(&Process) -> anyhow::Result<f64>| {
        server.process().map_or(Ok(f64::NAN), figure)
    };
    let cpu_before = servers.iter().map(|server| read(*server, Process::cpu_seconds));
    let cpu_before = cpu_before.collect::<anyhow::Result<Vec<f64>>>()?;
    let mut latencies = vec![Vec::new(); servers.len()];
    let passes = 0..searches.div_ceil(dataset.queries.len()).max(1);
    for turn in passes.flat_map(|_| dataset.queries.chunks(TURN)) {
        for (server, latencies) in servers.iter_mut().zip(&mut latencies) {
            for query in turn {
                let started = Instant::now();
                server.search(&query.text).await?;
                latencies.push(started.elapsed().as_secs_f64() * 1e3);
            }
        }
    }
    for (column, (figures, latencies)) in figures.iter_mut().zip(&mut latencies).enumerate() {
        let spent = read(servers[column], Process::cpu_seconds)? - cpu_before[column];
        latencies.sort_by(f64::total_cmp);
        figures.cpu_ms = spent * 1e3 / latencies.len() as f64;
        figures.median_ms = percentile(latencies, 50);
        figures.p99_ms = percentile(latencies, 99);
        figures.memory_mb = read(servers[column], Process::resident_mb)?;
    }
    Ok(figures)
}

async fn relevance(server: &mut dyn Server, dataset: &Dataset) -> anyhow::Result<Figures> {
    let mut scores = Vec::new();
    let mut empty = Vec::new();
    let mut unsold_empty = Vec::new();
    for query in UNSOLD.lines() {
        unsold_empty.push(f64::from(server.search(query).await?.is_empty()));
    }
    for query in &dataset.queries {
        let ranking = server.search(&query.text).await?;
        if let Some(score) = query.ndcg(&ranking) {
            scores.push(score);
            empty.push(f64::from(ranking.is_empty()));
        }
    }
    let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
    Ok(Figures {
        ndcg: mean(scores),
        empty_percent: 100.0 * mean(empty),
        unsold_empty_percent: 100.0 * mean(unsold_empty),
        ..Figures::default()
    })
}
