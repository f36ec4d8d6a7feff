//! Applies transitions and their effects.

use std::collections::HashMap;

use indexmap::IndexMap;
use jiff::Timestamp;
use shopwright_domain::{
    ConfirmedBy, Effect, Fulfilment, Order, OrderEvent, OrderNumber, OrderRecord, OrderState,
    Quote, Stock, StoreId, Transition, VariantId,
};
use shopwright_storage::{
    AuditEntry, Holder, JobKey, PlacedOrder, Storage, StorageError, Transaction,
};

use crate::{OrderError, Refusal, audit};

/// Runs `work` in a durable transaction, while no other can change the tenant's orders or stock.
pub async fn change<T, E: From<StorageError>>(
    storage: &Storage,
    work: impl AsyncFnOnce(&mut OrderBook<'_>) -> Result<T, E>,
) -> Result<T, E> {
    storage
        .transaction(async |transaction| {
            transaction.lock_orders_and_stock().await?;
            let mut book = OrderBook {
                transaction,
                now: storage.now(),
                unsaved: IndexMap::new(),
                audit_entries: Vec::new(),
            };
            let value = work(&mut book).await?;
            book.save().await?;
            Ok(value)
        })
        .await
}

/// A tenant's orders, locked for a change.
pub struct OrderBook<'a> {
    pub(crate) transaction: &'a mut Transaction,
    pub(crate) now: Timestamp,
    /// Saved together at the end, since an import changes a thousand at a time.
    unsaved: IndexMap<(StoreId, String), Transition>,
    audit_entries: Vec<AuditEntry>,
}

impl OrderBook<'_> {
    /// The transaction, for what must commit with the orders. It shows them as they were before.
    pub fn transaction(&mut self) -> &mut Transaction {
        self.transaction
    }

    /// The time of every change in this transaction.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// The order with this number, as it now stands.
    pub async fn order(&mut self, number: OrderNumber) -> Result<Option<OrderState>, StorageError> {
        let mut changed = self.unsaved.values().map(Transition::order);
        match changed.find(|order| order.record.number == Some(number)) {
            Some(order) => Ok(Some(order.clone())),
            None => self.transaction.order(number).await,
        }
    }

    /// Turns `quote` into one order for each store. `counts` are the stored counts of its goods by
    /// stock id, as they are in this transaction.
    pub async fn place(
        &mut self,
        quote: &Quote,
        confirmed_by: ConfirmedBy,
        counts: &HashMap<VariantId, Stock>,
        holder: Holder,
    ) -> Result<Vec<PlacedOrder>, OrderError> {
        let mut placed = Vec::new();
        for purchase in &quote.terms.stores {
            let number = self.transaction.next_order_number().await?;
            let order = Order {
                number,
                placed_at: self.now,
                confirmed_by,
                recipient: quote.terms.recipient.clone(),
                gift: quote.terms.gift,
                note: quote.terms.note.clone(),
                purchase: purchase.clone(),
            };
            let key = format!("shopwright-{:024x}", rand::random::<u128>() >> 32);
            let transition = Transition::place(order, key);
            self.carry_out(None, &transition, Some(counts), "shopper").await?;
            self.transaction.insert_order(quote, &transition).await?;
            if holder != Holder::default() {
                self.transaction.set_holder(number, holder).await?;
            }
            placed.extend(PlacedOrder::of(transition.order().clone()));
        }
        Ok(placed)
    }

    /// Adds an order that the store took itself.
    pub fn import(&mut self, record: OrderRecord, fulfilment: Fulfilment) -> OrderState {
        self.keep(Transition::import(record, fulfilment))
    }

    /// Lets `event` happen to `order`, which was read in this transaction, and returns the order
    /// afterwards. A refusal writes nothing, so the transaction can go on.
    pub async fn apply(
        &mut self,
        order: &OrderState,
        event: OrderEvent,
        fulfilment: Fulfilment,
        actor: &str,
    ) -> Result<OrderState, OrderError> {
        let transition =
            Transition::of(order, event, fulfilment, self.now).map_err(Refusal::from)?;
        self.carry_out(Some(order), &transition, None, actor).await?;
        if transition.order() == order {
            return Ok(order.clone());
        }
        Ok(self.keep(transition))
    }

    fn keep(&mut self, transition: Transition) -> OrderState {
        let order = transition.order().clone();
        self.unsaved.insert((order.record.store.clone(), order.record.id()), transition);
        order
    }

    async fn carry_out(
        &mut self,
        before: Option<&OrderState>,
        transition: &Transition,
        counts: Option<&HashMap<VariantId, Stock>>,
        actor: &str,
    ) -> Result<(), OrderError> {
        let after = transition.order();
        let agreed = after.placement.as_ref().map(|placement| &placement.order);
        for effect in transition.effects() {
            match (*effect, agreed) {
                (Effect::Reserve(stage), Some(order)) => {
                    self.reserve(order, &after.goods(), stage, counts).await?
                }
                (Effect::Resize(stage), Some(order)) => {
                    let old = before.map(OrderState::goods).unwrap_or_default();
                    self.resize(order, &old, &after.goods(), stage).await?
                }
                (Effect::MoveReservations(stage), Some(order)) => {
                    self.move_reservations(order, stage).await?
                }
                (Effect::Release, Some(order)) => self.release(order).await?,
                (
                    Effect::Reserve(_)
                    | Effect::Resize(_)
                    | Effect::MoveReservations(_)
                    | Effect::Release,
                    None,
                ) => {}
                (Effect::Schedule(kind), _) => {
                    let job = JobKey {
                        store: after.record.store.clone(),
                        kind,
                        subject: after.record.id(),
                    };
                    self.transaction.schedule(&job, self.now).await?;
                }
                (Effect::Audit(action), _) => {
                    self.audit_entries.push(audit::entry(action, before, after, actor, self.now));
                }
            }
        }
        Ok(())
    }

    async fn save(self) -> Result<(), StorageError> {
        self.transaction.save_orders(&Vec::from_iter(self.unsaved.into_values())).await?;
        self.transaction.audit(&self.audit_entries).await
    }
}
