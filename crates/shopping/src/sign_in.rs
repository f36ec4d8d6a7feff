//! A guest who signs in keeps what they had.

use shopwright_domain::{Cart, CartLine, MAX_CART_LINES};
use shopwright_preferences::Profile;
use shopwright_storage::{StorageError, Transaction};

use crate::{checkout::cart_checkout, identity::Shopper, shop::Shop};

impl Shop {
    /// Moves the cart, the preferences, the searches and the orders of `guest` to `shopper`.
    pub(crate) async fn adopt(
        &self,
        shopper: &Shopper,
        guest: &Shopper,
    ) -> Result<(), StorageError> {
        // A model goes on passing the guest's token, so most calls find nothing to move.
        if !self.storage.connect().await?.has_belongings(&guest.id).await? {
            return Ok(());
        }
        self.storage.transaction(async |it| self.move_belongings(it, shopper, guest).await).await?;
        self.visitors.drop_profile(&shopper.id);
        self.visitors.drop_profile(&guest.id);
        Ok(())
    }

    async fn move_belongings(
        &self,
        transaction: &mut Transaction,
        shopper: &Shopper,
        guest: &Shopper,
    ) -> Result<(), StorageError> {
        let now = self.storage.now();
        self.lock(transaction, guest).await?;
        self.lock(transaction, shopper).await?;

        let mut checkout = cart_checkout(transaction, &shopper.id).await?;
        let brought = cart_checkout(transaction, &guest.id).await?.details;
        if checkout.lines.is_empty() {
            checkout.details = brought;
        } else {
            checkout.details.update(brought);
        }
        let cart = merged(transaction.cart(&shopper.id).await?, transaction.cart(&guest.id).await?);
        transaction.save_cart(&shopper.id, &cart).await?;
        transaction.save_checkout(&shopper.id, &checkout, now).await?;

        let (mut profile, _) = transaction.profile::<Profile>(&shopper.id).await?;
        profile.absorb(transaction.profile(&guest.id).await?.0, now);
        transaction.save_profile(&shopper.id, &profile).await?;
        transaction.save_profile(&guest.id, &Profile::default()).await?;

        transaction.hand_over(&guest.id, &shopper.id).await?;
        transaction.erase_activity(&guest.id).await?;
        Ok(())
    }
}

fn merged(mut own: Cart, brought: Cart) -> Cart {
    if own.lines().is_empty() {
        // Its lines keep the numbers that the guest knows.
        return brought;
    }
    for line in brought.lines() {
        // What was put in both carts is most likely wanted once.
        let held = own.quantity_of(line.variant);
        if held > 0 || own.lines().len() < MAX_CART_LINES {
            own.put(CartLine { quantity: line.quantity.max(held), ..line.clone() });
        }
    }
    own
}
