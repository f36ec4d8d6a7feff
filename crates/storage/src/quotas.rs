//! Keeps what shoppers leave behind within bounds, however many they are and however fast they go.

use diesel::{
    dsl::{count_star, exists, not},
    prelude::*,
};
use diesel_async::RunQueryDsl;

use crate::{
    Storage, StorageError,
    backend::BATCH_ROWS,
    schema::{carts, idempotency_keys, missed_searches, orders, quotes, searches, shoppers},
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
    /// Quotes.
    pub quotes: Quota,
    /// Idempotency keys.
    pub keys: Quota,
    /// Searches that found nothing.
    pub misses: u32,
    /// Guests. Those who have neither a cart nor an order go first.
    pub guests: u32,
}

/// Deletes the oldest rows of `$table`, by `$time`, that are over `$quota`.
macro_rules! trim {
    ($db:expr, $tenant:expr, $table:ident, $time:ident, $quota:expr) => {{
        let all = $table::table.filter($table::tenant.eq($tenant));
        let groups =
            all.group_by($table::shopper).having(count_star().gt(i64::from($quota.per_shopper)));
        let mut deleted = 0;
        for shopper in groups.select($table::shopper).load::<String>($db).await? {
            deleted += trim!(
                $db,
                all.filter($table::shopper.eq(&shopper)),
                $table::$time,
                $quota.per_shopper
            );
        }
        if all.count().get_result::<i64>($db).await? > $quota.per_tenant.into() {
            deleted += trim!($db, all, $table::$time, $quota.per_tenant);
        }
        deleted
    }};
    ($db:expr, $rows:expr, $time:path, $kept:expr) => {{
        let first_dropped = $rows.order($time.desc()).offset($kept.into()).select($time);
        match first_dropped.first::<i64>($db).await.optional()? {
            Some(time) => diesel::delete($rows.filter($time.le(time))).execute($db).await?,
            None => 0,
        }
    }};
}

impl Storage {
    /// Deletes what is over `quotas`, and returns how many rows that was. Counting takes no lock.
    pub async fn trim(&self, quotas: Quotas) -> Result<usize, StorageError> {
        let mut connection = self.connect().await?;
        let (tenant, db) = connection.parts();
        let mut deleted = trim!(db, tenant, searches, made_at, quotas.searches)
            + trim!(db, tenant, quotes, expires_at, quotas.quotes)
            + trim!(db, tenant, idempotency_keys, used_at, quotas.keys);

        let misses = missed_searches::table.filter(missed_searches::tenant.eq(tenant));
        deleted += trim!(db, misses, missed_searches::last_at, quotas.misses);

        let guests =
            shoppers::table.filter(shoppers::tenant.eq(tenant).and(shoppers::guest.eq(true)));
        let excess = guests.count().get_result::<i64>(db).await? - i64::from(quotas.guests);
        if excess <= 0 {
            return Ok(deleted);
        }
        let has_cart = exists(
            carts::table.filter(carts::tenant.eq(tenant).and(carts::shopper.eq(shoppers::id))),
        );
        let own_orders = orders::tenant.eq(tenant).and(orders::shopper.eq(shoppers::id.nullable()));
        let first_to_go = (
            not(exists(orders::table.filter(own_orders))).desc(),
            not(has_cart).desc(),
            shoppers::seen_at,
        );
        let leaving: Vec<String> =
            guests.order(first_to_go).limit(excess).select(shoppers::id).load(db).await?;
        for batch in leaving.chunks(BATCH_ROWS) {
            diesel::update(
                orders::table.filter(orders::tenant.eq(tenant).and(orders::shopper.eq_any(batch))),
            )
            .set(orders::shopper.eq(None::<String>))
            .execute(db)
            .await?;
            deleted +=
                diesel::delete(guests.filter(shoppers::id.eq_any(batch))).execute(db).await?;
        }
        Ok(deleted)
    }
}
