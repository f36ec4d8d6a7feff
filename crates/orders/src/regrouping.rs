//! A store may give a variant another parent, or count it with or apart from its siblings. The units
//! that orders hold of it follow it there.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use shopwright_domain::{
    OrderNumber, Product, ProductId, QuoteLine, Reservation, Stock, StoreId, VariantId,
};
use shopwright_storage::StorageError;

use crate::OrderBook;

/// Where a variant's units are counted now.
#[derive(Clone, Copy)]
pub(crate) struct Count {
    pub(crate) product: ProductId,
    pub(crate) stock_id: VariantId,
    pub(crate) stock: Stock,
}

/// The products that a sync has written, by the store's ids of their variants.
#[derive(Default)]
pub struct Parents(HashMap<ProductId, ProductId>);

impl Parents {
    /// Notes the variants of `product`.
    pub fn add(&mut self, product: &Product) {
        for variant in product.variants.iter().filter(|it| it.source_id != product.source_id) {
            self.0.insert(ProductId::of(&product.store, &variant.source_id), product.id());
        }
    }

    fn of(&self, store: &StoreId, line: &QuoteLine) -> Option<ProductId> {
        self.0.get(&ProductId::of(store, &line.variant_source_id)).copied()
    }
}

impl OrderBook<'_> {
    /// Moves the reservations of `products` whose count is gone to the counts of the same variants.
    pub async fn follow_variants(
        &mut self,
        products: &[ProductId],
        parents: &Parents,
    ) -> Result<(), StorageError> {
        let mut counted = HashSet::new();
        for (id, product) in self.transaction.products(products).await? {
            counted.extend(product.variants.iter().map(|variant| variant.stock_id(id)));
        }
        let mut detached: IndexMap<OrderNumber, Vec<Reservation>> = IndexMap::new();
        for reservation in self.transaction.reservations_of_products(products).await? {
            if !counted.contains(&reservation.stock_id) {
                detached.entry(reservation.order).or_default().push(reservation);
            }
        }
        for (number, reservations) in detached {
            self.reattach(number, reservations, parents).await?;
        }
        Ok(())
    }

    /// The count of each of `goods`, if its variant is on sale in its own product, by itself, or
    /// in one of `other_products`.
    pub(crate) async fn counts_of(
        &mut self,
        store: &StoreId,
        goods: &[(&QuoteLine, u32)],
        other_products: Vec<ProductId>,
    ) -> Result<Vec<Option<Count>>, StorageError> {
        let own = |line: &QuoteLine| [line.product, ProductId::of(store, &line.variant_source_id)];
        let ids = Vec::from_iter(
            goods.iter().flat_map(|(line, _)| own(line)).chain(other_products.clone()),
        );
        let stored = self.transaction.products(&ids).await?;
        let count_in = |product: ProductId, line: &QuoteLine| {
            let mut variants = stored.get(&product)?.variants.iter();
            let variant = variants.find(|it| it.source_id == line.variant_source_id)?;
            Some(Count { product, stock_id: variant.stock_id(product), stock: variant.stock })
        };
        let count_of =
            |line| own(line).iter().chain(&other_products).find_map(|id| count_in(*id, line));
        Ok(goods.iter().map(|(line, _)| count_of(line)).collect())
    }

    async fn reattach(
        &mut self,
        number: OrderNumber,
        mut detached: Vec<Reservation>,
        parents: &Parents,
    ) -> Result<(), StorageError> {
        let Some(order) = self.order(number).await? else { return Ok(()) };
        let store = &order.record.store;
        let goods = order.goods();
        let own = self.transaction.reservations_of_order(number).await?;
        let new_parents = goods.iter().filter_map(|(line, _)| parents.of(store, line));
        let counts = self
            .counts_of(store, &goods, new_parents.chain(own.iter().map(|it| it.product)).collect())
            .await?;
        let is_held = |id: VariantId| own.iter().any(|it| it.stock_id == id);
        let was_agreed = |id: VariantId| goods.iter().any(|(line, _)| line.stock_id == id);
        let mut moved: IndexMap<VariantId, Reservation> = IndexMap::new();
        for ((line, units), count) in goods.iter().zip(counts) {
            let Some(Count { product, stock_id, stock: Stock::Units(last_count) }) = count else {
                continue;
            };
            // One that has been moved before no longer has its line's id.
            let is_for_line = |it: &&mut Reservation| {
                it.units > 0
                    && (it.stock_id == line.stock_id
                        || !(was_agreed(it.stock_id) || is_held(stock_id)))
            };
            let Some(old) = detached.iter_mut().find(is_for_line) else { continue };
            let empty = Reservation {
                product,
                stock_id,
                last_count,
                units: 0,
                unexplained_fall: 0,
                ..old.clone()
            };
            let held = own.iter().find(|it| it.stock_id == stock_id).cloned();
            let units = old.units.min(*units);
            moved.entry(stock_id).or_insert(held.unwrap_or(empty)).units += units;
            old.units -= units;
        }
        if !moved.is_empty() {
            detached.extend(moved.into_values());
            self.transaction.save_reservations(store, &detached).await?;
        }
        Ok(())
    }
}
