//! Carts.

use diesel::{prelude::*, upsert::excluded};
use diesel_async::RunQueryDsl;
use shopwright_domain::{Cart, ShopperId};

use crate::{Connection, StorageError, Transaction, schema::carts};

impl Connection {
    /// The cart of `shopper`; an empty one if they have none.
    pub async fn cart(&mut self, shopper: &ShopperId) -> Result<Cart, StorageError> {
        let (tenant, db) = self.parts();
        let body = carts::table.find((tenant, shopper.as_str())).select(carts::body);
        let body: Option<String> = body.first(db).await.optional()?;
        Ok(body.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default())
    }
}

impl Transaction {
    /// Replaces the cart of `shopper`.
    pub async fn save_cart(
        &mut self,
        shopper: &ShopperId,
        cart: &Cart,
    ) -> Result<(), StorageError> {
        let (tenant, db) = self.parts();
        let row = (
            carts::tenant.eq(tenant.to_owned()),
            carts::shopper.eq(shopper.to_string()),
            carts::body.eq(serde_json::to_string(cart)?),
        );
        execute_on_either!(
            db,
            diesel::insert_into(carts::table)
                .values(row)
                .on_conflict((carts::tenant, carts::shopper))
                .do_update()
                .set(carts::body.eq(excluded(carts::body)))
        )?;
        Ok(())
    }
}
