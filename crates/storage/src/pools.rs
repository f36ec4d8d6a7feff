//! The connections to one database, and the time limits that they work under.

use std::{
    fmt,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use diesel::{ConnectionError, ConnectionResult};
use diesel_async::{
    AsyncConnection, SimpleAsyncConnection,
    pooled_connection::{
        AsyncDieselConnectionManager, ManagerConfig, RecyclingMethod,
        deadpool::{Object, Pool},
    },
};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::{
    StorageError,
    backend::{AnyConnection, AsyncSqliteConnection},
    postgres,
};

pub(crate) const SQLITE_SETUP: &str = "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;";
/// A frozen process loses its transaction after 5 s. Waiting for a lock ends sooner, so that its
/// other transactions do not each take the lock in turn and freeze with it.
const POSTGRES_SETUP: &str = "SET lock_timeout = '4s'; SET idle_in_transaction_session_timeout = '5s'; \
    SET statement_timeout = '60s';";
/// How long a transaction waits for its turn to write.
pub(crate) const WRITE_PATIENCE: Duration = Duration::from_secs(10);
/// How long a write waits that its caller can do without.
const OPTIONAL_WRITE_PATIENCE: Duration = Duration::from_millis(500);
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

/// What a connection is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// A commit waits for the disk.
    Write,
    /// A power cut may lose a commit, though the end of a process may not.
    WriteUnflushed,
}

/// SQLite has one writer. A queue here is fair, and polling for its file lock is not.
pub(crate) type Turn = Option<OwnedMutexGuard<()>>;

pub(crate) struct Pools {
    pub(crate) location: Location,
    readers: Pool<AnyConnection>,
    writers: Pool<AnyConnection>,
    unflushed_writers: Pool<AnyConnection>,
    sqlite_writer: Option<Arc<Mutex<()>>>,
    /// How the last write went.
    was_busy: AtomicBool,
    was_full: AtomicBool,
}

impl Pools {
    pub(crate) fn new(location: &Location) -> Result<Self, StorageError> {
        let is_sqlite = matches!(location, Location::Sqlite(_));
        let writers = if is_sqlite { 1 } else { POOL_SIZE };
        Ok(Self {
            location: location.clone(),
            readers: pool(location, Access::Read, POOL_SIZE)?,
            writers: pool(location, Access::Write, writers)?,
            unflushed_writers: pool(location, Access::WriteUnflushed, writers.div_ceil(2))?,
            sqlite_writer: is_sqlite.then(Arc::default),
            was_busy: AtomicBool::new(false),
            was_full: AtomicBool::new(false),
        })
    }

    /// A connection, which for a writer comes with its turn.
    pub(crate) async fn get(
        &self,
        access: Access,
        patience: Duration,
    ) -> Result<(Object<AnyConnection>, Turn), StorageError> {
        let pool = match access {
            Access::Read => return Ok((self.readers.get().await?, None)),
            Access::Write => &self.writers,
            Access::WriteUnflushed => &self.unflushed_writers,
        };
        let mut turn = None;
        if let Some(writer) = &self.sqlite_writer {
            let waiting = tokio::time::timeout(patience, Arc::clone(writer).lock_owned());
            turn = Some(waiting.await.map_err(|_| StorageError::Busy)?);
        }
        Ok((pool.get().await?, turn))
    }

    /// While somebody else keeps the write lock, waiting for it would only slow every caller down.
    pub(crate) fn patience_for_optional_write(&self) -> Duration {
        if self.was_busy.load(Ordering::Relaxed) { Duration::ZERO } else { OPTIONAL_WRITE_PATIENCE }
    }

    pub(crate) fn note_write<T>(&self, outcome: &Result<T, StorageError>) {
        self.was_busy.store(matches!(outcome, Err(StorageError::Busy)), Ordering::Relaxed);
        self.was_full.store(matches!(outcome, Err(StorageError::DiskFull(_))), Ordering::Relaxed);
    }

    pub(crate) fn was_full(&self) -> bool {
        self.was_full.load(Ordering::Relaxed)
    }
}

fn pool(
    location: &Location,
    access: Access,
    size: usize,
) -> Result<Pool<AnyConnection>, StorageError> {
    let mut config = ManagerConfig::default();
    if matches!(location, Location::Sqlite(_)) {
        // A file cannot hang up, so it needs no test query.
        config.recycling_method = RecyclingMethod::Fast;
    }
    let location = location.clone();
    config.custom_setup = Box::new(move |_| Box::pin(connect(location.clone(), access)));
    Pool::builder(AsyncDieselConnectionManager::new_with_config("", config))
        .max_size(size)
        .runtime(deadpool::Runtime::Tokio1)
        .wait_timeout(Some(WRITE_PATIENCE))
        .build()
        .map_err(StorageError::unreachable)
}

async fn connect(location: Location, access: Access) -> ConnectionResult<AnyConnection> {
    let (mut connection, setup) = match location {
        Location::Sqlite(path) => {
            let sqlite = AsyncSqliteConnection::establish(&path.to_string_lossy()).await?;
            // SQLite polls ever less often while it waits, so a writer's wait is short and repeated.
            let own = match access {
                Access::Read => "PRAGMA query_only = ON;",
                Access::Write => "PRAGMA synchronous = FULL; PRAGMA busy_timeout = 10;",
                Access::WriteUnflushed => "PRAGMA synchronous = NORMAL; PRAGMA busy_timeout = 10;",
            };
            (
                AnyConnection::Sqlite(sqlite),
                format!("PRAGMA busy_timeout = 5000; {SQLITE_SETUP} {own}"),
            )
        }
        Location::Postgres(url) => {
            let own = match access {
                Access::Read => "SET default_transaction_read_only = on;",
                Access::Write => "SET synchronous_commit = on;",
                Access::WriteUnflushed => "SET synchronous_commit = off;",
            };
            (
                AnyConnection::Postgres(postgres::connect(&url).await?),
                format!("{POSTGRES_SETUP} {own}"),
            )
        }
    };
    connection.batch_execute(&setup).await.map_err(ConnectionError::CouldntSetupConfiguration)?;
    Ok(connection)
}
