//! The part of a checkout that runs under the shopper's lock, in one transaction.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use shopwright_domain::{
    Basket, Cart, CheckoutDetails, ConfirmedBy, OrderNumber, Quote, QuoteChange, QuoteTerms,
    StoreId, StoreQuote, ports::QuoteRequest,
};
use shopwright_preferences::{Key, ProductDomain, Profile, SizeBought};
use shopwright_search::Article;
use shopwright_storage::Transaction;

use super::{
    Checkout, Confirmation, Consent, Preview,
    live::Answers,
    outcome::{describe, question},
    placed_before,
    terms::{Part, Pricing, Proposal},
};
use crate::{
    Code, Shop, ShopError, Shopper, cart::is_repeat, identity::random_text, message::list,
};

const DUPLICATE_WINDOW: SignedDuration = SignedDuration::from_mins(10);
const RECENT_ORDERS_COMPARED: u32 = 20;

pub(super) enum Round {
    Settled(Box<Checkout>),
    /// Nothing was written, since these stores must price their part first.
    NeedsQuotes(Vec<(StoreId, QuoteRequest)>),
}

pub(super) struct Settlement<'a> {
    pub(super) shop: &'a Shop,
    pub(super) transaction: &'a mut Transaction,
    pub(super) shopper: &'a Shopper,
    pub(super) basket: Basket,
    pub(super) now: Timestamp,
}

