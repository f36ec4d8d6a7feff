//! The last good reply for each URL, bounded by count, size and age.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use moka::{policy::EvictionPolicy, sync::Cache};
use reqwest::header::HeaderValue;
use url::Url;

const MAX_BYTES: u32 = 128 << 20;
/// Past its time to live, a reply is still kept this long for its `ETag` and as a fallback.
const MAX_AGE: Duration = Duration::from_secs(12 * 60 * 60);

#[derive(Clone)]
pub(crate) struct Reply {
    pub(crate) body: Arc<Vec<u8>>,
    pub(crate) etag: Option<HeaderValue>,
    pub(crate) confirmed_at: Instant,
}

pub(crate) struct ReplyCache(Cache<Url, Reply>);

impl ReplyCache {
    pub(crate) fn new(max_entries: u32) -> Self {
        // Each reply weighs at least its share of the bytes, so one bound serves for both.
        let share = (MAX_BYTES / max_entries.max(1)).max(1);
        let weight = move |_: &Url, reply: &Reply| {
            u32::try_from(reply.body.len()).unwrap_or(u32::MAX).max(share)
        };
        let cache = Cache::builder()
            .max_capacity(u64::from(share) * u64::from(max_entries))
            .weigher(weight)
            .eviction_policy(EvictionPolicy::lru())
            .time_to_live(MAX_AGE);
        Self(cache.build())
    }

    pub(crate) fn get(&self, url: &Url) -> Option<Reply> {
        self.0.get(url)
    }

    pub(crate) fn put(&self, url: Url, reply: Reply) {
        self.0.insert(url, reply);
        self.0.run_pending_tasks();
    }
}
