//! Keeps what shoppers leave behind within bounds, however many they are and however fast they go.

use diesel::{
    dsl::{count_star, exists},
    prelude::*,
};
use diesel_async::RunQueryDsl;

use crate::{
    Connection, Storage, StorageError, Transaction,
    backend::BATCH_ROWS,
    schema::{
        carts, checkouts, idempotency_keys, missed_searches, orders, quotes, searches, shoppers,
    },
};

/// The most rows of one kind that a shopper, and a tenant, keeps. The oldest go first.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub struct Quota {
    pub per_shopper: u32,
    pub per_tenant: u32,
}

/// How much is kept.
#[derive(Debug, Clone, Copy)]
pub struct Quotas {
    /// Pages of search results.
    pub searches: Quota,
    /// Checkouts.
    pub checkouts: Quota,
    /// Quotes.
    pub quotes: Quota,
    /// Idempotency keys.
    pub keys: Quota,
    /// Searches that found nothing.
    pub misses: u32,
    /// Guests. Those who have neither a cart nor an order go first.
    pub guests: u32,
}

/// Deletes the oldest of `$rows`, by `$time`, but for the last `$kept`.
macro_rules! keep_last {
    ($storage:expr, $db:expr, $rows:expr, $time:path, $kept:expr) => {{
        let first_dropped = $rows.order($time.desc()).offset($kept.into()).select($time);
        match first_dropped.first::<i64>($db).await.optional()? {
            None => 0,
            Some(time) => {
                let deleting = diesel::delete($rows.filter($time.le(time)));
                let work = async |it: &mut Transaction| {
                    deleting.execute(it.parts().1).await.map_err(StorageError::from)
                };
                $storage.unflushed_transaction(work).await?
            }
        }
    }};
}

/// Deletes the oldest rows of `$table`, by `$time`, that are over `$quota`.
macro_rules! trim {
    ($storage:expr, $db:expr, $table:ident, $time:ident, $quota:expr) => {{
        let all = $table::table.filter($table::tenant.eq($storage.tenant().as_str()));
        let is_over = count_star().gt(i64::from($quota.per_shopper));
        let shoppers = all.group_by($table::shopper).having(is_over).select($table::shopper);
        let mut deleted = 0;
        for shopper in shoppers.load::<String>($db).await? {
            let own = all.filter($table::shopper.eq(&shopper));
            deleted += keep_last!($storage, $db, own, $table::$time, $quota.per_shopper);
        }
        if all.count().get_result::<i64>($db).await? > $quota.per_tenant.into() {
            deleted += keep_last!($storage, $db, all, $table::$time, $quota.per_tenant);
        }
        deleted
    }};
}

impl Storage {
    /// Deletes what is over `quotas`, and returns how many rows that was. Counting takes no lock.
    pub async fn trim(&self, quotas: Quotas) -> Result<usize, StorageError> {
        let mut connection = self.connect().await?;
        let (tenant, db) = connection.parts();
        let misses = missed_searches::table.filter(missed_searches::tenant.eq(tenant));
        let deleted = trim!(self, db, searches, made_at, quotas.searches)
            + trim!(self, db, checkouts, saved_at, quotas.checkouts)
            + trim!(self, db, quotes, expires_at, quotas.quotes)
            + trim!(self, db, idempotency_keys, used_at, quotas.keys)
            + keep_last!(self, db, misses, missed_searches::last_at, quotas.misses);

        let leaving = connection.guests_over(quotas.guests).await?;
        drop(connection);
        for batch in leaving.chunks(BATCH_ROWS) {
            self.unflushed_transaction(async |it| it.delete_guests(batch).await).await?;
        }
        Ok(deleted + leaving.len())
    }
}

impl Connection {
    async fn guests_over(&mut self, kept: u32) -> Result<Vec<String>, StorageError> {
        let (tenant, db) = self.parts();
        let guests =
            shoppers::table.filter(shoppers::tenant.eq(tenant).and(shoppers::guest.eq(true)));
        let excess = guests.count().get_result::<i64>(db).await? - i64::from(kept);
        if excess <= 0 {
            return Ok(Vec::new());
        }
        let own_cart = carts::tenant.eq(tenant).and(carts::shopper.eq(shoppers::id));
        let own_orders = orders::tenant.eq(tenant).and(orders::shopper.eq(shoppers::id.nullable()));
        let first_to_go = (
            exists(orders::table.filter(own_orders)),
            exists(carts::table.filter(own_cart)),
            shoppers::seen_at,
        );
        Ok(guests.order(first_to_go).limit(excess).select(shoppers::id).load(db).await?)
    }
}

impl Transaction {
    async fn delete_guests(&mut self, ids: &[String]) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let own = orders::table.filter(orders::tenant.eq(tenant).and(orders::shopper.eq_any(ids)));
        diesel::update(own).set(orders::shopper.eq(None::<String>)).execute(db).await?;
        let guests =
            shoppers::table.filter(shoppers::tenant.eq(tenant).and(shoppers::id.eq_any(ids)));
        diesel::delete(guests).execute(db).await?;
        Ok(())
    }
}