impl Settlement<'_> {
    pub(super) async fn run(
        mut self,
        given: CheckoutDetails,
        answers: &Answers,
        confirmation: Option<&Confirmation>,
    ) -> Result<Round, ShopError> {
        let id = &self.shopper.id;
        self.transaction.lock_shopper(id).await?;
        if let Some(repeat) = placed_before(self.transaction, self.shopper, confirmation).await? {
            return Ok(Round::Settled(Box::new(repeat)));
        }
        let mut confirmed = None;
        if let Some(confirmation) = confirmation {
            let quote = self.transaction.quote(id, &confirmation.quote_id()).await?;
            confirmed = Some((
                quote.ok_or_else(|| Code::NotFound.because(message!("quote_unknown")))?,
                confirmation,
            ));
            self.transaction.lock_stock().await?;
        }
        let mut cart = self.transaction.cart(id, self.basket).await?;
        cart.details.update(given);
        // What the profile adds is not saved with the cart, so calling it a gift later takes it out.
        let (profile, _) = self.transaction.profile::<Profile>(id).await?;
        let mut details = cart.details.clone();
        let stores = self.shop.stores_of(cart.lines());
        let filled =
            profile.fill_in(&mut details, &Vec::from_iter(stores.iter().map(|it| &**it)), self.now);
        let proposal = self.shop.propose(self.transaction, cart.lines(), &details, answers).await?;
        self.check_guest(&proposal.parts).await?;

        let checkout = match (self.shop.price(&proposal, &details, answers)?, confirmed) {
            (_, None) if proposal.parts.is_empty() => {
                return Err(self.nothing_to_order(&cart, proposal));
            }
            (_, Some((quote, _))) if proposal.parts.is_empty() => {
                let nothing = QuoteTerms { stores: Vec::new(), ..quote.terms.clone() };
                let changes = quote
                    .terms
                    .changes_to(&nothing)
                    .into_iter()
                    .map(|change| describe(self.shop, change));
                Checkout::Changed {
                    changes: changes.chain(proposal.warnings).collect(),
                    preview: None,
                }
            }
            (Pricing::NeedsQuotes(requests), _) => return Ok(Round::NeedsQuotes(requests)),
            (Pricing::NeedsDetails(missing), _) => Checkout::NeedsDetails(missing),
            (Pricing::Terms(terms), None) => {
                Checkout::Preview(self.preview(*terms, proposal, filled).await?)
            }
            (Pricing::Terms(terms), Some((quote, confirmation))) => {
                let mut changes = quote.terms.changes_to(&terms);
                changes.extend((quote.expires_at <= self.now).then_some(QuoteChange::Expired));
                match confirmation.consent {
                    _ if !changes.is_empty() => {
                        let preview = Some(self.preview(*terms, proposal, filled).await?);
                        Checkout::Changed {
                            changes: changes
                                .into_iter()
                                .map(|change| describe(self.shop, change))
                                .collect(),
                            preview,
                        }
                    }
                    Consent::Given(by) => {
                        self.learn(profile, &quote.terms).await?;
                        self.place(&quote, by, confirmation.idempotency_key.as_deref(), &mut cart)
                            .await?
                    }
                    Consent::ToBeAsked => Checkout::Ask(question(&quote.terms)),
                }
            }
        };
        self.transaction.save_cart(id, self.basket, &cart).await?;
        Ok(Round::Settled(Box::new(checkout)))
    }

    fn nothing_to_order(&self, cart: &Cart, proposal: Proposal) -> ShopError {
        match (cart.lines(), self.basket) {
            ([], Basket::Cart) => Code::CartEmpty.because(message!("cart_empty")),
            ([], Basket::Direct) => Code::InvalidArguments.because(message!("no_items")),
            _ => {
                Code::OutOfStock.because(message!("nothing_to_order"; reasons = proposal.warnings))
            }
        }
    }

    async fn check_guest(&mut self, parts: &[Part]) -> Result<(), ShopError> {
        for Part { store, .. } in parts.iter().filter(|_| self.shopper.is_guest()) {
            if !store.guest_orders {
                return Err(
                    Code::SignInRequired.because(message!("guests_not_allowed", store = store.id))
                );
            }
            let an_hour_ago = self.now - SignedDuration::from_hours(1);
            if let Some(cap) = self.shop.settings.guest_orders_per_hour
                && self.transaction.orders_since(&store.id, an_hour_ago).await? >= cap.into()
            {
                return Err(Code::LimitExceeded
                    .because(message!("guest_orders_exhausted", store = store.id)));
            }
        }
        Ok(())
    }

    async fn preview(
        &mut self,
        terms: QuoteTerms,
        proposal: Proposal,
        mut from_profile: Vec<Key>,
    ) -> Result<Preview, ShopError> {
        from_profile
            .retain(|key| *key != Key::DeliveryAddress || terms.recipient.destination.is_some());
        let duplicate_of = self.duplicates(&terms).await?;
        let mut notices = proposal.warnings;
        let open = terms.stores.iter().filter(|part| part.delivery_cost.is_none());
        notices.extend(
            open.map(|part| {
                message!("delivery_not_included", store = self.shop.name_of(&part.store))
            }),
        );
        notices.extend(duplicate_of.iter().map(|order| message!("duplicate_order", order = order)));
        if !from_profile.is_empty() {
            notices
                .push(message!("from_profile", keys = list(from_profile.iter().map(Key::as_str))));
        }
        let quote = Quote {
            id: format!("{}{}", self.basket.prefix(), random_text()),
            shopper: self.shopper.id.clone(),
            terms,
            expires_at: self
                .now
                .saturating_add(self.shop.settings.quote_lifetime)
                .unwrap_or(Timestamp::MAX),
        };
        self.transaction.save_quote(&quote).await?;
        Ok(Preview { quote, from_profile, duplicate_of, notices })
    }

    async fn duplicates(&mut self, terms: &QuoteTerms) -> Result<Vec<OrderNumber>, ShopError> {
        let (recent, _) =
            self.transaction.orders(&self.shopper.id, None, RECENT_ORDERS_COMPARED, 0).await?;
        let goods = |part: &StoreQuote| {
            BTreeSet::from_iter(part.lines.iter().map(|line| (line.variant, line.quantity)))
        };
        let duplicates = recent.into_iter().map(|placed| placed.order).filter(|order| {
            self.now.duration_since(order.placed_at) <= DUPLICATE_WINDOW
                && terms.stores.iter().any(|part| goods(part) == goods(&order.purchase))
        });
        Ok(duplicates.map(|order| order.number).collect())
    }

    async fn learn(&mut self, mut profile: Profile, terms: &QuoteTerms) -> Result<(), ShopError> {
        let own: Vec<_> = terms.lines().filter(|line| !line.for_someone_else).collect();
        let products =
            self.transaction.products(&Vec::from_iter(own.iter().map(|line| line.product))).await?;
        let sizes = own.iter().filter_map(|line| {
            let product = products.get(&line.product)?;
            let article = Some(Article::of(product, product.variant(line.variant)?))
                .filter(|a| !a.for_dependants)?;
            Some(SizeBought { domain: ProductDomain::of(&article.kinds), size: article.size? })
        });
        profile.learn_from(terms, &sizes.collect::<Vec<_>>(), self.now);
        Ok(self.transaction.save_profile(&self.shopper.id, &profile).await?)
    }

    async fn place(
        &mut self,
        quote: &Quote,
        by: ConfirmedBy,
        key: Option<&str>,
        cart: &mut Cart,
    ) -> Result<Checkout, ShopError> {
        if let Some(key) = key {
            is_repeat(self.transaction, self.shopper, &format!("order:{key}"), &quote.id).await?;
        }
        let orders = self.transaction.place_orders(quote, by, self.now).await?;
        // Otherwise a twin of this quote would hold again as soon as the cart is filled alike.
        self.transaction.void_quotes(&self.shopper.id, self.basket).await?;
        quote.terms.lines().for_each(|line| cart.take(line.variant, line.quantity));
        cart.details = CheckoutDetails::default();
        if cart.lines().is_empty() || self.basket == Basket::Direct {
            *cart = Cart::default();
        }
        Ok(Checkout::Placed { orders, is_repeat: false })
    }
}
