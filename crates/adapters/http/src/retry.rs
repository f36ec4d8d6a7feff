//! When to try again.

use std::time::{Duration, SystemTime};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use reqwest::header::{HeaderMap, RETRY_AFTER};

use crate::{Cause, HttpSettings};

/// A store that asks for a longer wait is left alone until the next sync.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(60);

/// The waits before each retry.
pub(crate) fn backoff(settings: &HttpSettings) -> ExponentialBackoff {
    // The jitter, which up to doubles a wait, keeps replicas from coming back together.
    ExponentialBuilder::new()
        .with_min_delay(
            Duration::from_millis(settings.base_backoff_ms.min(settings.max_backoff_ms)) / 2,
        )
        .with_max_delay(Duration::from_millis(settings.max_backoff_ms) / 2)
        .with_jitter()
        .with_max_times(settings.max_retries as usize)
        .build()
}

/// `backoff`, or the longer wait that the store asked for. `None` means giving up.
pub(crate) fn wait(backoff: Duration, cause: &Cause) -> Option<Duration> {
    match cause {
        Cause::Status { retry_after: Some(asked), .. } => {
            (*asked <= LONGEST_RETRY_AFTER).then(|| backoff.max(*asked))
        }
        _ => Some(backoff),
    }
}

/// `Retry-After`, as seconds or as a date.
pub(crate) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    let until = || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
    value.parse().map(Duration::from_secs).ok().or_else(until)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_double_up_to_the_cap_and_vary() {
        let settings = HttpSettings { max_retries: 99, ..HttpSettings::default() };
        for (retries, ceiling) in [(0, 300), (1, 600), (3, 2400), (4, 3000), (98, 3000)] {
            let wait = |_| backoff(&settings).nth(retries).unwrap();
            let waits: Vec<u128> = (0..50).map(wait).map(|wait| wait.as_millis()).collect();
            assert!(waits.iter().all(|wait| (ceiling / 2..=ceiling).contains(wait)));
            assert!(waits.iter().any(|wait| *wait != waits[0]));
        }
    }

    #[test]
    fn retry_after_is_a_floor_in_either_spelling() {
        let date = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(40));
        for (value, seconds) in [("7", Some(7..8)), (&date, Some(20..41)), ("3600", None)] {
            let headers = HeaderMap::from_iter([(RETRY_AFTER, value.parse().unwrap())]);
            let status = reqwest::StatusCode::TOO_MANY_REQUESTS;
            let cause = Cause::Status { status, json: None, retry_after: retry_after(&headers) };
            match (wait(Duration::from_secs(1), &cause), seconds) {
                (Some(wait), Some(seconds)) => assert!(seconds.contains(&wait.as_secs())),
                (wait, seconds) => assert_eq!((wait, seconds), (None, None)),
            }
        }
    }
}
