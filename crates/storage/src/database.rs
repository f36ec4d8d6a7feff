//! Opens the database, and scopes it to a tenant.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use shopwright_domain::{TenantId, ports::Clock};

use crate::{
    Connection, Location, Lock, StorageError, Transaction,
    migration::migrate,
    pools::{Access, Pools, WRITE_PATIENCE},
    schema::tenants,
};

/// A transaction that takes longer is rolled back.
const LONGEST_TRANSACTION: Duration = Duration::from_secs(30);
/// With less than this, the next writes are likely to fail.
const LEAST_FREE_BYTES: u64 = 1 << 20;

struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Timestamp {
        Timestamp::now()
    }
}

/// Whether the disk that holds `folder` has room. It is taken to, if the system does not say.
pub async fn has_free_space(folder: &Path) -> bool {
    let folder = folder.to_owned();
    let free = tokio::task::spawn_blocking(move || fs4::available_space(folder)).await;
    !matches!(free, Ok(Ok(bytes)) if bytes < LEAST_FREE_BYTES)
}

/// Connection pools to a migrated database. It needs tokio's multi-threaded runtime.
#[derive(Clone)]
pub struct Database {
    pub(crate) pools: Arc<Pools>,
    clock: Arc<dyn Clock>,
}

impl Database {
    /// Opens the database and brings its schema up to date. Processes may do so at the same time.
    pub async fn open(location: &Location) -> Result<Self, StorageError> {
        migrate(location).await?;
        Ok(Self { pools: Arc::new(Pools::new(location)?), clock: Arc::new(SystemClock) })
    }

    /// Gives every use case that runs on this database `clock` in place of the system's.
    pub fn with_clock(self, clock: Arc<dyn Clock>) -> Self {
        Self { clock, ..self }
    }

    /// The rows of `tenant`, which is created on first use.
    pub async fn tenant(&self, tenant: &TenantId) -> Result<Storage, StorageError> {
        let storage = Storage { database: self.clone(), tenant: tenant.clone(), secret: [].into() };
        let known = storage.connect().await?.tenant_secret().await.optional()?;
        let secret = match known {
            Some(secret) => secret,
            None => storage.transaction(async |transaction| transaction.add_tenant().await).await?,
        };
        Ok(Storage { secret: secret.into(), ..storage })
    }
}

/// One tenant's part of the database.
#[derive(Clone)]
pub struct Storage {
    database: Database,
    tenant: TenantId,
    secret: Arc<[u8]>,
}

/// A tenant's part of the database, through which nothing can be written.
#[derive(Clone)]
pub struct ReadOnly(Storage);

impl ReadOnly {
    /// A connection.
    pub async fn connect(&self) -> Result<Connection, StorageError> {
        self.0.connect().await
    }

    /// The time, by the [database's clock](Database::with_clock).
    pub fn now(&self) -> Timestamp {
        self.0.now()
    }
}

impl Storage {
    /// This part, for reading.
    pub fn read_only(&self) -> ReadOnly {
        ReadOnly(self.clone())
    }

    /// Whose part it is.
    pub fn tenant(&self) -> &TenantId {
        &self.tenant
    }

    /// Random bytes made with the tenant. Every replica reads the same, and no other database does.
    pub fn secret(&self) -> &[u8] {
        &self.secret
    }

    /// The [database's clock](Database::with_clock).
    pub fn clock(&self) -> &dyn Clock {
        &*self.database.clock
    }

    /// The time by that clock.
    pub fn now(&self) -> Timestamp {
        self.clock().now()
    }

    /// A connection for reading.
    pub async fn connect(&self) -> Result<Connection, StorageError> {
        self.connection(Access::Read, WRITE_PATIENCE).await
    }

