//! Finds the jobs that are due, and keeps the lease of each while its worker runs.

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, future::join_all, stream};
use jiff::Timestamp;
use shopwright_domain::{ExportPlan, JobKind, StoreId, ports::after};
use shopwright_storage::{JobKey, Storage, StorageError};
use tokio::{
    sync::oneshot,
    time::{Instant, sleep, timeout},
};

use crate::{Attempt, Worker};

const POLL: Duration = Duration::from_secs(1);
const LEASE_POLL: Duration = Duration::from_millis(100);
const RETRY_AFTER_FAULT: Duration = Duration::from_secs(5);
const JOBS_PER_ROUND: u32 = 50;
const JOBS_AT_ONCE: usize = 4;

/// The jobs of one kind and one store. A store that hangs delays only its own.
pub struct Queue {
    /// The store.
    pub store: StoreId,
    /// The kind.
    pub kind: JobKind,
    /// How patient they are.
    pub plan: ExportPlan,
    /// What does them.
    pub worker: Arc<dyn Worker>,
}

/// Works on a tenant's jobs. Those of no queue of its own are left alone.
#[derive(Clone)]
pub struct Runner {
    storage: Storage,
    queues: Arc<[Queue]>,
}

impl Runner {
    /// A runner for `queues`.
    pub fn new(storage: Storage, queues: Vec<Queue>) -> Self {
        Self { storage, queues: queues.into() }
    }

    /// Works on jobs as they fall due. It never returns, unless there is no queue.
    pub async fn keep_running(self) {
        join_all(Vec::from_iter(self.queues.iter().map(|queue| self.keep_working_on(queue)))).await;
    }

    /// Makes one attempt at every job of `kind`, due or not.
    pub async fn flush(&self, kind: JobKind) -> Result<(), StorageError> {
        let queues = self.queues.iter().filter(|queue| queue.kind == kind);
        let rounds =
            Vec::from_iter(queues.map(|queue| self.round(queue, Timestamp::MAX, u32::MAX)));
        join_all(rounds).await.into_iter().try_for_each(|jobs| jobs.map(drop))
    }

    /// Makes an attempt at `job` now, due or not. If another process is making one, it waits up to
    /// `patience` for that instead. A caller who stops waiting does not cut the attempt short.
    pub async fn run_now(&self, job: JobKey, patience: Duration) -> Result<(), StorageError> {
        let runner = self.clone();
        let running = tokio::spawn(async move {
            let is_its = |queue: &&Queue| queue.store == job.store && queue.kind == job.kind;
            let Some(queue) = runner.queues.iter().find(is_its) else { return Ok(()) };
            if !runner.attempt(queue, job.clone()).await?
                && runner.wait_until_idle(&job, patience).await?
            {
                // The other process may have died, or the job may have been given more to do.
                let is_due =
                    runner.storage.connect().await?.is_due(&job, runner.storage.now()).await?;
                if is_due {
                    runner.attempt(queue, job).await?;
                }
            }
            Ok(())
        });
        running.await.unwrap_or(Err(StorageError::TakenOver))
    }

    /// Waits up to `patience` for an attempt at `job` that is under way, and says whether none is.
    pub async fn wait_until_idle(
        &self,
        job: &JobKey,
        patience: Duration,
    ) -> Result<bool, StorageError> {
        let deadline = Instant::now() + patience;
        while self.is_leased(job).await? {
            if Instant::now() >= deadline {
                return Ok(false);
            }
            sleep(LEASE_POLL).await;
        }
        Ok(true)
    }

    async fn is_leased(&self, job: &JobKey) -> Result<bool, StorageError> {
        self.storage.connect().await?.is_leased(job, self.storage.now()).await
    }

    async fn keep_working_on(&self, queue: &Queue) {
        loop {
            let wait = match self.round(queue, self.storage.now(), JOBS_PER_ROUND).await {
                Ok(jobs) if jobs < JOBS_PER_ROUND as usize => POLL,
                Ok(_) => Duration::ZERO,
                Err(error) => {
                    tracing::error!(
                        "{}: {} jobs wait for the database: {error}",
                        queue.store,
                        queue.kind
                    );
                    RETRY_AFTER_FAULT
                }
            };
            sleep(wait).await;
        }
    }

    /// Returns how many jobs were due.
    async fn round(
        &self,
        queue: &Queue,
        due_by: Timestamp,
        limit: u32,
    ) -> Result<usize, StorageError> {
        let due =
            self.storage.connect().await?.due_jobs(&queue.store, queue.kind, due_by, limit).await?;
        let attempts = stream::iter(due).map(|job| self.attempt(queue, job));
        // Stopping at the first error would cut the other attempts short.
        let outcomes: Vec<_> = attempts.buffer_unordered(JOBS_AT_ONCE).collect().await;
        outcomes.into_iter().try_fold(0, |jobs, outcome| outcome.map(|_| jobs + 1))
    }

    /// Says whether the job was there and free.
    async fn attempt(&self, queue: &Queue, job: JobKey) -> Result<bool, StorageError> {
        let now = self.storage.now();
        let until = after(now, queue.plan.lease);
        let leasing =
            self.storage.unflushed_transaction(async |it| it.lease_job(&job, now, until).await);
        let Some(lease) = leasing.await? else { return Ok(false) };
        let attempt = Attempt { storage: self.storage.clone(), plan: queue.plan, lease };
        if let Some(not_before) = attempt.lease.failures.not_before.filter(|time| now < *time) {
            return self.put_back(&attempt, not_before).await.map(|()| true);
        }
        let (finished, is_finished) = oneshot::channel::<()>();
        let working = async {
            let outcome = queue.worker.work(&attempt).await;
            drop(finished);
            outcome
        };
        match tokio::join!(working, self.renew(&attempt, is_finished)).0 {
            // Whoever has the job now sees it through.
            Ok(()) | Err(StorageError::TakenOver) => Ok(true),
            Err(error) => {
                // If this fails too, the lease runs out.
                let _ = self.put_back(&attempt, after(self.storage.now(), RETRY_AFTER_FAULT)).await;
                Err(error)
            }
        }
    }

    async fn renew(&self, attempt: &Attempt, mut is_finished: oneshot::Receiver<()>) {
        while timeout(attempt.plan.lease / 3, &mut is_finished).await.is_err() {
            // If the lease is lost, the worker finds out at its next write.
            let _ = self.storage.unflushed_transaction(async |it| attempt.hold(it).await).await;
        }
    }

    async fn put_back(&self, attempt: &Attempt, due_at: Timestamp) -> Result<(), StorageError> {
        let lease = &attempt.lease;
        self.storage
            .unflushed_transaction(async |it| it.postpone_job(lease, due_at, lease.failures).await)
            .await
    }
}
