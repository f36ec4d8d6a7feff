//! A guest who signs in keeps what they had.

use jiff::Timestamp;
use shopwright_domain::{Basket, CartLine, MAX_CART_LINES};
use shopwright_preferences::Profile;
use shopwright_storage::Transaction;

use crate::{Shop, ShopError, Shopper};

impl Shop {
    /// Moves the cart, the preferences, the searches and the orders of `guest` to `shopper`.
    pub(crate) async fn adopt(&self, shopper: &Shopper, guest: &Shopper) -> Result<(), ShopError> {
        // A model goes on passing the guest's token, so most calls find nothing to move.
        if !self.storage.connect().await?.has_belongings(&guest.id).await? {
            return Ok(());
        }
        let mut transaction = self.storage.begin().await?;
        let moved = self.move_belongings(&mut transaction, shopper, guest).await;
        transaction.finish(moved).await?;
        [shopper, guest].into_iter().for_each(|either| self.recent_shoppers.drop_profile(either));
        Ok(())
    }

    async fn move_belongings(
        &self,
        transaction: &mut Transaction,
        shopper: &Shopper,
        guest: &Shopper,
    ) -> Result<(), ShopError> {
        transaction.lock_shopper(&guest.id).await?;
        transaction.lock_shopper(&shopper.id).await?;
        let brought = transaction.cart(&guest.id, Basket::Cart).await?;
        let mut cart = transaction.cart(&shopper.id, Basket::Cart).await?;
        if cart.lines().is_empty() {
            // Its lines keep the numbers that the guest knows.
            cart = brought;
        } else {
            for line in brought.lines() {
                // What was put in both carts is most likely wanted once.
                let held = cart.quantity_of(line.variant);
                if held > 0 || cart.lines().len() < MAX_CART_LINES {
                    cart.put(CartLine { quantity: line.quantity.max(held), ..line.clone() });
                }
            }
            cart.details.update(brought.details);
        }
        transaction.save_cart(&shopper.id, Basket::Cart, &cart).await?;
        let (mut profile, _) = transaction.profile::<Profile>(&shopper.id).await?;
        profile.absorb(transaction.profile(&guest.id).await?.0, Timestamp::now());
        transaction.save_profile(&shopper.id, &profile).await?;
        transaction.save_profile(&guest.id, &Profile::default()).await?;
        transaction.hand_over(&guest.id, &shopper.id).await?;
        transaction.erase_activity(&guest.id).await?;
        Ok(())
    }
}
