//! Works out today's terms for a list of lines. A preview and its confirmation both come here, so
//! a quote holds exactly when the two results are equal.

use std::{collections::HashMap, time::Duration};

use futures_util::{StreamExt, TryStreamExt, stream};
use indexmap::IndexMap;
use shopwright_domain::{
    CartLine, CheckoutDetails, Currency, Product, ProductId, QuoteLine, QuoteTerms, Store, StoreId,
    StoreQuote,
};
use shopwright_storage::{Connection, EncodedProduct};

use crate::{Code, Message, Shop, ShopError, offers::Offers};

/// MCP clients give up on a call after about a minute.
const LIVE_CHECK_TIMEOUT: Duration = Duration::from_secs(15);
const LIVE_CHECKS_AT_ONCE: usize = 4;

/// What stores that can be asked said just now. `None` is a product that is gone.
pub(super) type LiveProducts = HashMap<ProductId, Option<Product>>;

pub(super) struct Proposal {
    /// The part of the lines that can be ordered, for each store and currency.
    pub(super) parts: Vec<StoreQuote>,
    /// What differs from the lines.
    pub(super) warnings: Vec<Message>,
}

impl Proposal {
    /// The terms, or the names of the details that they lack.
    pub(super) fn terms(&self, details: &CheckoutDetails) -> Result<QuoteTerms, Vec<&'static str>> {
        let is_collected = self.parts.iter().all(|part| part.delivery.pickup);
        Ok(QuoteTerms {
            recipient: if is_collected { details.for_pickup() } else { details.for_delivery() }?,
            gift: details.gift.unwrap_or(false),
            note: details.note.clone(),
            stores: self.parts.clone(),
        })
    }
}

impl Shop {
    /// The configured stores that `lines` are from.
    pub(super) fn stores_of(&self, lines: &[CartLine]) -> Vec<&Store> {
        let stores = self.stores.values().map(|connected| &connected.store);
        stores.filter(|store| lines.iter().any(|line| line.store == store.id)).collect()
    }

    /// Asks each store that can be asked. It must run outside any transaction.
    pub(super) async fn ask_stores(&self, lines: &[CartLine]) -> Result<LiveProducts, ShopError> {
        let mut live = LiveProducts::new();
        for (store, port) in
            self.stores.iter().filter_map(|(id, store)| Some((id, store.live.as_ref()?)))
        {
            let ids: Vec<ProductId> =
                lines.iter().filter(|l| l.store == *store).map(|l| l.product).collect();
            if ids.is_empty() {
                continue;
            }
            let stored = self.on_sale(&mut self.storage.connect().await?, ids).await?;
            let asking = stream::iter(stored).map(|product| async move {
                port.current(&product.source_id).await.map(|now| (product, now))
            });
            let asking = asking.buffer_unordered(LIVE_CHECKS_AT_ONCE).try_collect::<Vec<_>>();
            let answers = tokio::time::timeout(LIVE_CHECK_TIMEOUT, asking).await;
            let answers =
                answers.map_err(|e| e.to_string()).and_then(|a| a.map_err(|e| e.to_string()));
            let answers = answers.map_err(|cause| {
                tracing::warn!("{store}: price and stock could not be confirmed: {cause}");
                Code::StoreUnavailable.because(message!("store_unreachable", store = store))
            })?;
            self.keep_answers(store, &answers).await?;
            live.extend(answers.into_iter().map(|(stored, now)| (stored.id(), now)));
        }
        Ok(live)
    }

    /// What a store has just said replaces what the last sync read, for every shopper.
    async fn keep_answers(
        &self,
        store: &StoreId,
        answers: &[(Product, Option<Product>)],
    ) -> Result<(), ShopError> {
        let mut changed = Vec::new();
        for (stored, now) in answers {
            match now {
                Some(now) if now != stored => changed.push(EncodedProduct::new(now)?),
                Some(_) => {}
                None => tracing::warn!(
                    "{store}: product {:?} is in the catalog, but the store says that it is not there",
                    stored.source_id
                ),
            }
        }
        if changed.is_empty() {
            return Ok(());
        }
        let mut transaction = self.storage.begin().await?;
        let written = transaction.change_catalog(store, changed, &[]).await;
        Ok(transaction.finish(written).await?)
    }

    pub(super) async fn propose(
        &self,
        connection: &mut Connection,
        lines: &[CartLine],
        details: &CheckoutDetails,
        mut live: LiveProducts,
    ) -> Result<Proposal, ShopError> {
        let mut products = Vec::new();
        for stored in self
            .on_sale(connection, lines.iter().map(|line| line.product).collect::<Vec<_>>())
            .await?
        {
            let can_be_asked =
                self.stores.get(&stored.store).is_some_and(|store| store.live.is_some());
            match live.remove(&stored.id()) {
                Some(current) => products.extend(current),
                None if can_be_asked => return Err(Code::TryAgain.because(message!("cart_moved"))),
                None => products.push(stored),
            }
        }
        let offers = Offers::of(connection, products).await?;
        let mut groups: IndexMap<(&StoreId, Currency), Vec<QuoteLine>> = IndexMap::new();
        for (line, offer) in lines.iter().filter_map(|line| Some((line, offers.for_line(line)?))) {
            let quantity = offer.stock.covers(line.quantity);
            if quantity > 0 {
                groups.entry((&line.store, offer.price.currency())).or_default().push(QuoteLine {
                    product: line.product,
                    variant: line.variant,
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
        let mut parts = Vec::new();
        for ((id, currency), lines) in groups {
            let Some(store) = self.store(id) else { continue };
            let delivery = store.delivery.iter().find(|m| Some(&m.id) == details.delivery.get(id));
            let payment = store.payment.iter().find(|m| Some(&m.id) == details.payment.get(id));
            if let Some((delivery, payment)) =
                delivery.or(store.delivery.first()).zip(payment.or(store.payment.first()))
            {
                parts.push(StoreQuote::price(
                    store,
                    currency,
                    lines,
                    delivery.clone(),
                    payment.clone(),
                )?);
            }
        }
        Ok(Proposal {
            parts,
            warnings: lines.iter().flat_map(|line| offers.warnings(line)).collect(),
        })
    }
}
