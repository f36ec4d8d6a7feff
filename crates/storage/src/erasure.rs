//! Removing what a shopper asks to have forgotten, and what nobody needs any more. Orders stay.

use diesel::prelude::*;
use diesel_async::{RunQueryDsl, SimpleAsyncConnection};
use jiff::Timestamp;
use shopwright_domain::ShopperId;

use crate::{
    Connection, StorageError, Transaction,
    backend::AnyConnection,
    schema::{
        carts, idempotency_keys, missed_searches, orders, quotes, reservations, searches, shoppers,
    },
};

/// What is older than these is pruned.
#[derive(Debug, Clone, Copy)]
pub struct Cutoffs {
    /// For when a quote expired, or a reservation ended.
    pub quotes: Timestamp,
    /// For when a search was made, or an idempotency key used.
    pub searches: Timestamp,
    /// For when a search last found nothing.
    pub misses: Timestamp,
    /// For when a guest was last seen.
    pub guests: Timestamp,
}

/// Deletes the rows of `$table` that belong to `$tenant` and meet `$condition`.
macro_rules! delete {
    ($db:expr, $tenant:expr, $table:ident, $condition:expr) => {
        diesel::delete($table::table)
            .filter($table::tenant.eq($tenant).and($condition))
            .execute($db)
            .await?
    };
}

impl Transaction {
    /// Erases the carts, quotes, searches and keys of `shopper`, and detaches their orders.
    /// Returns how many orders that was.
    pub async fn erase_activity(&mut self, shopper: &ShopperId) -> Result<usize, StorageError> {
        let ((tenant, db), id) = (self.parts(), shopper.as_str());
        delete!(db, tenant, carts, carts::shopper.eq(id));
        delete!(db, tenant, quotes, quotes::shopper.eq(id));
        delete!(db, tenant, searches, searches::shopper.eq(id));
        delete!(db, tenant, idempotency_keys, idempotency_keys::shopper.eq(id));
        let own = orders::table.filter(orders::tenant.eq(tenant).and(orders::shopper.eq(id)));
        Ok(diesel::update(own).set(orders::shopper.eq(None::<String>)).execute(db).await?)
    }

    /// Deletes what is past `cutoffs`, and returns how many rows that was. A guest goes with all
    /// that is theirs but their orders, which are detached.
    pub async fn prune(&mut self, cutoffs: Cutoffs) -> Result<usize, StorageError> {
        let (tenant, db) = self.parts();
        let [expired, made, seen] =
            [cutoffs.quotes, cutoffs.searches, cutoffs.guests].map(Timestamp::as_microsecond);
        let is_idle = shoppers::guest.eq(true).and(shoppers::seen_at.lt(seen));
        let is_spent = reservations::ended.eq(true).and(reservations::counted_at.lt(expired));
        let idle = shoppers::table
            .filter(shoppers::tenant.eq(tenant).and(is_idle))
            .select(shoppers::id.nullable());
        diesel::update(
            orders::table.filter(orders::tenant.eq(tenant).and(orders::shopper.eq_any(idle))),
        )
        .set(orders::shopper.eq(None::<String>))
        .execute(db)
        .await?;
        Ok(delete!(db, tenant, quotes, quotes::expires_at.lt(expired))
            + delete!(db, tenant, searches, searches::made_at.lt(made))
            + delete!(db, tenant, idempotency_keys, idempotency_keys::used_at.lt(made))
            + delete!(
                db,
                tenant,
                missed_searches,
                missed_searches::last_at.lt(cutoffs.misses.as_microsecond())
            )
            + delete!(db, tenant, reservations, is_spent)
            + delete!(db, tenant, shoppers, is_idle))
    }
}

impl Connection {
    /// SQLite overwrites deleted rows, but its log keeps their old pages until it is emptied.
    pub async fn purge_log(&mut self) -> Result<(), StorageError> {
        if let AnyConnection::Sqlite(sqlite) = self.parts().1 {
            sqlite.batch_execute("PRAGMA wal_checkpoint(TRUNCATE)").await?;
        }
        Ok(())
    }
}
