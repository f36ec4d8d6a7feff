//! One connection type over both databases, and a way to run the queries that it cannot.

use diesel::SqliteConnection;
use diesel_async::{AsyncPgConnection, sync_connection_wrapper::SyncConnectionWrapper};

/// Rows per statement, well inside the 32,766 values that SQLite binds.
pub(crate) const BATCH_ROWS: usize = 500;

/// The derive below cannot parse a generic type.
pub(crate) type AsyncSqliteConnection = SyncConnectionWrapper<SqliteConnection>;

#[derive(diesel::MultiConnection)]
#[diesel_async]
#[expect(
    clippy::large_enum_variant,
    reason = "a pool holds a handful, and the derive needs them bare"
)]
pub(crate) enum AnyConnection {
    Postgres(AsyncPgConnection),
    Sqlite(AsyncSqliteConnection),
}

/// Runs an upsert or an insert of many rows, which diesel types per backend. It moves its values.
macro_rules! execute_on_either {
    ($connection:expr, $query:expr) => {
        match $connection {
            $crate::backend::AnyConnection::Postgres(postgres) => {
                diesel_async::RunQueryDsl::execute($query, postgres).await
            }
            $crate::backend::AnyConnection::Sqlite(sqlite) => {
                sqlite.spawn_blocking(move |c| diesel::RunQueryDsl::execute($query, c)).await
            }
        }
    };
}
