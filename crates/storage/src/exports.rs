//! Export jobs: one for each order, worked on by whoever holds its lease.

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shopwright_domain::{ExportState, Order, OrderNumber, StoreId, ports::Checkpoint};

use crate::{Connection, StorageError, Transaction, schema::export_jobs};

/// An order's way to its store.
#[derive(Debug, Clone, PartialEq)]
pub struct ExportJob {
    /// The order.
    pub order: OrderNumber,
    /// Where it stands.
    pub state: ExportState,
    /// The next attempt, or after the export the next look at the order's status.
    pub due_at: Option<Timestamp>,
    /// What has happened so far.
    pub progress: ExportProgress,
}

/// What has happened to an export so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExportProgress {
    /// Names the order to its store. It is random, since a restored backup repeats numbers.
    pub key: String,
    /// Attempts that have failed since `failing_since`.
    pub attempts: u32,
    /// When the first of them did.
    pub failing_since: Option<Timestamp>,
    /// Why the last did.
    pub failure: Option<String>,
    /// The last step that was begun.
    pub checkpoint: Option<Checkpoint>,
    /// When the store took the order.
    pub exported_at: Option<Timestamp>,
    /// When it was last asked what has become of it.
    pub checked_at: Option<Timestamp>,
}

/// The right to work on one job. Once another holds it, no write under this one succeeds.
#[derive(Debug, Clone, Copy)]
pub struct Lease {
    order: OrderNumber,
    token: i64,
}

pub(crate) const COLUMNS: (
    export_jobs::order_number,
    export_jobs::state,
    export_jobs::due_at,
    export_jobs::body,
) = (export_jobs::order_number, export_jobs::state, export_jobs::due_at, export_jobs::body);

pub(crate) type JobRow = (i64, String, Option<i64>, String);

pub(crate) fn decode((order, state, due_at, body): JobRow) -> Result<ExportJob, StorageError> {
    Ok(ExportJob {
        order: OrderNumber(order),
        state: state.parse().map_err(StorageError::corrupt)?,
        due_at: due_at.map(Timestamp::from_microsecond).transpose()?,
        progress: serde_json::from_str(&body)?,
    })
}

impl Connection {
    /// Up to `limit` orders of `store` whose job is due by `due_by` and free `now`, oldest first.
    pub async fn due_exports(
        &mut self,
        store: &StoreId,
        due_by: Timestamp,
        now: Timestamp,
        limit: u32,
    ) -> Result<Vec<OrderNumber>, StorageError> {
        let (tenant, db) = self.parts();
        let numbers: Vec<i64> = export_jobs::table
            .filter(export_jobs::tenant.eq(tenant).and(export_jobs::store.eq(store.as_str())))
            .filter(export_jobs::due_at.le(due_by.as_microsecond()))
            .filter(export_jobs::leased_until.le(now.as_microsecond()))
            .order(export_jobs::due_at)
            .limit(limit.into())
            .select(export_jobs::order_number)
            .load(db)
            .await?;
        Ok(numbers.into_iter().map(OrderNumber).collect())
    }

    /// The oldest `limit` jobs of `store` in `state`, and how many there are.
    pub async fn exports_in(
        &mut self,
        store: &StoreId,
        state: ExportState,
        limit: u32,
    ) -> Result<(Vec<ExportJob>, i64), StorageError> {
        let (tenant, db) = self.parts();
        let jobs = export_jobs::table
            .filter(export_jobs::tenant.eq(tenant).and(export_jobs::store.eq(store.as_str())))
            .filter(export_jobs::state.eq(<&str>::from(state)));
        let page = jobs.order(export_jobs::order_number).limit(limit.into()).select(COLUMNS);
        let page = page.load(db).await?.into_iter().map(decode).collect::<Result<_, _>>()?;
        Ok((page, jobs.count().get_result(db).await?))
    }

    /// Takes the job of `order` until `until`, unless somebody holds it `now`.
    pub async fn lease_export(
        &mut self,
        order: OrderNumber,
        now: Timestamp,
        until: Timestamp,
    ) -> Result<Option<(ExportJob, Lease)>, StorageError> {
        let ((tenant, db), token) = (self.parts(), rand::random::<i64>() | 1);
        let row: Option<JobRow> = diesel::update(export_jobs::table.find((tenant, order.0)))
            .filter(export_jobs::leased_until.le(now.as_microsecond()))
            .set((
                export_jobs::lease.eq(token),
                export_jobs::leased_until.eq(until.as_microsecond()),
            ))
            .returning(COLUMNS)
            .get_result(db)
            .await
            .optional()?;
        row.map(|row| Ok((decode(row)?, Lease { order, token }))).transpose()
    }

    /// Makes `lease` last until `until`; a past time gives it up. Says whether it was still held.
    pub async fn move_lease(
        &mut self,
        lease: Lease,
        until: Timestamp,
    ) -> Result<bool, StorageError> {
        let (tenant, db) = self.parts();
        let job = export_jobs::table.find((tenant, lease.order.0));
        let moving = diesel::update(job.filter(export_jobs::lease.eq(lease.token)))
            .set(export_jobs::leased_until.eq(until.as_microsecond()));
        Ok(moving.execute(db).await? == 1)
    }

    /// Saves `job`, if `lease` is still held, and says whether it is.
    pub async fn save_export(
        &mut self,
        job: &ExportJob,
        lease: Lease,
    ) -> Result<bool, StorageError> {
        let (tenant, db) = self.parts();
        let row = export_jobs::table.find((tenant, lease.order.0));
        let saving = diesel::update(row.filter(export_jobs::lease.eq(lease.token))).set((
            export_jobs::state.eq(<&str>::from(job.state)),
            export_jobs::due_at.eq(job.due_at.map(Timestamp::as_microsecond)),
            export_jobs::body.eq(serde_json::to_string(&job.progress)?),
        ));
        Ok(saving.execute(db).await? == 1)
    }
}

impl Transaction {
    /// Returns the job's key.
    pub(crate) async fn queue_export(&mut self, order: &Order) -> Result<String, StorageError> {
        let (tenant, db) = self.parts();
        let key = format!("shopwright-{:024x}", rand::random::<u128>() >> 32);
        let progress = ExportProgress { key, ..ExportProgress::default() };
        diesel::insert_into(export_jobs::table)
            .values((
                export_jobs::tenant.eq(tenant),
                export_jobs::order_number.eq(order.number.0),
                export_jobs::store.eq(order.purchase.store.as_str()),
                export_jobs::state.eq(<&str>::from(ExportState::Pending)),
                export_jobs::due_at.eq(order.placed_at.as_microsecond()),
                export_jobs::lease.eq(0),
                export_jobs::leased_until.eq(0),
                export_jobs::body.eq(serde_json::to_string(&progress)?),
            ))
            .execute(db)
            .await?;
        Ok(progress.key)
    }
}
