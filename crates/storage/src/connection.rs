//! A pooled connection bound to a tenant, and a transaction on it.

use std::ops::{Deref, DerefMut};

use diesel::connection::AnsiTransactionManager;
use diesel_async::{
    AsyncConnection, TransactionManager,
    pooled_connection::{PoolableConnection, deadpool::Object},
};
use shopwright_domain::TenantId;

use crate::{StorageError, backend::AnyConnection};

type Transactions = <AnyConnection as AsyncConnection>::TransactionManager;

/// One tenant's queries, on one connection.
pub struct Connection {
    /// `None` only while being dropped.
    pooled: Option<Object<AnyConnection>>,
    tenant: TenantId,
}

impl Connection {
    pub(crate) fn new(pooled: Object<AnyConnection>, tenant: TenantId) -> Self {
        Self { pooled: Some(pooled), tenant }
    }

    /// The tenant that every query must name, and the connection to run it on.
    pub(crate) fn parts(&mut self) -> (&str, &mut AnyConnection) {
        let Some(pooled) = &mut self.pooled else { unreachable!("taken only in `drop`") };
        (self.tenant.as_str(), pooled)
    }
}

/// A connection dropped inside a transaction would keep its locks while it idles in the pool.
impl Drop for Connection {
    fn drop(&mut self) {
        if let Some(mut pooled) = self.pooled.take()
            && pooled.is_broken()
        {
            drop(Object::take(pooled));
        }
    }
}

/// Writes that commit together or not at all. Dropping it rolls back.
pub struct Transaction(Connection);

impl Transaction {
    pub(crate) async fn begin(mut connection: Connection) -> Result<Self, StorageError> {
        match connection.parts().1 {
            // A deferred transaction that reads first fails at its first write instead of waiting.
            AnyConnection::Sqlite(sqlite) => {
                let begin = |sqlite: &mut _| {
                    AnsiTransactionManager::begin_transaction_sql(sqlite, "BEGIN IMMEDIATE")
                };
                sqlite.spawn_blocking(begin).await?;
            }
            postgres => Transactions::begin_transaction(postgres).await?,
        }
        Ok(Self(connection))
    }

    /// Commits if `outcome` is a success and rolls back otherwise, then returns it.
    pub async fn finish<T, E: From<StorageError>>(mut self, outcome: Result<T, E>) -> Result<T, E> {
        let (_, connection) = self.0.parts();
        if outcome.is_ok() {
            Transactions::commit_transaction(connection).await.map_err(StorageError::from)?;
        } else {
            // If this fails the connection is closed, and the first error is the one to report.
            let _ = Transactions::rollback_transaction(connection).await;
        }
        outcome
    }
}

impl Deref for Transaction {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.0
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.0
    }
}
