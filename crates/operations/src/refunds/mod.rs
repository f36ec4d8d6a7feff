//! Refunds: by the policy, or by a person. Each is recorded before any money moves.

mod approval;
mod facts;
mod ledger;
mod payout;
mod request;

use std::{collections::HashMap, sync::Arc};

use rust_decimal::Decimal;
use shopwright_domain::{
    Escalation, ExportPlan, FailedRule, JobKind, Money, OrderRecord, Refund, StoreId,
    ports::RefundSink,
};
use shopwright_jobs::{Queue, Runner};
use shopwright_storage::Storage;

pub(crate) use self::facts::{refunded, total_with};
use self::payout::PayoutWorker;
use crate::Desk;

/// What can refund the orders of a [`Desk`]'s stores.
#[derive(Clone)]
pub struct Refunds {
    desk: Desk,
    storage: Storage,
    sinks: Arc<HashMap<StoreId, Arc<dyn RefundSink>>>,
    runner: Runner,
}

/// Where one store's refunds go.
pub struct Payer {
    /// The store.
    pub store: StoreId,
    /// What takes them there.
    pub sink: Arc<dyn RefundSink>,
    /// How patiently. A refund is never given up.
    pub plan: ExportPlan,
}

impl Refunds {
    /// A store without one of `payers` learns of its refunds from its staff's questions alone.
    pub fn new(desk: Desk, storage: Storage, payers: Vec<Payer>) -> Self {
        let sinks = payers.iter().map(|it| (it.store.clone(), Arc::clone(&it.sink))).collect();
        let queue = |Payer { store, sink, plan }| Queue {
            store,
            kind: JobKind::Payout,
            plan,
            worker: Arc::new(PayoutWorker(sink)),
        };
        let runner = Runner::new(storage.clone(), payers.into_iter().map(queue).collect());
        Self { desk, storage, sinks: Arc::new(sinks), runner }
    }
}

/// A wish for a refund.
#[derive(Debug, Clone)]
pub struct RefundRequest<'a> {
    /// The order's number, as it was typed.
    pub order: &'a str,
    /// Its store, if that was named.
    pub store: Option<&'a str>,
    /// In major units. Without one, the order's total.
    pub amount: Option<Decimal>,
    /// Why.
    pub reason: &'a str,
    /// Tells this wish from another for the same amount. Without one, that is a repeat.
    pub idempotency_key: Option<&'a str>,
    /// Who asks.
    pub actor: &'a str,
}

/// What the policy says to a wish.
#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    /// It needs no person.
    Automatic,
    /// It needs one, for these reasons.
    Escalate(Vec<FailedRule>),
    /// It was made before, and this became of it.
    Known(Box<RefundOutcome>),
}

/// What became of a wish.
#[derive(Debug, Clone, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a call makes one")]
pub enum RefundOutcome {
    /// The policy allowed this refund.
    Automatic(Refund),
    /// A person must decide, or has; with the refund that they approved.
    Escalated(Escalation, Option<Refund>),
    /// All that was paid, which is this much, has been refunded.
    AlreadyRefunded(Money),
}

/// An order, and the amount of it that is asked for.
#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    /// The order.
    pub order: OrderRecord,
    /// The amount.
    pub amount: Money,
}
