//! Asks the stores that can be asked. None of this may run inside a transaction.

use std::{collections::HashMap, time::Duration};

use jiff::Timestamp;
use shopwright_domain::{
    CartLine, Product, ProductId, StoreId, StoreQuote,
    ports::{QuoteError, QuoteRequest, SourceError},
};
use shopwright_storage::ChangedProduct;

use crate::{Code, Shop, ShopError, message::list};

/// MCP clients give up on a call after about a minute.
const PATIENCE: Duration = Duration::from_secs(15);

/// What the stores said during one checkout.
pub(super) struct Answers {
    /// When the first was asked.
    pub(super) asked_at: Timestamp,
    /// `None` is a product that is gone.
    pub(super) products: HashMap<ProductId, Option<Product>>,
    pub(super) quotes: Vec<(QuoteRequest, Result<StoreQuote, QuoteError>)>,
}

async fn in_time<T, E: From<SourceError>>(
    asking: impl Future<Output = Result<T, E>>,
) -> Result<T, E> {
    let answer = tokio::time::timeout(PATIENCE, asking).await;
    answer.unwrap_or_else(|_| Err(SourceError("it did not answer in time".into()).into()))
}

fn unreachable(store: &StoreId, cause: &SourceError) -> ShopError {
    tracing::warn!("{store}: price and stock could not be confirmed: {cause}");
    Code::StoreUnavailable.because(message!("store_unreachable", store = store))
}

/// What to tell a shopper for whom `store` gave no quote.
pub(super) fn refusal(store: &StoreId, error: &QuoteError) -> ShopError {
    Code::InvalidArguments.because(match error {
        QuoteError::Source(cause) => return unreachable(store, cause),
        QuoteError::NeedsCountry => message!("details_missing", missing = "country"),
        QuoteError::NeedsRegionCode => message!("region_code_needed", store = store),
        QuoteError::Country(served) => {
            message!("country_not_served", store = store, countries = list(served))
        }
        QuoteError::Delivery(methods) if methods.is_empty() => {
            message!("no_delivery", store = store)
        }
        QuoteError::Delivery(methods) => {
            message!("delivery_unavailable", store = store, methods = list(methods))
        }
    })
}

impl Shop {
    /// Today's prices and stock of the products of `lines`.
    pub(super) async fn ask_stores(&self, lines: &[CartLine]) -> Result<Answers, ShopError> {
        let mut answers =
            Answers { asked_at: Timestamp::now(), products: HashMap::new(), quotes: Vec::new() };
        for (store, connected) in &self.stores {
            let ids =
                Vec::from_iter(lines.iter().filter(|it| it.store == *store).map(|it| it.product));
            let Some(port) = connected.live.as_ref().filter(|_| !ids.is_empty()) else { continue };
            let stored = self.on_sale(&mut self.storage.connect().await?, ids).await?;
            let current = in_time(port.current(&stored)).await;
            let current = current.map_err(|cause| unreachable(store, &cause))?;
            // What a store has just said replaces what the last sync read, for every shopper.
            let changed = ChangedProduct::differing(&current, &stored)?;
            if !changed.is_empty() {
                let mut transaction = self.storage.begin().await?;
                let written = transaction.change_catalog(store, changed, &[]).await;
                transaction.finish(written).await?;
            }
            answers.products.extend(stored.iter().map(|product| (product.id(), None)));
            answers
                .products
                .extend(current.into_iter().map(|product| (product.id(), Some(product))));
        }
        Ok(answers)
    }

    /// Has each store price its request.
    pub(super) async fn ask_for_quotes(
        &self,
        requests: Vec<(StoreId, QuoteRequest)>,
        answers: &mut Answers,
    ) {
        for (store, request) in requests {
            if let Some(port) = self.stores.get(&store).and_then(|store| store.quotes.as_ref()) {
                let quote = in_time(port.quote(&request)).await;
                answers.quotes.push((request, quote));
            }
        }
    }
}
