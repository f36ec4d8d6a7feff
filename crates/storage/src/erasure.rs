//! Removing what a shopper asks to have forgotten, and what nobody needs any more. Orders stay.

use diesel::prelude::*;
use diesel_async::{RunQueryDsl, SimpleAsyncConnection};
use jiff::Timestamp;
use shopwright_domain::{CheckoutState, ShopperId};

use crate::{
    Storage, StorageError, Transaction,
    backend::AnyConnection,
    pools::{Access, WRITE_PATIENCE},
    schema::{
        carts, checkouts, idempotency_keys, missed_searches, orders, quotes, searches, shoppers,
    },
};

/// What is older than these is pruned.
#[derive(Debug, Clone, Copy)]
pub struct Cutoffs {
    /// For when a quote expired.
    pub quotes: Timestamp,
    /// For when a search was made, an idempotency key used, or a checkout completed.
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
    /// Erases the cart, checkouts, quotes, searches and keys of `shopper`, and detaches their orders.
    /// Returns how many orders that was.
    pub async fn erase_activity(&mut self, shopper: &ShopperId) -> Result<usize, StorageError> {
        let (tenant, db) = self.parts();
        let id = shopper.as_str();
        delete!(db, tenant, checkouts, checkouts::shopper.eq(id));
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
        let expired = cutoffs.quotes.as_microsecond();
        let made = cutoffs.searches.as_microsecond();
        let seen = cutoffs.guests.as_microsecond();
        let is_idle = shoppers::guest.eq(true).and(shoppers::seen_at.lt(seen));
        let is_completed = checkouts::state.eq(<&str>::from(CheckoutState::Completed));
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
            + delete!(db, tenant, checkouts, is_completed.and(checkouts::saved_at.lt(made)))
            + delete!(db, tenant, shoppers, is_idle))
    }
}

impl Storage {
    /// SQLite overwrites deleted rows, but its log keeps their old pages until it is emptied. That
    /// waits only briefly for readers, and is otherwise left to the log's next reuse.
    pub async fn purge_log(&self) -> Result<(), StorageError> {
        let mut connection = self.connection(Access::Write, WRITE_PATIENCE).await?;
        if let AnyConnection::Sqlite(sqlite) = connection.parts().1 {
            sqlite.batch_execute("PRAGMA wal_checkpoint(TRUNCATE)").await?;
        }
        Ok(())
    }
}
