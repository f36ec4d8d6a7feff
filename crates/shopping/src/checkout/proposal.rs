//! What can be had of a checkout's lines today.

use std::collections::HashMap;

use indexmap::IndexMap;
use shopwright_domain::{
    CartLine, Currency, ProductId, QuoteLine, Stock, Store, StoreId, VariantId,
};
use shopwright_preferences::{ProductDomain, SizeBought};
use shopwright_search::Article;

use crate::{
    error::ShopError,
    facts::Notice,
    identity::Shopper,
    offers::{Offer, Offers, differences},
    shop::Shop,
};

#[derive(Default)]
pub(super) struct Proposal {
    /// The lines that can be ordered, for each store and currency.
    pub(super) parts: IndexMap<(StoreId, Currency), Vec<QuoteLine>>,
    /// How they differ from the checkout's.
    pub(super) warnings: Vec<Notice>,
    /// The stores' own counts of them, by stock id.
    pub(super) counts: HashMap<VariantId, Stock>,
    /// Those of the products that all this was read from.
    pub(super) digests: HashMap<ProductId, i64>,
    /// What the purchase would say about the shopper's sizes.
    pub(super) sizes: Vec<SizeBought>,
}

impl Shop {
    /// The configured stores that `lines` are from.
    pub(super) fn stores_of(&self, lines: &[CartLine]) -> Vec<Store> {
        let stores = self.stores.keys().filter(|id| lines.iter().any(|line| line.store == **id));
        stores.filter_map(|id| self.store(id)).collect()
    }

    pub(super) async fn propose(
        &self,
        shopper: &Shopper,
        lines: &[CartLine],
    ) -> Result<Proposal, ShopError> {
        let gone = self.ask_stores(lines).await?;
        let ids = lines.iter().map(|line| line.product).collect();
        let lines = lines.to_vec();
        self.with_offers(Some(shopper), ids, move |mut offers| {
            for product in gone {
                offers.withdraw(product);
            }
            Ok(Proposal::new(&lines, &offers))
        })
        .await
    }
}

impl Proposal {
    fn new(lines: &[CartLine], offers: &Offers) -> Self {
        let mut proposal = Self { digests: offers.digests.clone(), ..Self::default() };
        // Variants may share one count.
        let mut taken: HashMap<VariantId, u32> = HashMap::new();
        for line in lines {
            let mut offer = offers.for_line(line);
            if let Some(offer) = &mut offer {
                let taken = taken.entry(offer.variant.stock_id(line.product)).or_default();
                offer.stock = offer.stock.less(*taken);
                let quantity = offer.stock.covers(line.quantity);
                *taken = taken.saturating_add(quantity);
                if quantity > 0 {
                    proposal.add(line, offer, quantity);
                }
            }
            proposal.warnings.extend(differences(line, offer.as_ref()));
        }
        proposal
    }

    fn add(&mut self, line: &CartLine, offer: &Offer<'_>, quantity: u32) {
        let Offer { product, variant, price, .. } = *offer;
        let stock_id = variant.stock_id(line.product);
        self.counts.insert(stock_id, variant.stock);
        self.parts.entry((line.store.clone(), price.currency())).or_default().push(QuoteLine {
            product: line.product,
            variant: line.variant,
            stock_id,
            product_source_id: product.source_id.clone(),
            variant_source_id: variant.source_id.clone(),
            sku: variant.sku.clone(),
            title: product.title.clone(),
            options: variant.options.clone(),
            quantity,
            price,
            for_someone_else: line.for_someone_else,
            adjustments: Vec::new(),
        });
        let article = Article::of(product, variant);
        if let Some(size) =
            article.size.filter(|_| !line.for_someone_else && !article.for_dependants)
        {
            self.sizes.push(SizeBought { domain: ProductDomain::of(&article.kinds), size });
        }
    }

    /// How many units of each store's counted stock it would reserve.
    pub(super) fn units_reserved(&self) -> IndexMap<&StoreId, u64> {
        let mut units = IndexMap::new();
        for ((store, _), lines) in &self.parts {
            let counted = lines
                .iter()
                .filter(|line| self.counts.get(&line.stock_id) != Some(&Stock::Untracked));
            *units.entry(store).or_default() +=
                counted.map(|line| u64::from(line.quantity)).sum::<u64>();
        }
        units
    }
}
