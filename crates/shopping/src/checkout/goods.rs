//! Which checkout a call is about, and what its lines are.

use shopwright_domain::{
    Cart, CartLine, Checkout, CheckoutDetails, CheckoutSource, CheckoutState, Order, ShopperId,
    text,
};
use shopwright_storage::{Connection, StorageError};

use crate::{
    error::ShopError, facts::Refusal, identity::Shopper, items::Item, orders::own_orders,
    shop::Shop, tokens::random_text,
};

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

/// The shopper's latest checkout from `source`, if it is open.
pub(super) async fn latest_open(
    connection: &mut Connection,
    shopper: &ShopperId,
    source: CheckoutSource,
) -> Result<Option<Checkout>, StorageError> {
    let latest = connection.latest_checkouts(shopper, source, 1).await?.pop();
    Ok(latest.filter(|checkout| checkout.state == CheckoutState::Open))
}

/// The open checkout of the shopper's cart, or a new one, with the lines that the cart has now.
pub(crate) async fn cart_checkout(
    connection: &mut Connection,
    shopper: &ShopperId,
) -> Result<Checkout, StorageError> {
    let lines = connection.cart(shopper).await?.lines().to_vec();
    Ok(match latest_open(connection, shopper, CheckoutSource::Cart).await? {
        Some(checkout) => Checkout { lines, ..checkout },
        None => Checkout::new(random_text(), CheckoutSource::Cart, lines),
    })
}

pub(super) fn ensure_lines(checkout: &Checkout) -> Result<(), Refusal> {
    match checkout.source {
        _ if !checkout.lines.is_empty() => Ok(()),
        CheckoutSource::Cart => Err(Refusal::CartEmpty),
        CheckoutSource::Direct => Err(Refusal::NoItems),
    }
}

impl Shop {
    /// The checkout of `goods` that is under way, or a new one. Nothing is saved.
    pub(super) async fn checkout_for(
        &self,
        shopper: &Shopper,
        goods: &Goods,
    ) -> Result<Checkout, ShopError> {
        if matches!(goods, Goods::Cart) {
            return Ok(cart_checkout(&mut self.storage.connect().await?, &shopper.id).await?);
        }
        let new = self.direct_checkout(shopper, goods).await?;
        let latest =
            latest_open(&mut self.storage.connect().await?, &shopper.id, CheckoutSource::Direct)
                .await?;
        match (new, latest) {
            (Some(new), Some(latest)) if new.has_same_goods(&latest) => {
                Ok(Checkout { lines: new.lines, ..latest })
            }
            // Details belong to one purchase: those of an abandoned gift must not reach the next.
            (Some(new), _) => Ok(new),
            (None, latest) => Ok(latest.ok_or(Refusal::NoItems)?),
        }
    }

    /// The open checkout `id`, with the lines that it has now.
    pub(super) async fn open_checkout(
        &self,
        shopper: &Shopper,
        id: &str,
    ) -> Result<Checkout, ShopError> {
        let mut connection = self.storage.connect().await?;
        let checkout = connection.checkout(&shopper.id, &text::line(id, 64)).await?;
        let mut checkout = checkout
            .filter(|it| it.state == CheckoutState::Open)
            .ok_or(Refusal::CheckoutUnknown)?;
        if checkout.source == CheckoutSource::Cart {
            checkout.lines = connection.cart(&shopper.id).await?.lines().to_vec();
        }
        Ok(checkout)
    }

    /// `checkout` for the items or the repeat that `goods` name. The cart's own checkout cannot
    /// have other goods, so a new one takes over its details.
    pub(super) async fn with_goods(
        &self,
        shopper: &Shopper,
        checkout: Checkout,
        goods: &Goods,
    ) -> Result<Checkout, ShopError> {
        Ok(match (self.direct_checkout(shopper, goods).await?, checkout.source) {
            (Some(new), _) if new.has_same_goods(&checkout) => checkout,
            (Some(new), CheckoutSource::Direct) => Checkout { lines: new.lines, ..checkout },
            (Some(new), CheckoutSource::Cart) => Checkout { details: checkout.details, ..new },
            (None, _) => checkout,
        })
    }

    /// A new checkout, if `goods` are items or a repeat.
    pub(super) async fn direct_checkout(
        &self,
        shopper: &Shopper,
        goods: &Goods,
    ) -> Result<Option<Checkout>, ShopError> {
        let mut cart = Cart::default();
        let mut details = CheckoutDetails::default();
        match goods {
            Goods::Cart | Goods::AsBefore => return Ok(None),
            Goods::Items(items) => {
                self.refuse_if_no_store_admits(shopper, self.stores.keys())?;
                let sought = self.look_up(shopper, items).await?;
                let ids = sought.iter().flat_map(|item| &item.candidates).copied().collect();
                let filling = self.with_offers(Some(shopper), ids, move |offers| {
                    for item in sought {
                        item.add_to(&mut cart, &offers)?;
                    }
                    Ok(cart)
                });
                cart = filling.await?;
            }
            Goods::Repeat(order) => {
                let orders = own_orders(&mut self.storage.connect().await?, shopper, order).await?;
                for placed in orders.into_iter().rev() {
                    repeat(placed.order, &mut cart, &mut details);
                }
            }
        }
        Ok(Some(Checkout {
            details,
            ..Checkout::new(random_text(), CheckoutSource::Direct, cart.lines().to_vec())
        }))
    }
}

/// The same goods to the same address. The old prices go along, so that changes are pointed out.
fn repeat(
    Order { recipient, gift, purchase, .. }: Order,
    cart: &mut Cart,
    details: &mut CheckoutDetails,
) {
    details.update(CheckoutDetails {
        name: Some(recipient.name),
        email: recipient.email,
        phone: recipient.phone,
        delivery: [(purchase.store.clone(), purchase.delivery.id)].into(),
        payment: [(purchase.store.clone(), purchase.payment.id)].into(),
        gift: Some(gift),
        ..CheckoutDetails::default()
    });
    if let Some(destination) = recipient.destination {
        details.set_destination(destination);
    }
    for line in purchase.lines {
        cart.put(CartLine {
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
