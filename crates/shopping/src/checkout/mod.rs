//! From a cart to orders, in two calls: a preview makes a quote, and confirming that quote places
//! its orders, once.

mod form;
mod terms;

use jiff::{SignedDuration, Timestamp};
use shopwright_domain::{
    Cart, CheckoutDetails, ConfirmedBy, Quote, QuoteChange, QuoteTerms, StoreQuote,
};
use shopwright_storage::{Connection, PlacedOrder, Transaction};

pub use self::form::CheckoutForm;
use self::terms::{LiveProducts, Proposal};
use crate::{
    Code, Message, Shop, ShopError, Shopper, cart::is_repeat, identity::random_text, message::list,
};

/// A yes to a quote.
#[derive(Debug, Clone)]
pub struct Confirmation {
    /// The quote.
    pub quote_id: String,
    /// Who said it.
    pub by: ConfirmedBy,
    /// Optional, since the quote alone already makes a repeat harmless.
    pub idempotency_key: Option<String>,
}

/// Where a checkout stands.
#[derive(Debug, Clone)]
pub enum Checkout {
    /// These details are lacking.
    NeedsDetails(Vec<&'static str>),
    /// Nothing is ordered until this is confirmed.
    Preview(Preview),
    /// The confirmed quote no longer holds, and nothing was ordered.
    Changed {
        /// The differences.
        changes: Vec<Message>,
        /// What can be confirmed instead, if anything can.
        preview: Option<Preview>,
    },
    /// The orders are stored.
    Placed {
        /// One for each store.
        orders: Vec<PlacedOrder>,
        /// An earlier call placed them.
        is_repeat: bool,
    },
}

/// A quote, and what to point out beside it.
#[derive(Debug, Clone)]
pub struct Preview {
    /// The quote.
    pub quote: Quote,
    /// Where it differs from the cart, and what its totals leave out.
    pub notices: Vec<Message>,
}

impl Checkout {
    /// What has happened, and what to do next.
    pub fn message(&self) -> Message {
        match self {
            Self::NeedsDetails(missing) => message!("details_missing", missing = list(missing)),
            Self::Preview(_) => message!("preview"),
            Self::Changed { preview: Some(_), .. } => message!("changed"),
            Self::Changed { preview: None, .. } => message!("changed_to_nothing"),
            Self::Placed { orders, is_repeat } => {
                let orders = list(orders.iter().map(|placed| placed.order.number));
                if *is_repeat {
                    message!("placed_before", orders = orders)
                } else {
                    message!("placed", orders = orders)
                }
            }
        }
    }
}

impl Shop {
    /// Without a `confirmation`, quotes the cart. With one, places the quote's orders if today's
    /// terms are still the quoted ones.
    pub async fn checkout(
        &self,
        shopper: &Shopper,
        form: &CheckoutForm,
        confirmation: Option<&Confirmation>,
    ) -> Result<Checkout, ShopError> {
        self.catalog.first_syncs().await;
        let mut connection = self.storage.connect().await?;
        // A repeat is answered even while the store is down.
        if let Some(repeat) = placed_before(&mut connection, shopper, confirmation).await? {
            return Ok(repeat);
        }
        let cart = connection.cart(&shopper.id).await?;
        drop(connection);
        let details = form.check(&self.stores_of(cart.lines()))?;
        let live = self.ask_stores(cart.lines()).await?;

        let mut transaction = self.storage.begin().await?;
        let outcome = self.settle(&mut transaction, shopper, details, live, confirmation).await;
        let checkout = transaction.finish(outcome).await?;
        if matches!(checkout, Checkout::Placed { .. })
            && let Err(error) = self.refresh_reservations().await
        {
            tracing::warn!("search does not show the new order's stock yet: {error}");
        }
        Ok(checkout)
    }

