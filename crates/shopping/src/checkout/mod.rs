//! From goods to orders, in two calls: a preview makes a quote, and confirming that quote places
//! its orders, once.

mod direct;
mod form;
mod live;
mod outcome;
mod settlement;
mod terms;

use std::time::Duration;

use jiff::Timestamp;
use shopwright_domain::{Basket, ConfirmedBy, text};
use shopwright_storage::Connection;

use self::settlement::{Round, Settlement};
pub use self::{
    direct::Goods,
    form::CheckoutForm,
    outcome::{Checkout, Preview},
};
use crate::{Code, Shop, ShopError, Shopper};

const ROUNDS: usize = 3;
/// How long a checkout waits for the export, since its process may not live much longer.
const EXPORT_WAIT: Duration = Duration::from_secs(10);

/// A yes to a quote.
#[derive(Debug, Clone)]
pub struct Confirmation {
    /// The quote.
    pub quote_id: String,
    /// Whose yes it is.
    pub consent: Consent,
    /// Optional, since the quote alone already makes a repeat harmless.
    pub idempotency_key: Option<String>,
}

/// Whether a yes is enough to place the order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Consent {
    /// It is, and it is recorded whose it was.
    Given(ConfirmedBy),
    /// The shopper can be asked directly, so they are: see [`Checkout::Ask`].
    ToBeAsked,
}

impl Confirmation {
    fn quote_id(&self) -> String {
        text::line(&self.quote_id, 64)
    }
}

impl Shop {
    /// Without a `confirmation`, quotes `goods`. With one, places the quote's orders if today's
    /// terms are still the quoted ones: all of them or none.
    pub async fn checkout(
        &self,
        shopper: &Shopper,
        goods: &Goods,
        form: &CheckoutForm,
        confirmation: Option<&Confirmation>,
    ) -> Result<Checkout, ShopError> {
        // A repeat is answered even while the store is down, or the goods are sold out.
        let repeat =
            placed_before(&mut self.storage.connect().await?, shopper, confirmation).await?;
        let mut checkout = match repeat {
            Some(repeat) => repeat,
            None => self.settle(shopper, goods, form, confirmation).await?,
        };
        if let Checkout::Placed { orders, .. } = &mut checkout {
            self.recent_shoppers.drop_profile(shopper);
            self.attend(orders, EXPORT_WAIT).await;
            if let Err(error) = self.refresh_reservations().await {
                tracing::warn!("search does not show the new order's stock yet: {error}");
            }
        }
        Ok(checkout)
    }

    /// A store cannot be asked for its total before the transaction has shown what is in stock, nor
    /// during it. So a round that finds a total lacking writes nothing, and another follows.
    async fn settle(
        &self,
        shopper: &Shopper,
        goods: &Goods,
        form: &CheckoutForm,
        confirmation: Option<&Confirmation>,
    ) -> Result<Checkout, ShopError> {
        // A store that is asked live needs no sync to sell at today's price.
        if self.stores.values().any(|store| store.live.is_none()) {
            self.catalog.first_syncs().await;
        } else {
            self.snapshot().await?;
        }
        self.stage(shopper, goods).await?;
        let basket = confirmation.map_or(goods.basket(), |c| Basket::of_quote(&c.quote_id()));
        let cart = self.storage.connect().await?.cart(&shopper.id, basket).await?;
        let stores = self.stores_of(cart.lines());
        let details = form.check(&Vec::from_iter(stores.iter().map(|store| &**store)))?;
        let mut answers = self.ask_stores(cart.lines()).await?;
        for _ in 0..ROUNDS {
            let mut transaction = self.storage.begin().await?;
            let now = Timestamp::now();
            let settlement =
                Settlement { shop: self, transaction: &mut transaction, shopper, basket, now };
            let outcome = settlement.run(details.clone(), &answers, confirmation).await;
            match transaction.finish(outcome).await? {
                Round::Settled(checkout) => return Ok(*checkout),
                Round::NeedsQuotes(requests) => self.ask_for_quotes(requests, &mut answers).await,
            }
        }
        Err(Code::TryAgain.because(message!("cart_moved")))
    }

    /// The shopper said no to [`Checkout::Ask`]. The quote and its twins are void; the cart stays.
    pub async fn decline(
        &self,
        shopper: &Shopper,
        confirmation: &Confirmation,
    ) -> Result<Checkout, ShopError> {
        let mut transaction = self.storage.begin().await?;
        let voided =
            transaction.void_quotes(&shopper.id, Basket::of_quote(&confirmation.quote_id())).await;
        transaction.finish(voided).await?;
        Ok(Checkout::Declined)
    }
}

async fn placed_before(
    connection: &mut Connection,
    shopper: &Shopper,
    confirmation: Option<&Confirmation>,
) -> Result<Option<Checkout>, ShopError> {
    let Some(confirmation) = confirmation else { return Ok(None) };
    let orders = connection.orders_of_quote(&shopper.id, &confirmation.quote_id()).await?;
    Ok((!orders.is_empty()).then_some(Checkout::Placed { orders, is_repeat: true }))
}
