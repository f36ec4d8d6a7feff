//! Begins, moves and ends reservations. The rule itself is the domain's.

use std::collections::HashMap;

use indexmap::IndexMap;
use shopwright_domain::{
    Order, Product, ProductId, QuoteLine, Reservation, ReservationQueue, ReservationStage, Stock,
    StoreId, VariantId,
};
use shopwright_storage::{CatalogVersion, Holder, StockCount, StorageError};

use crate::{OrderBook, OrderError, Refusal, regrouping::Count};

impl OrderBook<'_> {
    /// Applies the stock rule to the reservations of `products`, whose stored counts `version` has
    /// just read successfully.
    pub async fn read_counts(
        &mut self,
        version: &CatalogVersion,
        products: &[ProductId],
    ) -> Result<(), StorageError> {
        let reservations = self.transaction.reservations_of_products(products).await?;
        if reservations.is_empty() {
            return Ok(());
        }
        let mut reserved = Vec::from_iter(reservations.iter().map(|it| it.product));
        reserved.sort_unstable();
        reserved.dedup();
        let stored = self.transaction.products(&reserved).await?;
        let counts: HashMap<VariantId, u32> = stored.values().flat_map(Product::counts).collect();
        self.update_queues(&version.store, reservations, |queue, first| {
            // A variant that is gone, or no longer counted, has not moved.
            let count = counts.get(&first.stock_id).copied().unwrap_or(first.last_count);
            queue.read_count(count, version.read_at);
        })
        .await
    }

    /// Without `counts`, those of the stored catalog are read.
    pub(crate) async fn reserve(
        &mut self,
        order: &Order,
        goods: &[(&QuoteLine, u32)],
        stage: ReservationStage,
        counts: Option<&HashMap<VariantId, Stock>>,
    ) -> Result<(), OrderError> {
        let agreed = |counts: &HashMap<VariantId, Stock>, line: &QuoteLine| {
            Some(Count {
                product: line.product,
                stock_id: line.stock_id,
                stock: *counts.get(&line.stock_id)?,
            })
        };
        let counts = match counts {
            Some(counts) => goods.iter().map(|(line, _)| agreed(counts, line)).collect(),
            None => self.counts_of(&order.purchase.store, goods, Vec::new()).await?,
        };
        let products = Vec::from_iter(counts.iter().flatten().map(|count| count.product));
        let reserved = self.transaction.reserved(&products, StockCount::Stored).await?;
        // Variants may share one count.
        let mut reservations: IndexMap<VariantId, Reservation> = IndexMap::new();
        for ((line, units), count) in goods.iter().zip(counts).filter(|((_, units), _)| *units > 0)
        {
            let gone =
                Count { product: line.product, stock_id: line.stock_id, stock: Stock::Units(0) };
            // There is no count to take an untracked variant's units from.
            let Count { product, stock_id, stock: Stock::Units(count) } = count.unwrap_or(gone)
            else {
                continue;
            };
            let empty = Reservation::empty(order.number, product, stock_id, count, self.now);
            let reservation = reservations.entry(stock_id).or_insert(empty);
            reservation.units = reservation.units.saturating_add(*units);
            reservation.move_to(stage, self.now);
            let available = count.saturating_sub(reserved.get(&stock_id).copied().unwrap_or(0));
            if reservation.units > available {
                let wanted = reservation.units;
                return Err(Refusal::OutOfStock { item: line.label(), wanted, available }.into());
            }
        }
        let reservations = Vec::from_iter(reservations.into_values());
        Ok(self.transaction.save_reservations(&order.purchase.store, &reservations).await?)
    }

    /// The staff have changed the quantities already, so more units are held even if none are free.
    pub(crate) async fn resize(
        &mut self,
        order: &Order,
        old: &[(&QuoteLine, u32)],
        new: &[(&QuoteLine, u32)],
        stage: ReservationStage,
    ) -> Result<(), StorageError> {
        let own = self.transaction.reservations_of_order(order.number).await?;
        let held = own.iter().map(|it| it.product).collect();
        let counts = self.counts_of(&order.purchase.store, new, held).await?;
        let mut own: IndexMap<_, _> = own.into_iter().map(|it| (it.stock_id, it)).collect();
        for (((line, before), (_, after)), count) in old.iter().zip(new).zip(counts) {
            if let Some(Count { product, stock_id, stock: Stock::Units(count) }) = count {
                own.entry(stock_id).or_insert(Reservation::empty(
                    order.number,
                    product,
                    stock_id,
                    count,
                    self.now,
                ));
            }
            if let Some(reservation) = own.get_mut(&count.map_or(line.stock_id, |it| it.stock_id)) {
                reservation.units =
                    reservation.units.saturating_add(*after).saturating_sub(*before);
                reservation.move_to(stage, self.now);
            }
        }
        self.transaction
            .save_reservations(&order.purchase.store, &Vec::from_iter(own.into_values()))
            .await
    }

    pub(crate) async fn move_reservations(
        &mut self,
        order: &Order,
        stage: ReservationStage,
    ) -> Result<(), StorageError> {
        let store = &order.purchase.store;
        let mut own = self.transaction.reservations_of_order(order.number).await?;
        for reservation in &mut own {
            reservation.move_to(stage, self.now);
        }
        self.transaction.save_reservations(store, &own).await?;
        if stage.is_paid || stage.is_shipped {
            self.transaction.set_holder(order.number, Holder::default()).await?;
        }
        // The count may have fallen before the store was known to have the order.
        let fallen = own.iter().filter(|it| it.is_with_store && it.unexplained_fall > 0);
        let products = Vec::from_iter(fallen.map(|it| it.product));
        let reservations = self.transaction.reservations_of_products(&products).await?;
        self.update_queues(store, reservations, |queue, _| queue.explain_falls()).await
    }

    pub(crate) async fn release(&mut self, order: &Order) -> Result<(), StorageError> {
        let own = self.transaction.reservations_of_order(order.number).await?;
        let fallen =
            Vec::from_iter(own.iter().filter(|it| it.unexplained_fall > 0).map(|it| it.product));
        // Other orders have a part in it only where the count has fallen.
        let mut reservations = self.transaction.reservations_of_products(&fallen).await?;
        reservations.extend(own.into_iter().filter(|it| !fallen.contains(&it.product)));
        self.update_queues(&order.purchase.store, reservations, |queue, _| {
            queue.release(order.number)
        })
        .await
    }

    /// Runs `update` on each variant's queue, with one of its reservations, and saves what changed.
    async fn update_queues(
        &mut self,
        store: &StoreId,
        reservations: Vec<Reservation>,
        update: impl Fn(&mut ReservationQueue, &Reservation),
    ) -> Result<(), StorageError> {
        let mut by_variant: HashMap<VariantId, Vec<Reservation>> = HashMap::new();
        for reservation in reservations {
            by_variant.entry(reservation.stock_id).or_default().push(reservation);
        }
        let mut changed = Vec::new();
        for reservations in by_variant.into_values() {
            let mut queue = ReservationQueue::new(reservations);
            let before = queue.reservations().to_vec();
            update(&mut queue, &before[0]);
            let pairs = queue.reservations().iter().zip(&before);
            changed.extend(pairs.filter(|(new, old)| new != old).map(|(new, _)| new.clone()));
        }
        self.transaction.save_reservations(store, &changed).await
    }
}
