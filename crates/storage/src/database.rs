//! Opens and migrates the database, and scopes it to a tenant.

use std::{
    fmt,
    fs::{File, OpenOptions},
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use diesel::{
    ConnectionError, SqliteConnection, backend::Backend, connection::SimpleConnection,
    migration::MigrationSource, prelude::*,
};
use diesel_async::{
    AsyncConnection, AsyncMigrationHarness, RunQueryDsl, SimpleAsyncConnection,
    pooled_connection::{
        AsyncDieselConnectionManager, ManagerConfig, RecyclingMethod, deadpool::Pool,
    },
};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};
use shopwright_domain::TenantId;

use crate::{
    Connection, Lock, StorageError, Transaction,
    backend::{AnyConnection, AsyncSqliteConnection},
    postgres,
    schema::tenants,
};

const SQLITE_MIGRATIONS: EmbeddedMigrations = embed_migrations!("migrations/sqlite");
const POSTGRES_MIGRATIONS: EmbeddedMigrations = embed_migrations!("migrations/postgres");
const SQLITE_SETUP: &str =
    "PRAGMA busy_timeout = 20000; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;";
const POOL_WAIT: Duration = Duration::from_secs(30);
const POOL_SIZE: usize = 8;

/// Where the database is.
#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    /// A SQLite file, made if it is missing. Several processes may share it.
    Sqlite(PathBuf),
    /// A PostgreSQL connection URL.
    Postgres(String),
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => write!(f, "SQLite at {}", path.display()),
            // The URL may hold a password.
            Self::Postgres(_) => f.write_str("PostgreSQL"),
        }
    }
}

/// Whether a commit waits for the disk.
#[derive(Clone, Copy)]
enum Commit {
    Flushed,
    Unflushed,
}

/// Connection pools to a migrated database. It needs tokio's multi-threaded runtime.
#[derive(Clone)]
pub struct Database {
    flushed: Pool<AnyConnection>,
    unflushed: Pool<AnyConnection>,
    pub(crate) location: Arc<Location>,
}

impl Database {
    /// Opens the database and brings its schema up to date. Processes may do so at the same time.
    pub async fn open(location: &Location) -> Result<Self, StorageError> {
        let unflushed_size = match location.clone() {
            Location::Sqlite(path) => {
                let migrate = tokio::task::spawn_blocking(move || migrate_sqlite(&path));
                migrate.await.map_err(StorageError::migration)??;
                // SQLite has one writer, and a queue at the pool is cheaper than one at its lock.
                1
            }
            Location::Postgres(url) => {
                migrate_postgres(&url).await?;
                POOL_SIZE
            }
        };
        Ok(Self {
            flushed: pool(location, Commit::Flushed, POOL_SIZE)?,
            unflushed: pool(location, Commit::Unflushed, unflushed_size)?,
            location: Arc::new(location.clone()),
        })
    }

    /// The rows of `tenant`, which is created on first use.
    pub async fn tenant(&self, tenant: &TenantId) -> Result<Storage, StorageError> {
        let mut connection = self.flushed.get().await?;
        let find = || tenants::table.find(tenant.as_str()).select(tenants::secret);
        let secret: Vec<u8> = match find().first(&mut *connection).await.optional()? {
            Some(secret) => secret,
            None => {
                let row = (
                    tenants::id.eq(tenant.to_string()),
                    tenants::secret.eq(rand::random::<[u8; 32]>().to_vec()),
                    tenants::last_order.eq(0),
                    tenants::stock_revision.eq(0),
                );
                execute_on_either!(
                    &mut *connection,
                    diesel::insert_into(tenants::table).values(row).on_conflict_do_nothing()
                )?;
                find().first(&mut *connection).await?
            }
        };
        Ok(Storage { database: self.clone(), tenant: tenant.clone(), secret: secret.into() })
    }
}

/// One tenant's part of the database.
#[derive(Clone)]
pub struct Storage {
    database: Database,
    tenant: TenantId,
    secret: Arc<[u8]>,
}

/// A tenant's part of the database, without the transactions that orders, refunds and the catalog
/// are changed in.
#[derive(Clone)]
pub struct ReadOnly(Storage);

