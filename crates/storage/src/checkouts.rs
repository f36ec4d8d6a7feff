//! Checkouts, and the quotes made for them.

use std::borrow::Cow;

use diesel::{prelude::*, upsert::excluded};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shopwright_domain::{CartLine, Checkout, CheckoutDetails, CheckoutSource, Quote, ShopperId};

use crate::{
    Connection, StorageError, Transaction,
    schema::{checkouts, quotes},
};

#[derive(Serialize, Deserialize)]
struct Body<'a> {
    lines: Cow<'a, [CartLine]>,
    details: Cow<'a, CheckoutDetails>,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = checkouts)]
struct Row {
    id: String,
    source: String,
    state: String,
    revision: i64,
    body: String,
}

impl Row {
    fn decode(self) -> Result<Checkout, StorageError> {
        let Body { lines, details } = serde_json::from_str(&self.body)?;
        Ok(Checkout {
            source: self.source.parse().map_err(StorageError::corrupt)?,
            state: self.state.parse().map_err(StorageError::corrupt)?,
            revision: self.revision,
            lines: lines.into_owned(),
            details: details.into_owned(),
            id: self.id,
        })
    }
}

impl Connection {
    /// The checkout `id` of `shopper`.
    pub async fn checkout(
        &mut self,
        shopper: &ShopperId,
        id: &str,
    ) -> Result<Option<Checkout>, StorageError> {
        let (tenant, db) = self.parts();
        let row = checkouts::table.find((tenant, shopper.as_str(), id)).select(Row::as_select());
        row.first(db).await.optional()?.map(Row::decode).transpose()
    }

    /// The last `limit` checkouts from `source` that `shopper` has saved, the latest first.
    pub async fn latest_checkouts(
        &mut self,
        shopper: &ShopperId,
        source: CheckoutSource,
        limit: u32,
    ) -> Result<Vec<Checkout>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = checkouts::table
            .filter(checkouts::tenant.eq(tenant).and(checkouts::shopper.eq(shopper.as_str())))
            .filter(checkouts::source.eq(<&str>::from(source)))
            .order(checkouts::saved_at.desc())
            .limit(limit.into())
            .select(Row::as_select());
        rows.load(db).await?.into_iter().map(Row::decode).collect()
    }

    /// The quote `id`, if it was made for `shopper`.
    pub async fn quote(
        &mut self,
        shopper: &ShopperId,
        id: &str,
    ) -> Result<Option<Quote>, StorageError> {
        let (tenant, db) = self.parts();
        let row = quotes::table.find((tenant, shopper.as_str(), id));
        let row: Option<(String, i64, String)> = row
            .select((quotes::checkout, quotes::expires_at, quotes::body))
            .first(db)
            .await
            .optional()?;
        let Some((checkout, expires_at, body)) = row else { return Ok(None) };
        Ok(Some(Quote {
            id: id.to_owned(),
            shopper: shopper.clone(),
            checkout,
            terms: serde_json::from_str(&body)?,
            expires_at: Timestamp::from_microsecond(expires_at)?,
        }))
    }
}

impl Transaction {
    /// Saves `checkout` as its next revision, and as the shopper's latest.
    pub async fn save_checkout(
        &mut self,
        shopper: &ShopperId,
        checkout: &Checkout,
        now: Timestamp,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let own = checkouts::table
            .filter(checkouts::tenant.eq(tenant).and(checkouts::shopper.eq(shopper.as_str())));
        let latest: Option<i64> =
            own.select(diesel::dsl::max(checkouts::saved_at)).first(db).await?;
        // Replicas' clocks differ a little, and the order of a shopper's saves must not.
        let saved_at = now.as_microsecond().max(latest.unwrap_or(0) + 1);
        let body = Body {
            lines: Cow::Borrowed(&checkout.lines),
            details: Cow::Borrowed(&checkout.details),
        };
        let row = (
            checkouts::tenant.eq(tenant.to_owned()),
            checkouts::shopper.eq(shopper.to_string()),
            checkouts::id.eq(checkout.id.clone()),
            checkouts::source.eq(<&str>::from(checkout.source)),
            checkouts::state.eq(<&str>::from(checkout.state)),
            checkouts::revision.eq(checkout.revision + 1),
            checkouts::saved_at.eq(saved_at),
            checkouts::body.eq(serde_json::to_string(&body)?),
        );
        execute_on_either!(
            db,
            diesel::insert_into(checkouts::table)
                .values(row)
                .on_conflict((checkouts::tenant, checkouts::shopper, checkouts::id))
                .do_update()
                .set((
                    checkouts::state.eq(excluded(checkouts::state)),
                    checkouts::revision.eq(excluded(checkouts::revision)),
                    checkouts::saved_at.eq(excluded(checkouts::saved_at)),
                    checkouts::body.eq(excluded(checkouts::body)),
                ))
        )?;
        Ok(())
    }

    /// Keeps a new quote.
    pub async fn save_quote(&mut self, quote: &Quote) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        diesel::insert_into(quotes::table)
            .values((
                quotes::tenant.eq(tenant),
                quotes::shopper.eq(quote.shopper.as_str()),
                quotes::id.eq(&quote.id),
                quotes::checkout.eq(&quote.checkout),
                quotes::expires_at.eq(quote.expires_at.as_microsecond()),
                quotes::body.eq(serde_json::to_string(&quote.terms)?),
            ))
            .execute(db)
            .await?;
        Ok(())
    }

    /// Drops every quote of the shopper's `checkout`, so that none can be confirmed.
    pub async fn void_quotes(
        &mut self,
        shopper: &ShopperId,
        checkout: &str,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        diesel::delete(quotes::table)
            .filter(quotes::tenant.eq(tenant).and(quotes::shopper.eq(shopper.as_str())))
            .filter(quotes::checkout.eq(checkout))
            .execute(db)
            .await?;
        Ok(())
    }
}
