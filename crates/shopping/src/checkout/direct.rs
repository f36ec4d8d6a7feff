//! Orders that bypass the cart: given items, or an earlier order again.

use shopwright_domain::{Basket, Cart, CartLine, CheckoutDetails, Order};
use shopwright_storage::Transaction;

use crate::{Item, Shop, ShopError, Shopper, orders::own_orders};

/// What a checkout is for.
#[derive(Debug, Clone)]
pub enum Goods {
    /// The cart.
    Cart,
    /// These items.
    Items(Vec<Item>),
    /// The lines of this earlier order, or of the `last` checkout, at today's prices.
    Repeat(String),
    /// The items or the repeat of the call before.
    AsBefore,
}

impl Goods {
    pub(super) fn basket(&self) -> Basket {
        if matches!(self, Self::Cart) { Basket::Cart } else { Basket::Direct }
    }
}

impl Shop {
    /// Puts `goods` into the shopper's direct basket, if they are new ones.
    pub(super) async fn stage(&self, shopper: &Shopper, goods: &Goods) -> Result<(), ShopError> {
        if matches!(goods, Goods::Cart | Goods::AsBefore) {
            return Ok(());
        }
        let mut transaction = self.storage.begin().await?;
        let staged = self.stage_in(&mut transaction, shopper, goods).await;
        transaction.finish(staged).await
    }

    async fn stage_in(
        &self,
        transaction: &mut Transaction,
        shopper: &Shopper,
        goods: &Goods,
    ) -> Result<(), ShopError> {
        transaction.lock_shopper(&shopper.id).await?;
        let mut basket = Cart::default();
        match goods {
            Goods::Items(items) => {
                for item in items {
                    self.put_item(transaction, shopper, &mut basket, item, None).await?;
                }
            }
            Goods::Repeat(order) => own_orders(transaction, shopper, order)
                .await?
                .into_iter()
                .rev()
                .for_each(|placed| repeat(&mut basket, placed.order)),
            Goods::Cart | Goods::AsBefore => {}
        }
        // Details belong to one purchase: those of an abandoned gift must not reach the next.
        let earlier = transaction.cart(&shopper.id, Basket::Direct).await?;
        let contents = |cart: &Cart| {
            Vec::from_iter(cart.lines().iter().map(|line| (line.variant, line.quantity)))
        };
        if contents(&earlier) == contents(&basket) {
            basket.details = earlier.details;
        }
        Ok(transaction.save_cart(&shopper.id, Basket::Direct, &basket).await?)
    }
}

/// The same goods to the same place. The old prices go along, so that changes are pointed out.
fn repeat(basket: &mut Cart, Order { recipient, gift, purchase, .. }: Order) {
    basket.details.update(CheckoutDetails {
        name: Some(recipient.name),
        email: recipient.email,
        phone: recipient.phone,
        delivery: [(purchase.store.clone(), purchase.delivery.id)].into(),
        payment: [(purchase.store.clone(), purchase.payment.id)].into(),
        gift: Some(gift),
        ..CheckoutDetails::default()
    });
    recipient.destination.into_iter().for_each(|place| basket.details.set_destination(place));
    for line in purchase.lines {
        basket.put(CartLine {
            number: 0,
            store: purchase.store.clone(),
            product: line.product,
            variant: line.variant,
            title: line.title,
            options: line.options,
            quantity: line.quantity,
            price_when_added: line.price,
            for_someone_else: line.for_someone_else,
        });
    }
}
