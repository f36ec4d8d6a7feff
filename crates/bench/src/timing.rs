//! Latencies, in milliseconds.

use std::time::Instant;

/// The value below which `percent` of `sorted` lie.
pub(crate) fn percentile(sorted: &[f64], percent: usize) -> f64 {
    sorted.get(sorted.len() * percent / 100).copied().unwrap_or(f64::NAN)
}

/// What each of `times` runs of `work` took, sorted.
pub(crate) async fn timed<T>(
    times: usize,
    work: impl AsyncFn(usize) -> anyhow::Result<T>,
) -> anyhow::Result<Vec<f64>> {
    timed_while(|run| run < times, work).await
}

/// What each run of `work` took, sorted, for as long as `goes_on`.
pub(crate) async fn timed_while<T>(
    mut goes_on: impl FnMut(usize) -> bool,
    work: impl AsyncFn(usize) -> anyhow::Result<T>,
) -> anyhow::Result<Vec<f64>> {
    let mut all = Vec::new();
    while goes_on(all.len()) {
        let started = Instant::now();
        work(all.len()).await?;
        all.push(started.elapsed().as_secs_f64() * 1e3);
    }
    all.sort_by(f64::total_cmp);
    Ok(all)
}

pub(crate) async fn median<T>(
    times: usize,
    work: impl AsyncFn(usize) -> anyhow::Result<T>,
) -> anyhow::Result<f64> {
    Ok(percentile(&timed(times, work).await?, 50))
}
