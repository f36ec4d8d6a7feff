//! Saves a checkout, unless another call has changed it meanwhile.

use shopwright_domain::{Checkout, CheckoutSource, Quote};
use shopwright_storage::Transaction;

use super::goods::cart_checkout;
use crate::{identity::Shopper, shop::Shop, turns::Setback};

impl Shop {
    pub(super) async fn save(
        &self,
        shopper: &Shopper,
        checkout: &Checkout,
        quote: Option<&Quote>,
    ) -> Result<(), Setback> {
        self.storage
            .transaction(async |transaction| {
                self.lock_checkout(transaction, shopper, checkout).await?;
                transaction.save_checkout(&shopper.id, checkout, self.storage.now()).await?;
                if let Some(quote) = quote {
                    transaction.save_quote(quote).await?;
                }
                Ok(())
            })
            .await
    }

    /// Fails unless `checkout`, and the cart that it follows, are as they were read.
    pub(super) async fn lock_checkout(
        &self,
        transaction: &mut Transaction,
        shopper: &Shopper,
        checkout: &Checkout,
    ) -> Result<(), Setback> {
        self.lock(transaction, shopper).await?;
        let is_current = match checkout.source {
            CheckoutSource::Cart => {
                let stored = cart_checkout(transaction, &shopper.id).await?;
                let is_same = stored.id == checkout.id || !stored.is_saved();
                is_same && stored.revision == checkout.revision && stored.lines == checkout.lines
            }
            CheckoutSource::Direct => {
                let stored = transaction.checkout(&shopper.id, &checkout.id).await?;
                stored.map_or(0, |stored| stored.revision) == checkout.revision
            }
        };
        if is_current { Ok(()) } else { Err(Setback::Outdated) }
    }
}
