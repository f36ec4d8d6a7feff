//! Copies a SQLite database into PostgreSQL. The tables are read from the file, so none is
//! forgotten when one is added.

use diesel::{
    QueryableByName, SqliteConnection,
    connection::DefaultLoadingMode,
    sql_query,
    sql_types::{Bool, Text},
};
use tokio::sync::mpsc;

use crate::{Database, Location, StorageError, backend::BATCH_ROWS, postgres};

/// In the order of their making, which suits the foreign keys. Triggers fill `order_counts`.
const TABLES: &str = r"SELECT t.name, (
        SELECT group_concat(quote(c.name) || ', ' || iif(c.type = 'BLOB', '''\x'' || hex(' || c.name || ')', c.name), ', ')
        FROM pragma_table_info(t.name) c
    ) AS pairs
    FROM sqlite_master t
    WHERE t.type = 'table' AND t.name NOT GLOB '__diesel*' AND t.name NOT GLOB 'sqlite_*' AND t.name != 'order_counts'
    ORDER BY t.rowid";

#[derive(QueryableByName)]
struct Table {
    #[diesel(sql_type = Text)]
    name: String,
    /// The arguments of `json_object` for one row.
    #[diesel(sql_type = Text)]
    pairs: String,
}

#[derive(QueryableByName)]
struct Row {
    #[diesel(sql_type = Text)]
    json: String,
}

#[derive(QueryableByName)]
struct Use {
    #[diesel(sql_type = Bool)]
    is_used: bool,
}

/// A table's name, and rows of it as JSON.
type Batch = (String, Vec<String>);

impl Database {
    /// Copies every tenant's rows into the empty database at `url`, all or none, and counts them.
    pub async fn copy_to_postgres(&self, url: &str) -> Result<usize, StorageError> {
        use diesel_async::{RunQueryDsl, SimpleAsyncConnection};
        let Location::Sqlite(path) = &self.pools.location else {
            return Err(StorageError::migration(
                "only SQLite is copied; for PostgreSQL, use pg_dump",
            ));
        };
        Self::open(&Location::Postgres(url.into())).await?;
        let mut target = postgres::connect(url).await.map_err(StorageError::unreachable)?;
        target.batch_execute("BEGIN").await?;
        let used: Use = sql_query("SELECT EXISTS (SELECT FROM tenants) AS is_used")
            .get_result(&mut target)
            .await?;
        if used.is_used {
            return Err(StorageError::migration(
                "the PostgreSQL database has been used; copy into a new one",
            ));
        }
        let (batches, mut receiver) = mpsc::channel(2);
        let path = path.to_string_lossy().into_owned();
        let reading = tokio::task::spawn_blocking(move || read(&path, &batches));
        let mut copied = 0;
        while let Some((table, rows)) = receiver.recv().await {
            let insert = format!(
                "INSERT INTO {table} OVERRIDING SYSTEM VALUE SELECT * FROM json_populate_recordset(NULL::{table}, $1::json)"
            );
            copied += sql_query(insert)
                .bind::<Text, _>(format!("[{}]", rows.join(",")))
                .execute(&mut target)
                .await?;
        }
        reading.await.map_err(StorageError::migration)??;
        if copied == 0 {
            return Err(StorageError::migration("the SQLite database is empty; check --data-dir"));
        }
        let finish = "SELECT setval(pg_get_serial_sequence('audit_log', 'id'), max(id)) FROM audit_log; COMMIT; ANALYZE";
        target.batch_execute(finish).await?;
        Ok(copied)
    }
}

fn read(path: &str, batches: &mpsc::Sender<Batch>) -> Result<(), StorageError> {
    use diesel::{Connection, RunQueryDsl};
    SqliteConnection::establish(path).map_err(StorageError::unreachable)?.transaction(|source| {
        for Table { name, pairs } in sql_query(TABLES).load(source)? {
            let query = sql_query(format!("SELECT json_object({pairs}) AS json FROM {name}"));
            let mut rows = query
                .load_iter::<Row, DefaultLoadingMode>(source)?
                .map(|row| row.map(|row| row.json))
                .peekable();
            while rows.peek().is_some() {
                let batch = rows.by_ref().take(BATCH_ROWS).collect::<Result<_, _>>()?;
                batches
                    .blocking_send((name.clone(), batch))
                    .map_err(|_| StorageError::migration("the copy was broken off"))?;
            }
        }
        Ok(())
    })
}
