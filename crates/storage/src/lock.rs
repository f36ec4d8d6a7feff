//! Locks among all the processes that share a database. One ends with its process, so a killed
//! holder keeps nobody waiting.

use std::fs::TryLockError;

use diesel::sql_types::BigInt;
use diesel_async::RunQueryDsl;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Location, StorageError, postgres};

diesel::define_sql_function!(fn pg_try_advisory_lock(key: BigInt) -> Bool);

/// Held until it is dropped. A frozen holder keeps it, so whoever waits for it must give up in time.
pub struct Lock {
    _file_or_connection: Box<dyn Send + Sync>,
}

impl Lock {
    pub(crate) async fn try_take(
        location: &Location,
        name: &str,
    ) -> Result<Option<Self>, StorageError> {
        let key = xxh3_64(name.as_bytes());
        let holder: Box<dyn Send + Sync> = match location {
            Location::Sqlite(path) => {
                let folder = path.with_extension("locks");
                let opening = async {
                    tokio::fs::create_dir_all(&folder).await?;
                    tokio::fs::File::create(folder.join(format!("{key:016x}"))).await
                };
                let file = opening.await.map_err(StorageError::unreachable)?.into_std().await;
                match file.try_lock() {
                    Ok(()) => Box::new(file),
                    Err(TryLockError::WouldBlock) => return Ok(None),
                    Err(TryLockError::Error(error)) => {
                        return Err(StorageError::unreachable(error));
                    }
                }
            }
            Location::Postgres(url) => {
                let mut postgres =
                    postgres::connect(url).await.map_err(StorageError::unreachable)?;
                let taking = diesel::select(pg_try_advisory_lock(key.cast_signed()));
                if !taking.get_result::<bool>(&mut postgres).await? {
                    return Ok(None);
                }
                Box::new(postgres)
            }
        };
        Ok(Some(Self { _file_or_connection: holder }))
    }
}
