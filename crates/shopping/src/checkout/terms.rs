//! Works out today's terms for a list of lines. A preview and its confirmation both come here, so
//! a quote holds exactly when the two results are equal.

use std::{collections::HashMap, sync::Arc};

use indexmap::IndexMap;
use shopwright_domain::{
    CartLine, CheckoutDetails, Currency, DeliveryMethod, PaymentMethod, QuoteLine, QuoteTerms,
    Store, StoreId, StoreQuote, VariantId,
    ports::{QuoteError, QuoteRequest},
};
use shopwright_storage::{Connection, StockCount};

use super::live::{Answers, refusal};
use crate::{Code, Message, Shop, ShopError, offers::Offers};

pub(super) struct Proposal {
    /// The part of the lines that can be ordered, for each store and currency.
    pub(super) parts: Vec<Part>,
    /// What differs from the lines.
    pub(super) warnings: Vec<Message>,
}

pub(super) struct Part {
    pub(super) store: Arc<Store>,
    currency: Currency,
    lines: Vec<QuoteLine>,
    delivery: DeliveryMethod,
    payment: PaymentMethod,
}

/// How far a proposal is from terms.
pub(super) enum Pricing {
    Terms(Box<QuoteTerms>),
    /// These details are lacking.
    NeedsDetails(Vec<&'static str>),
    /// These stores must be asked first.
    NeedsQuotes(Vec<(StoreId, QuoteRequest)>),
}

impl Shop {
    /// The configured stores that `lines` are from.
    pub(super) fn stores_of(&self, lines: &[CartLine]) -> Vec<Arc<Store>> {
        let stores = self.stores.keys().filter(|id| lines.iter().any(|line| line.store == **id));
        stores.filter_map(|id| self.store(id)).collect()
    }

    pub(super) async fn propose(
        &self,
        connection: &mut Connection,
        lines: &[CartLine],
        details: &CheckoutDetails,
        answers: &Answers,
    ) -> Result<Proposal, ShopError> {
        let (mut synced, mut live) = (Vec::new(), Vec::new());
        for stored in
            self.on_sale(connection, Vec::from_iter(lines.iter().map(|it| it.product))).await?
        {
            let can_be_asked = self.stores.get(&stored.store).is_some_and(|it| it.live.is_some());
            match answers.products.get(&stored.id()) {
                Some(current) => live.extend(current.clone()),
                None if can_be_asked => return Err(Code::TryAgain.because(message!("cart_moved"))),
                None => synced.push(stored),
            }
        }
        let mut offers = Offers::of(connection, synced).await?;
        offers.add(connection, live, StockCount::Live(answers.asked_at)).await?;

        let mut groups: IndexMap<(&StoreId, Currency), Vec<QuoteLine>> = IndexMap::new();
        let (mut taken, mut warnings) = (HashMap::<VariantId, u32>::new(), Vec::new());
        for line in lines {
            warnings.extend(offers.warnings(line));
            let Some(offer) = offers.for_line(line) else { continue };
            let stock_id = offer.variant.stock_id(line.product);
            // Variants may share one count.
            let taken = taken.entry(stock_id).or_default();
            let quantity = offer.stock.less(*taken).covers(line.quantity);
            *taken += quantity;
            if quantity < offer.stock.covers(line.quantity) {
                warnings.push(message!("line_short", item = line.label(), stock = quantity));
            }
            if quantity > 0 {
                groups.entry((&line.store, offer.price.currency())).or_default().push(QuoteLine {
                    product: line.product,
                    variant: line.variant,
                    stock_id,
                    product_source_id: offer.product.source_id.clone(),
                    variant_source_id: offer.variant.source_id.clone(),
                    sku: offer.variant.sku.clone(),
                    title: offer.product.title.clone(),
                    options: offer.variant.options.clone(),
                    quantity,
                    price: offer.price,
                    for_someone_else: line.for_someone_else,
                });
            }
        }
        let parts = groups.into_iter().filter_map(|((id, currency), lines)| {
            let store = self.store(id)?;
            let delivery =
                store.delivery.iter().find(|it| Some(&it.id) == details.delivery.get(id));
            let payment = store.payment.iter().find(|it| Some(&it.id) == details.payment.get(id));
            let delivery = delivery.or(store.delivery.first())?.clone();
            let payment = payment.or(store.payment.first())?.clone();
            Some(Part { store, currency, lines, delivery, payment })
        });
        Ok(Proposal { parts: parts.collect(), warnings })
    }

    pub(super) fn price(
        &self,
        proposal: &Proposal,
        details: &CheckoutDetails,
        answers: &Answers,
    ) -> Result<Pricing, ShopError> {
        let is_collected = proposal.parts.iter().all(|part| part.delivery.pickup);
        let recipient =
            match if is_collected { details.for_pickup() } else { details.for_delivery() } {
                Ok(recipient) => recipient,
                Err(missing) => return Ok(Pricing::NeedsDetails(missing)),
            };
        let (mut stores, mut unasked) = (Vec::new(), Vec::new());
        for Part { store, currency, lines, delivery, payment } in &proposal.parts {
            let (lines, payment) = (lines.clone(), payment.clone());
            if self.stores.get(&store.id).is_none_or(|store| store.quotes.is_none()) {
                stores.push(StoreQuote::price(store, *currency, lines, delivery.clone(), payment)?);
                continue;
            }
            let request = QuoteRequest {
                lines,
                destination: recipient.destination.clone().filter(|_| !delivery.pickup),
                delivery: details.delivery.get(&store.id).filter(|id| **id == delivery.id).cloned(),
                payment,
            };
            match answers.quotes.iter().find(|(asked, _)| *asked == request).map(|(_, quote)| quote)
            {
                Some(Ok(quote)) => stores.push(quote.clone()),
                Some(Err(QuoteError::NeedsCountry)) => {
                    return Ok(Pricing::NeedsDetails(vec!["country"]));
                }
                Some(Err(error)) => return Err(refusal(&store.id, error)),
                None => unasked.push((store.id.clone(), request)),
            }
        }
        let (gift, note) = (details.gift.unwrap_or(false), details.note.clone());
        Ok(match unasked.is_empty() {
            true => Pricing::Terms(Box::new(QuoteTerms { recipient, gift, note, stores })),
            false => Pricing::NeedsQuotes(unasked),
        })
    }
}
