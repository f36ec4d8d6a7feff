//! Carts, and the quotes made from them.

use diesel::{prelude::*, upsert::excluded};
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use shopwright_domain::{Basket, Cart, Quote, ShopperId};

use crate::{
    Connection, StorageError, Transaction,
    schema::{carts, quotes},
};

impl Connection {
    /// The cart of `shopper`; an empty one if they have none.
    pub async fn cart(
        &mut self,
        shopper: &ShopperId,
        basket: Basket,
    ) -> Result<Cart, StorageError> {
        let (tenant, db) = self.parts();
        let body =
            carts::table.find((tenant, shopper.as_str(), basket.prefix())).select(carts::body);
        let body: Option<String> = body.first(db).await.optional()?;
        Ok(body.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default())
    }

    /// The quote `id`, if it was made for `shopper`.
    pub async fn quote(
        &mut self,
        shopper: &ShopperId,
        id: &str,
    ) -> Result<Option<Quote>, StorageError> {
        let (tenant, db) = self.parts();
        let row = quotes::table.find((tenant, shopper.as_str(), id));
        let row: Option<(i64, String)> =
            row.select((quotes::expires_at, quotes::body)).first(db).await.optional()?;
        let Some((expires_at, body)) = row else { return Ok(None) };
        Ok(Some(Quote {
            id: id.to_owned(),
            shopper: shopper.clone(),
            terms: serde_json::from_str(&body)?,
            expires_at: Timestamp::from_microsecond(expires_at)?,
        }))
    }
}

impl Transaction {
    /// Replaces the cart of `shopper`.
    pub async fn save_cart(
        &mut self,
        shopper: &ShopperId,
        basket: Basket,
        cart: &Cart,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let row = (
            carts::tenant.eq(tenant.to_owned()),
            carts::shopper.eq(shopper.to_string()),
            carts::basket.eq(basket.prefix()),
            carts::body.eq(serde_json::to_string(cart)?),
        );
        execute_on_either!(
            db,
            diesel::insert_into(carts::table)
                .values(row)
                .on_conflict((carts::tenant, carts::shopper, carts::basket))
                .do_update()
                .set(carts::body.eq(excluded(carts::body)))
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
                quotes::expires_at.eq(quote.expires_at.as_microsecond()),
                quotes::body.eq(serde_json::to_string(&quote.terms)?),
            ))
            .execute(db)
            .await?;
        Ok(())
    }

    /// Drops every quote of `shopper` from `basket`, so that none can be confirmed.
    pub async fn void_quotes(
        &mut self,
        shopper: &ShopperId,
        basket: Basket,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        diesel::delete(quotes::table)
            .filter(quotes::tenant.eq(tenant).and(quotes::shopper.eq(shopper.as_str())))
            .filter(quotes::id.like(format!("{}%", basket.prefix())))
            .execute(db)
            .await?;
        Ok(())
    }
}