    /// Runs `work`, and commits its writes durably if it succeeds. It may hold the only write lock,
    /// so whatever can be read, checked or refused beforehand should be.
    pub async fn transaction<T, E: From<StorageError>>(
        &self,
        work: impl AsyncFnOnce(&mut Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        self.run(Access::Write, work).await
    }

    /// As [`Self::transaction`], for writes that a power cut may lose.
    pub async fn unflushed_transaction<T, E: From<StorageError>>(
        &self,
        work: impl AsyncFnOnce(&mut Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        self.run(Access::WriteUnflushed, work).await
    }

    /// Whether the last write failed for lack of space, or the next one is likely to.
    pub async fn is_full(&self) -> bool {
        let pools = &self.database.pools;
        match &pools.location {
            Location::Sqlite(path) => pools.was_full() || !has_free_space(path).await,
            Location::Postgres(_) => pools.was_full(),
        }
    }

    /// Takes the lock `name` of this tenant, unless another task or process holds it.
    pub async fn try_lock(&self, name: &str) -> Result<Option<Lock>, StorageError> {
        Lock::try_take(&self.database.pools.location, &format!("{}/{name}", self.tenant)).await
    }

    /// Runs one unflushed statement that its caller can do without. It fails soon if the database
    /// is busy.
    pub(crate) async fn write_if_free<T>(
        &self,
        statement: impl AsyncFnOnce(&mut Connection) -> Result<T, StorageError> + Copy,
    ) -> Result<T, StorageError> {
        let patience = self.database.pools.patience_for_optional_write();
        let writing = async {
            let started = Instant::now();
            let mut connection = self.connection(Access::WriteUnflushed, patience).await?;
            loop {
                match statement(&mut connection).await {
                    Err(StorageError::Busy) if started.elapsed() < patience => {}
                    outcome => return outcome,
                }
            }
        };
        let outcome = writing.await;
        self.database.pools.note_write(&outcome);
        outcome
    }

    pub(crate) async fn connection(
        &self,
        access: Access,
        patience: Duration,
    ) -> Result<Connection, StorageError> {
        let (pooled, turn) = self.database.pools.get(access, patience).await?;
        Ok(Connection::new(pooled, turn, self.tenant.clone()))
    }

    async fn run<T, E: From<StorageError>>(
        &self,
        access: Access,
        work: impl AsyncFnOnce(&mut Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut transaction =
            Transaction::begin(self.connection(access, WRITE_PATIENCE).await?).await?;
        let outcome = tokio::time::timeout(LONGEST_TRANSACTION, work(&mut transaction)).await;
        match outcome.map_err(|_| StorageError::Busy)? {
            Ok(value) => {
                let committed = transaction.commit().await;
                self.database.pools.note_write(&committed);
                Ok(committed.map(|()| value)?)
            }
            Err(error) => {
                transaction.roll_back().await;
                Err(error)
            }
        }
    }
}

impl Connection {
    /// Rises whenever the catalog, the state of a sync or a reservation changes.
    pub async fn revision(&mut self) -> Result<i64, StorageError> {
        let (tenant, db) = self.parts();
        Ok(tenants::table.find(tenant).select(tenants::revision).first(db).await?)
    }

    async fn tenant_secret(&mut self) -> QueryResult<Vec<u8>> {
        let (tenant, db) = self.parts();
        tenants::table.find(tenant).select(tenants::secret).first(db).await
    }
}

impl Transaction {
    /// Waits for, and then shuts out, every other transaction of the tenant that changes an order,
    /// a refund, a reservation or the catalog. What is read of those afterwards holds until commit.
    pub async fn lock_orders_and_stock(&mut self) -> Result<(), StorageError> {
        self.raise_revision_by(0).await
    }

    pub(crate) async fn raise_revision(&mut self) -> Result<(), StorageError> {
        self.raise_revision_by(1).await
    }

    async fn raise_revision_by(&mut self, step: i64) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let raised = tenants::revision.eq(tenants::revision + step);
        diesel::update(tenants::table.find(tenant)).set(raised).execute(db).await?;
        Ok(())
    }

    /// Returns its secret, or that of another process which got there first.
    async fn add_tenant(&mut self) -> Result<Vec<u8>, StorageError> {
        let (tenant, db) = self.parts();
        let row = (
            tenants::id.eq(tenant.to_owned()),
            tenants::secret.eq(rand::random::<[u8; 32]>().to_vec()),
            tenants::last_order.eq(0),
            tenants::revision.eq(0),
        );
        execute_on_either!(
            db,
            diesel::insert_into(tenants::table).values(row).on_conflict_do_nothing()
        )?;
        Ok(self.tenant_secret().await?)
    }
}
