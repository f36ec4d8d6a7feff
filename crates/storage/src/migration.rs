//! Brings the schema up to date. Processes may do so at the same time.

use std::{
    fs::{File, OpenOptions, TryLockError},
    io,
    path::Path,
    time::{Duration, Instant},
};

use diesel::{
    Connection, SqliteConnection, backend::Backend, connection::SimpleConnection,
    migration::MigrationSource,
};
use diesel_async::{AsyncMigrationHarness, SimpleAsyncConnection};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use crate::{Location, StorageError, pools::SQLITE_SETUP, postgres};

const SQLITE_MIGRATIONS: EmbeddedMigrations = embed_migrations!("migrations/sqlite");
const POSTGRES_MIGRATIONS: EmbeddedMigrations = embed_migrations!("migrations/postgres");
/// How long a process waits for another one's migration.
const PATIENCE: Duration = Duration::from_mins(2);
const LOCK_POLL: Duration = Duration::from_millis(5);

pub(crate) async fn migrate(location: &Location) -> Result<(), StorageError> {
    match location.clone() {
        Location::Sqlite(path) => {
            let migrating = tokio::task::spawn_blocking(move || migrate_sqlite(&path));
            migrating.await.map_err(StorageError::migration)?
        }
        Location::Postgres(url) => migrate_postgres(&url).await,
    }
}

fn migrate_sqlite(path: &Path) -> Result<(), StorageError> {
    let unopened = |error| StorageError::unreachable(format!("{}: {error}", path.display()));
    // Switching to WAL does not wait for other connections, so processes take turns.
    let turn = File::create(path.with_extension("lock")).map_err(unopened)?;
    let started = Instant::now();
    while let Err(error) = turn.try_lock() {
        match error {
            TryLockError::Error(error) => return Err(unopened(error)),
            TryLockError::WouldBlock if started.elapsed() > PATIENCE => {
                return Err(StorageError::Busy);
            }
            TryLockError::WouldBlock => std::thread::sleep(LOCK_POLL),
        }
    }
    create_private(path).map_err(unopened)?;
    let mut sqlite =
        SqliteConnection::establish(&path.to_string_lossy()).map_err(StorageError::unreachable)?;
    let patience = PATIENCE.as_millis();
    sqlite.batch_execute(&format!(
        "PRAGMA busy_timeout = {patience}; {SQLITE_SETUP} PRAGMA journal_mode = WAL;"
    ))?;
    run_pending(&mut sqlite, SQLITE_MIGRATIONS)
}

fn run_pending<DB: Backend>(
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
    postgres.batch_execute(&format!("SET lock_timeout = {}", PATIENCE.as_millis())).await?;
    // Held until this connection closes.
    postgres.batch_execute("SELECT pg_advisory_lock(hashtext('shopwright migrations'))").await?;
    run_pending(&mut AsyncMigrationHarness::new(postgres), POSTGRES_MIGRATIONS)
}
