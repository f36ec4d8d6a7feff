//! Jobs: rows that are written with their cause, and worked on by whoever holds their lease.

use diesel::{prelude::*, upsert::excluded};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shopwright_domain::{JobKind, StoreId};

use crate::{Connection, StorageError, Transaction, schema::jobs};

/// Names a job. There is at most one of a kind for an order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JobKey {
    /// The order's store.
    pub store: StoreId,
    /// What is to be done.
    pub kind: JobKind,
    /// The order's id.
    pub subject: String,
}

/// A job's failures since it was scheduled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failures {
    /// How many attempts have failed.
    pub attempts: u32,
    /// When the first did.
    pub failing_since: Option<Timestamp>,
    /// The store has asked to be left alone until then.
    pub not_before: Option<Timestamp>,
}

/// The right to work on one job. Once another holds it, no write under this one succeeds.
#[derive(Debug, Clone)]
pub struct Lease {
    /// The job.
    pub job: JobKey,
    /// Its failures so far.
    pub failures: Failures,
    token: i64,
}

/// The row of the job `$key`. A macro, since the query's type has no short name.
macro_rules! job {
    ($tenant:expr, $key:expr) => {
        jobs::table.find(($tenant, $key.store.as_str(), <&str>::from($key.kind), &$key.subject))
    };
}

fn still_held(rows: usize) -> Result<(), StorageError> {
    if rows == 1 { Ok(()) } else { Err(StorageError::TakenOver) }
}

impl Connection {
    /// Up to `limit` jobs of `store` and `kind` that are due and free by `due_by`, oldest first.
    pub async fn due_jobs(
        &mut self,
        store: &StoreId,
        kind: JobKind,
        due_by: Timestamp,
        limit: u32,
    ) -> Result<Vec<JobKey>, StorageError> {
        let (tenant, db) = self.parts();
        let subjects: Vec<String> = jobs::table
            .filter(jobs::tenant.eq(tenant).and(jobs::store.eq(store.as_str())))
            .filter(jobs::kind.eq(<&str>::from(kind)))
            .filter(jobs::due_at.le(due_by.as_microsecond()))
            .filter(jobs::leased_until.le(due_by.as_microsecond()))
            .order(jobs::due_at)
            .limit(limit.into())
            .select(jobs::subject)
            .load(db)
            .await?;
        Ok(subjects
            .into_iter()
            .map(|subject| JobKey { store: store.clone(), kind, subject })
            .collect())
    }

    /// Whether `job` is there, and due at `now`.
    pub async fn is_due(&mut self, job: &JobKey, now: Timestamp) -> Result<bool, StorageError> {
        let (tenant, db) = self.parts();
        let due_at: Option<i64> =
            job!(tenant, job).select(jobs::due_at).first(db).await.optional()?;
        Ok(due_at.is_some_and(|due_at| due_at <= now.as_microsecond()))
    }

    /// Whether somebody holds the lease of `job` at `now`.
    pub async fn is_leased(&mut self, job: &JobKey, now: Timestamp) -> Result<bool, StorageError> {
        let (tenant, db) = self.parts();
        let until: Option<i64> =
            job!(tenant, job).select(jobs::leased_until).first(db).await.optional()?;
        Ok(until.is_some_and(|until| until > now.as_microsecond()))
    }
}

impl Transaction {
    /// Makes `job` due at `due_at`, with no failures. Whoever holds its lease keeps it.
    pub async fn schedule(&mut self, job: &JobKey, due_at: Timestamp) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let row = (
            jobs::tenant.eq(tenant.to_owned()),
            jobs::store.eq(job.store.to_string()),
            jobs::kind.eq(<&str>::from(job.kind)),
            jobs::subject.eq(job.subject.clone()),
            jobs::due_at.eq(due_at.as_microsecond()),
            jobs::lease.eq(0),
            jobs::leased_until.eq(0),
            jobs::body.eq(serde_json::to_string(&Failures::default())?),
        );
        execute_on_either!(
            db,
            diesel::insert_into(jobs::table)
                .values(row)
                .on_conflict((jobs::tenant, jobs::store, jobs::kind, jobs::subject))
                .do_update()
                .set((
                    jobs::due_at.eq(excluded(jobs::due_at)),
                    jobs::body.eq(excluded(jobs::body))
                ))
        )?;
        Ok(())
    }

    /// Takes `job` until `until`, unless it is gone or somebody holds it `now`.
    pub async fn lease_job(
        &mut self,
        job: &JobKey,
        now: Timestamp,
        until: Timestamp,
    ) -> Result<Option<Lease>, StorageError> {
        let (tenant, db) = self.parts();
        let token = rand::random::<i64>() | 1;
        let body: Option<String> = diesel::update(job!(tenant, job))
            .filter(jobs::leased_until.le(now.as_microsecond()))
            .set((jobs::lease.eq(token), jobs::leased_until.eq(until.as_microsecond())))
            .returning(jobs::body)
            .get_result(db)
            .await
            .optional()?;
        let Some(body) = body else { return Ok(None) };
        Ok(Some(Lease { job: job.clone(), failures: serde_json::from_str(&body)?, token }))
    }

    /// Makes `lease` last until `until`. It fails if the lease is lost.
    pub async fn renew_lease(
        &mut self,
        lease: &Lease,
        until: Timestamp,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let held = job!(tenant, lease.job).filter(jobs::lease.eq(lease.token));
        let renewing = diesel::update(held).set(jobs::leased_until.eq(until.as_microsecond()));
        still_held(renewing.execute(db).await?)
    }

    /// Gives up `lease`, and makes its job due again at `due_at`. It fails if the lease is lost.
    pub async fn postpone_job(
        &mut self,
        lease: &Lease,
        due_at: Timestamp,
        failures: Failures,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let held = job!(tenant, lease.job).filter(jobs::lease.eq(lease.token));
        let postponing = diesel::update(held).set((
            jobs::due_at.eq(due_at.as_microsecond()),
            jobs::lease.eq(0),
            jobs::leased_until.eq(0),
            jobs::body.eq(serde_json::to_string(&failures)?),
        ));
        still_held(postponing.execute(db).await?)
    }

    /// Deletes the job of `lease`. It fails if the lease is lost.
    pub async fn delete_job(&mut self, lease: &Lease) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let held = job!(tenant, lease.job).filter(jobs::lease.eq(lease.token));
        still_held(diesel::delete(held).execute(db).await?)
    }
}