    async fn settle(
        &self,
        transaction: &mut Transaction,
        shopper: &Shopper,
        details: CheckoutDetails,
        live: LiveProducts,
        confirmation: Option<&Confirmation>,
    ) -> Result<Checkout, ShopError> {
        transaction.lock_shopper(&shopper.id).await?;
        if let Some(repeat) = placed_before(transaction, shopper, confirmation).await? {
            return Ok(repeat);
        }
        let mut confirmed = None;
        if let Some(confirmation) = confirmation {
            let quote = transaction.quote(&shopper.id, &quote_id(confirmation)).await?;
            confirmed = Some((
                quote.ok_or_else(|| Code::NotFound.because(message!("quote_unknown")))?,
                confirmation,
            ));
            transaction.lock_stock().await?;
        }
        let mut cart = transaction.cart(&shopper.id).await?;
        cart.details.update(details);
        let proposal = self.propose(transaction, cart.lines(), &cart.details, live).await?;
        self.check_guest(transaction, shopper, &proposal.parts).await?;

        let checkout = match (proposal.terms(&cart.details), confirmed) {
            (_, None) if cart.lines().is_empty() => {
                return Err(Code::CartEmpty.because(message!("cart_empty")));
            }
            (_, None) if proposal.parts.is_empty() => {
                let reasons: Vec<String> =
                    proposal.warnings.iter().map(Message::to_string).collect();
                return Err(Code::OutOfStock
                    .because(message!("nothing_to_order", reasons = reasons.join(" "))));
            }
            (_, Some((quote, _))) if proposal.parts.is_empty() => {
                let nothing = QuoteTerms { stores: Vec::new(), ..quote.terms.clone() };
                let changes = quote.terms.changes_to(&nothing).into_iter().map(describe);
                Checkout::Changed {
                    changes: changes.chain(proposal.warnings).collect(),
                    preview: None,
                }
            }
            (Err(missing), _) => Checkout::NeedsDetails(missing),
            (Ok(terms), None) => {
                Checkout::Preview(self.preview(transaction, shopper, terms, proposal).await?)
            }
            (Ok(terms), Some((quote, confirmation))) => {
                let mut changes = quote.terms.changes_to(&terms);
                changes
                    .extend((quote.expires_at <= Timestamp::now()).then_some(QuoteChange::Expired));
                if changes.is_empty() {
                    place(transaction, shopper, &quote, confirmation, &mut cart).await?
                } else {
                    let preview = Some(self.preview(transaction, shopper, terms, proposal).await?);
                    Checkout::Changed {
                        changes: changes.into_iter().map(describe).collect(),
                        preview,
                    }
                }
            }
        };
        transaction.save_cart(&shopper.id, &cart).await?;
        Ok(checkout)
    }

    async fn preview(
        &self,
        transaction: &mut Transaction,
        shopper: &Shopper,
        terms: QuoteTerms,
        proposal: Proposal,
    ) -> Result<Preview, ShopError> {
        let expires_at =
            Timestamp::now().saturating_add(self.settings.quote_lifetime).unwrap_or(Timestamp::MAX);
        let quote = Quote {
            id: format!("q{}", random_text()),
            shopper: shopper.id.clone(),
            terms,
            expires_at,
        };
        transaction.save_quote(&quote).await?;
        let open = quote.terms.stores.iter().filter(|part| part.delivery_cost.is_none());
        let open = open.map(|part| message!("delivery_not_included", store = part.store));
        Ok(Preview { notices: proposal.warnings.into_iter().chain(open).collect(), quote })
    }

    async fn check_guest(
        &self,
        connection: &mut Connection,
        shopper: &Shopper,
        parts: &[StoreQuote],
    ) -> Result<(), ShopError> {
        for store in parts
            .iter()
            .filter(|_| shopper.is_guest())
            .filter_map(|part| self.store(&part.store))
            .collect::<Vec<_>>()
        {
            if !store.guest_orders {
                return Err(
                    Code::SignInRequired.because(message!("guests_not_allowed", store = store.id))
                );
            }
            let an_hour_ago = Timestamp::now() - SignedDuration::from_hours(1);
            if let Some(cap) = self.settings.guest_orders_per_hour
                && connection.orders_since(&store.id, an_hour_ago).await? >= cap.into()
            {
                return Err(Code::LimitExceeded
                    .because(message!("guest_orders_exhausted", store = store.id)));
            }
        }
        Ok(())
    }
}

fn quote_id(confirmation: &Confirmation) -> String {
    shopwright_domain::text::line(&confirmation.quote_id, 64)
}

async fn placed_before(
    connection: &mut Connection,
    shopper: &Shopper,
    confirmation: Option<&Confirmation>,
) -> Result<Option<Checkout>, ShopError> {
    let Some(confirmation) = confirmation else { return Ok(None) };
    let orders = connection.orders_of_quote(&shopper.id, &quote_id(confirmation)).await?;
    Ok((!orders.is_empty()).then_some(Checkout::Placed { orders, is_repeat: true }))
}

async fn place(
    transaction: &mut Transaction,
    shopper: &Shopper,
    quote: &Quote,
    confirmation: &Confirmation,
    cart: &mut Cart,
) -> Result<Checkout, ShopError> {
    if let Some(key) = &confirmation.idempotency_key {
        is_repeat(transaction, shopper, &format!("order:{key}"), &quote.id).await?;
    }
    let orders = transaction.place_orders(quote, confirmation.by, Timestamp::now()).await?;
    // Otherwise a twin of this quote would hold again as soon as the cart is filled alike.
    transaction.void_quotes(&shopper.id).await?;
    quote.terms.lines().for_each(|line| cart.take(line.variant, line.quantity));
    cart.details = CheckoutDetails::default();
    if cart.lines().is_empty() {
        *cart = Cart::default();
    }
    Ok(Checkout::Placed { orders, is_repeat: false })
}

fn describe(change: QuoteChange) -> Message {
    match change {
        QuoteChange::Price { item, before, after } => {
            message!("change_price", item = item, before = before, after = after)
        }
        QuoteChange::Quantity { item, before, after } => {
            message!("change_quantity", item = item, before = before, after = after)
        }
        QuoteChange::Total { store, before, after } => {
            message!("change_total", store = store, before = before, after = after)
        }
        QuoteChange::Details => message!("change_details"),
        QuoteChange::Expired => message!("change_expired"),
    }
}
