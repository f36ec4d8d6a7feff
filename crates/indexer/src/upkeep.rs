//! What a running server does for its search copy in the background.

use std::{collections::HashSet, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use jiff::{SignedDuration, Timestamp};
use tokio::time::sleep;

use crate::{
    copy::SearchCopy,
    error::CopyError,
    status::Status,
    vectors::{EmbedProgress, TEXTS_PER_BATCH, digest},
};

/// How soon a change made by another process shows in search.
const POLL: Duration = Duration::from_millis(200);
const WEAR_POLL: Duration = Duration::from_secs(5);
const RETRY_AFTER_FAULT: Duration = Duration::from_secs(3);
const FIRST_EMBED_RETRY: Duration = Duration::from_secs(10);
const LONGEST_EMBED_RETRY: Duration = Duration::from_mins(30);
const FIRST_PRUNE: Duration = Duration::from_mins(1);
const PRUNE_INTERVAL: Duration = Duration::from_hours(24);
/// How long changes, hidden products and unused vectors are kept.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

impl SearchCopy {
    /// Follows the database, makes missing vectors and prunes what is unused. It never returns.
    pub async fn keep_fresh(&self) {
        tokio::join!(
            self.keep_up(),
            self.keep_rebuilding(),
            self.keep_embedding(),
            self.keep_pruning()
        );
    }

    /// Deletes the changes, the hidden products and the vectors that have been unused for a week.
    pub async fn prune(&self) -> Result<(), CopyError> {
        let cutoff = self.storage.now().saturating_sub(KEPT_FOR).unwrap_or(Timestamp::MIN);
        while self.storage.prune_changes(cutoff).await? > 0 {}
        if let (Some(embedder), true) = (&self.embedder, self.is_ready()) {
            let in_use =
                self.read(|it| HashSet::from_iter(it.index.texts().map(|text| digest(&text))));
            self.storage.prune_vectors(embedder.model(), &in_use.await?, cutoff).await?;
        }
        Ok(())
    }

    async fn keep_up(&self) {
        loop {
            if let Err(error) = self.catch_up().await {
                tracing::error!("search is not up to date: {error}");
                sleep(RETRY_AFTER_FAULT).await;
            }
            sleep(POLL).await;
        }
    }

    async fn keep_rebuilding(&self) {
        loop {
            sleep(WEAR_POLL).await;
            if let Err(error) = self.rebuild_if_worn().await {
                tracing::warn!("the search index was not built anew: {error}");
            }
        }
    }

    async fn keep_pruning(&self) {
        sleep(FIRST_PRUNE).await;
        loop {
            if let Err(error) = self.prune().await {
                tracing::warn!("hidden products and unused vectors were not pruned: {error}");
            }
            sleep(PRUNE_INTERVAL).await;
        }
    }

    async fn keep_embedding(&self) {
        if self.embedder.is_none() {
            return;
        }
        let backoff = ExponentialBuilder::new()
            .with_min_delay(FIRST_EMBED_RETRY)
            .with_max_delay(LONGEST_EMBED_RETRY)
            .without_max_times();
        let mut retries = backoff.build();
        let mut status = self.status.subscribe();
        // The first round also prepares the embedder for queries.
        let mut is_prepared = false;
        loop {
            // The first syncs may be about to replace the index, and want the CPU.
            let is_due = |it: &Status| {
                it.contents.is_some()
                    && it.syncs_awaited == 0
                    && (it.summary.has_gaps || !is_prepared)
            };
            if status.wait_for(is_due).await.is_err() {
                return;
            }
            let outcome = self.embed_missing(&log_progress).await;
            self.status.send_modify(|status| status.embedder_is_down = outcome.is_err());
            match outcome {
                Ok(made) => {
                    if made > 0 {
                        tracing::info!("made {made} vectors; search now goes by meaning too");
                    }
                    is_prepared = true;
                    retries = backoff.build();
                    sleep(POLL).await;
                }
                Err(error) => {
                    tracing::warn!("search goes by keywords only for now: {error}");
                    sleep(retries.next().unwrap_or(LONGEST_EMBED_RETRY)).await;
                }
            }
        }
    }
}

fn log_progress(EmbedProgress { done, total }: EmbedProgress) {
    if done % (40 * TEXTS_PER_BATCH) == 0 {
        tracing::info!("making vectors: {done} of {total}");
    }
}
