//! A pooled connection bound to a tenant, and a transaction on it.

use std::{
    ops::{Deref, DerefMut},
    time::Instant,
};

use diesel::connection::AnsiTransactionManager;
use diesel_async::{
    AsyncConnection, TransactionManager,
    pooled_connection::{PoolableConnection, deadpool::Object},
};
use shopwright_domain::TenantId;

use crate::{
    StorageError,
    backend::AnyConnection,
    pools::{Turn, WRITE_PATIENCE},
};

type Transactions = <AnyConnection as AsyncConnection>::TransactionManager;

/// One tenant's queries, on one connection.
pub struct Connection {
    /// `None` only while being dropped.
    pooled: Option<Object<AnyConnection>>,
    tenant: TenantId,
    _turn: Turn,
}

impl Connection {
    pub(crate) fn new(pooled: Object<AnyConnection>, turn: Turn, tenant: TenantId) -> Self {
        Self { pooled: Some(pooled), tenant, _turn: turn }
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
                let started = Instant::now();
                loop {
                    match sqlite.spawn_blocking(begin).await.map_err(StorageError::from) {
                        Err(StorageError::Busy) if started.elapsed() < WRITE_PATIENCE => {}
                        begun => break begun?,
                    }
                }
            }
            postgres => Transactions::begin_transaction(postgres).await?,
        }
        Ok(Self(connection))
    }

    pub(crate) async fn commit(mut self) -> Result<(), StorageError> {
        Ok(Transactions::commit_transaction(self.0.parts().1).await?)
    }

    /// If this fails the connection is closed, which rolls back too.
    pub(crate) async fn roll_back(mut self) {
        let _ = Transactions::rollback_transaction(self.0.parts().1).await;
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
