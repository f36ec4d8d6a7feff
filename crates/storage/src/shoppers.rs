//! Shoppers, their profiles, and the idempotency keys that they have used.

use diesel::{dsl::exists, prelude::*};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};
use shopwright_domain::ShopperId;

use crate::{
    Connection, Storage, StorageError, Transaction,
    schema::{carts, idempotency_keys, orders, searches, shoppers},
};

const EMPTY_PROFILE: &str = "{}";

impl Storage {
    /// Records that `shopper` was seen `now`, and creates them if they are new. Like a search, it
    /// is committed but not flushed; the first durable write for the shopper flushes it too.
    pub async fn touch_shopper(
        &self,
        shopper: &ShopperId,
        guest: bool,
        now: Timestamp,
    ) -> Result<(), StorageError> {
        self.write_if_free(async |connection| connection.upsert_shopper(shopper, guest, now).await)
            .await
    }
}

impl Connection {
    async fn upsert_shopper(
        &mut self,
        shopper: &ShopperId,
        guest: bool,
        now: Timestamp,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let seen_at = shoppers::seen_at.eq(now.as_microsecond());
        let row = (
            shoppers::tenant.eq(tenant.to_owned()),
            shoppers::id.eq(shopper.to_string()),
            shoppers::guest.eq(guest),
            shoppers::profile.eq(EMPTY_PROFILE),
            shoppers::profile_revision.eq(0),
            seen_at,
        );
        execute_on_either!(
            db,
            diesel::insert_into(shoppers::table)
                .values(row)
                .on_conflict((shoppers::tenant, shoppers::id))
                .do_update()
                .set(seen_at)
        )?;
        Ok(())
    }

    /// The profile of `shopper` and its revision, which every save raises. A new one is `{}` in JSON.
    pub async fn profile<P: DeserializeOwned + Default>(
        &mut self,
        shopper: &ShopperId,
    ) -> Result<(P, i64), StorageError> {
        let (tenant, db) = self.parts();
        let row = shoppers::table
            .find((tenant, shopper.as_str()))
            .select((shoppers::profile, shoppers::profile_revision));
        let row: Option<(String, i64)> = row.first(db).await.optional()?;
        row.map_or(Ok((P::default(), 0)), |(body, revision)| {
            Ok((serde_json::from_str(&body)?, revision))
        })
    }

    /// Whether `shopper` has a cart, a profile, a search or an order.
    pub async fn has_belongings(&mut self, shopper: &ShopperId) -> Result<bool, StorageError> {
        let (tenant, db) = self.parts();
        let id = shopper.as_str();
        let carts = carts::table.filter(carts::tenant.eq(tenant).and(carts::shopper.eq(id)));
        let orders = orders::table.filter(orders::tenant.eq(tenant).and(orders::shopper.eq(id)));
        let searches =
            searches::table.filter(searches::tenant.eq(tenant).and(searches::shopper.eq(id)));
        let any = shoppers::profile
            .ne(EMPTY_PROFILE)
            .or(exists(carts))
            .or(exists(orders))
            .or(exists(searches));
        Ok(shoppers::table.find((tenant, id)).filter(any).count().get_result::<i64>(db).await? > 0)
    }

    /// The request for which `shopper` has used `key`.
    pub async fn request_of_key(
        &mut self,
        shopper: &ShopperId,
        key: &str,
    ) -> Result<Option<String>, StorageError> {
        let (tenant, db) = self.parts();
        let row = idempotency_keys::table.find((tenant, shopper.as_str(), key));
        Ok(row.select(idempotency_keys::request).first(db).await.optional()?)
    }

    /// When `shopper` was last seen, if ever.
    pub async fn shopper_seen_at(
        &mut self,
        shopper: &ShopperId,
    ) -> Result<Option<Timestamp>, StorageError> {
        let (tenant, db) = self.parts();
        let seen_at = shoppers::table.find((tenant, shopper.as_str())).select(shoppers::seen_at);
        let seen_at: Option<i64> = seen_at.first(db).await.optional()?;
        Ok(seen_at.map(Timestamp::from_microsecond).transpose()?)
    }
}

impl Transaction {
    /// Makes other transactions that lock `shopper` wait for this one, and creates them if they
    /// are new.
    pub async fn lock_shopper(
        &mut self,
        shopper: &ShopperId,
        guest: bool,
        now: Timestamp,
    ) -> Result<(), StorageError> {
        self.upsert_shopper(shopper, guest, now).await
    }

    /// Replaces the profile of `shopper`.
    pub async fn save_profile(
        &mut self,
        shopper: &ShopperId,
        profile: &(impl Serialize + Sync),
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        diesel::update(shoppers::table.find((tenant, shopper.as_str())))
            .set((
                shoppers::profile.eq(serde_json::to_string(profile)?),
                shoppers::profile_revision.eq(shoppers::profile_revision + 1),
            ))
            .execute(db)
            .await?;
        Ok(())
    }

    /// Makes the searches and the orders of `guest` those of `shopper`.
    pub async fn hand_over(
        &mut self,
        guest: &ShopperId,
        shopper: &ShopperId,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let from = guest.as_str();
        let to = shopper.as_str();
        let own =
            searches::table.filter(searches::tenant.eq(tenant).and(searches::shopper.eq(from)));
        diesel::update(own).set(searches::shopper.eq(to)).execute(db).await?;
        let own = orders::table.filter(orders::tenant.eq(tenant).and(orders::shopper.eq(from)));
        diesel::update(own).set(orders::shopper.eq(to)).execute(db).await?;
        Ok(())
    }

    /// Records that `key` stands for `request`.
    pub async fn use_key(
        &mut self,
        shopper: &ShopperId,
        key: &str,
        request: &str,
        now: Timestamp,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        diesel::insert_into(idempotency_keys::table)
            .values((
                idempotency_keys::tenant.eq(tenant),
                idempotency_keys::shopper.eq(shopper.as_str()),
                idempotency_keys::name.eq(key),
                idempotency_keys::request.eq(request),
                idempotency_keys::used_at.eq(now.as_microsecond()),
            ))
            .execute(db)
            .await?;
        Ok(())
    }
}