impl ReadOnly {
    /// A connection.
    pub async fn connect(&self) -> Result<Connection, StorageError> {
        self.0.connect().await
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

    /// A connection on which each statement commits by itself.
    pub async fn connect(&self) -> Result<Connection, StorageError> {
        Ok(Connection::new(self.database.flushed.get().await?, self.tenant.clone()))
    }

    /// Starts a transaction that may write.
    pub async fn begin(&self) -> Result<Transaction, StorageError> {
        Transaction::begin(self.connect().await?).await
    }

    /// Takes the lock `name` of this tenant, unless another task or process holds it.
    pub async fn try_lock(&self, name: &str) -> Result<Option<Lock>, StorageError> {
        Lock::try_take(&self.database.location, &format!("{}/{name}", self.tenant)).await
    }

    /// For writes that a power cut may lose, though the end of a process may not.
    pub(crate) async fn connect_unflushed(&self) -> Result<Connection, StorageError> {
        Ok(Connection::new(self.database.unflushed.get().await?, self.tenant.clone()))
    }
}

fn pool(
    location: &Location,
    commit: Commit,
    size: usize,
) -> Result<Pool<AnyConnection>, StorageError> {
    let mut config = ManagerConfig::default();
    if matches!(location, Location::Sqlite(_)) {
        // A file cannot hang up, so it needs no test query.
        config.recycling_method = RecyclingMethod::Fast;
    }
    let location = location.clone();
    config.custom_setup = Box::new(move |_| Box::pin(connect(location.clone(), commit)));
    Pool::builder(AsyncDieselConnectionManager::new_with_config("", config))
        .max_size(size)
        .runtime(deadpool::Runtime::Tokio1)
        .wait_timeout(Some(POOL_WAIT))
        .build()
        .map_err(StorageError::unreachable)
}

async fn connect(location: Location, commit: Commit) -> ConnectionResult<AnyConnection> {
    let (mut connection, setup) = match location {
        Location::Sqlite(path) => {
            let sqlite = AsyncSqliteConnection::establish(&path.to_string_lossy()).await?;
            let level = if matches!(commit, Commit::Flushed) { "FULL" } else { "NORMAL" };
            (AnyConnection::Sqlite(sqlite), format!("{SQLITE_SETUP} PRAGMA synchronous = {level};"))
        }
        Location::Postgres(url) => {
            let postgres = postgres::connect(&url).await?;
            let level = if matches!(commit, Commit::Flushed) { "on" } else { "off" };
            (AnyConnection::Postgres(postgres), format!("SET synchronous_commit = {level}"))
        }
    };
    connection.batch_execute(&setup).await.map_err(ConnectionError::CouldntSetupConfiguration)?;
    Ok(connection)
}

fn migrate_sqlite(path: &Path) -> Result<(), StorageError> {
    let unopened = |error| StorageError::unreachable(format!("{}: {error}", path.display()));
    // Switching to WAL does not wait for other connections, so processes take turns.
    let turn = File::create(path.with_extension("lock")).map_err(unopened)?;
    turn.lock().map_err(unopened)?;
    create_private(path).map_err(unopened)?;
    let mut sqlite = <SqliteConnection as diesel::Connection>::establish(&path.to_string_lossy())
        .map_err(StorageError::unreachable)?;
    sqlite.batch_execute(&format!("{SQLITE_SETUP} PRAGMA journal_mode = WAL;"))?;
    migrate(&mut sqlite, SQLITE_MIGRATIONS)
}

fn migrate<DB: Backend>(
    database: &mut impl MigrationHarness<DB>,
    migrations: EmbeddedMigrations,
) -> Result<(), StorageError> {
    let known = MigrationSource::<DB>::migrations(&migrations).map_err(StorageError::migration)?;
    let applied = database.applied_migrations().map_err(StorageError::migration)?;
    if applied.iter().any(|version| known.iter().all(|it| it.name().version() != *version)) {
        return Err(StorageError::Newer);
    }
    database.run_pending_migrations(migrations).map(drop).map_err(StorageError::migration)
}

/// Orders hold personal data, so only the owner may read a new database.
fn create_private(path: &Path) -> io::Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

async fn migrate_postgres(url: &str) -> Result<(), StorageError> {
    let mut postgres = postgres::connect(url).await.map_err(StorageError::unreachable)?;
    // Held until this connection closes.
    postgres.batch_execute("SELECT pg_advisory_lock(hashtext('shopwright migrations'))").await?;
    migrate(&mut AsyncMigrationHarness::new(postgres), POSTGRES_MIGRATIONS)
}
