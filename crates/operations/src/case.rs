//! All that is known about one order: what has happened, and where it waits.

use jiff::Timestamp;
use shopwright_domain::{
    CarrierStatus, Escalation, EscalationStatus, ExportState, FailedRule, Money, OrderRecord,
    OrderStatus, PaymentStatus, Refund, RefundState, age_in_days,
};
use shopwright_storage::{AuditEntry, ExportStatus, KnownOrder};
use strum::IntoStaticStr;

use crate::{Answer, Desk, OpsError, Page, refunds::refunded};

/// One order, looked into.
#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    /// The order.
    pub order: OrderRecord,
    /// Its export, if an agent placed it.
    pub export: Option<ExportStatus>,
    /// How many midnights have passed in its store since it was placed.
    pub age_days: i64,
    /// Its refunds through Shopwright.
    pub refunds: Vec<Refund>,
    /// What has been refunded of it, by anyone.
    pub refunded: Money,
    /// The rules that a refund of its total would fail now.
    pub refund_obstacles: Vec<FailedRule>,
}

/// Something that happened to an order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    /// When.
    pub at: Timestamp,
    /// What, such as `shipped`.
    pub kind: &'static str,
}

/// The step at which an order waits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Holdup {
    /// It has not reached the store's system.
    NotExported,
    /// It has not been paid.
    Unpaid,
    /// It has not left the store.
    NotShipped,
    /// The carrier has a problem with it.
    CarrierException,
    /// It is on its way.
    InTransit,
}

/// An order's refunds and escalations.
#[derive(Debug, Clone, PartialEq)]
pub struct RefundHistory {
    /// The order, with its refunds.
    pub case: Case,
    /// Oldest first.
    pub escalations: Vec<Escalation>,
}

impl Case {
    /// Where its payment stands, given the refunds that its store may not have reported yet.
    pub fn payment_status(&self) -> Option<PaymentStatus> {
        let payment = &self.order.payment;
        let is_all_back =
            payment.captured.and_then(Money::non_zero).is_some_and(|paid| self.refunded >= paid);
        if is_all_back { Some(PaymentStatus::Refunded) } else { payment.status }
    }

    /// What has happened at a known time, oldest first.
    pub fn events(&self) -> Vec<Event> {
        let Self { order, export, refunds, .. } = self;
        let steps = [
            (Some(order.created), "placed"),
            (export.as_ref().and_then(|export| export.progress.exported_at), "exported"),
            (order.payment.captured_at, "paid"),
            (order.shipment.shipped_at, "shipped"),
            (order.shipment.delivered_at, "delivered"),
        ];
        let own =
            refunds.iter().filter(|it| it.state != RefundState::Failed).map(|it| Some(it.made_at));
        let is_own = |key: &String| refunds.iter().any(|refund| refund.id == *key);
        let others = order
            .payment
            .refunds
            .iter()
            .filter(|it| !it.key.as_ref().is_some_and(is_own))
            .map(|it| it.at);
        let all = steps.into_iter().chain(own.chain(others).map(|at| (at, "refunded")));
        let mut events = Vec::from_iter(all.filter_map(|(at, kind)| Some(Event { at: at?, kind })));
        events.sort_by_key(|event| event.at);
        events
    }

    /// Where it waits, and that in a sentence. `None` once it is delivered or cancelled.
    pub fn holdup(&self) -> Option<(Holdup, String)> {
        let order = &self.order;
        let unsent = self
            .export
            .as_ref()
            .filter(|export| export.state.is_under_way() || export.state == ExportState::Stuck);
        let (step, how) = match (order.status, order.shipment.status, unsent) {
            (OrderStatus::Cancelled, ..) => return None,
            (_, Some(CarrierStatus::Exception), _) => {
                (Holdup::CarrierException, "the carrier reports an exception".into())
            }
            (OrderStatus::Delivered, ..) | (_, Some(CarrierStatus::Delivered), _) => return None,
            (OrderStatus::Shipped, ..) => {
                (Holdup::InTransit, "it has shipped and is with the carrier".into())
            }
            (_, _, Some(export)) => {
                let cause = export
                    .progress
                    .failure
                    .as_ref()
                    .map(|cause| format!(": {cause}"))
                    .unwrap_or_default();
                (
                    Holdup::NotExported,
                    format!(
                        "it is not exported to the store (the export is {}{cause})",
                        export.state
                    ),
                )
            }
            _ if order.payment.status == Some(PaymentStatus::Pending) => {
                (Holdup::Unpaid, "the store has had no payment".into())
            }
            _ => (Holdup::NotShipped, "the store has not shipped it, or not all of it".into()),
        };
        Some((
            step,
            format!(
                "It is {} day{} old, and {how}.",
                self.age_days,
                if self.age_days == 1 { "" } else { "s" }
            ),
        ))
    }
}

impl Desk {
    /// The order that `typed` stands for. A gap is a store that could not be asked.
    pub async fn order(&self, typed: &str, store: Option<&str>) -> Result<Answer<Case>, OpsError> {
        let Answer { value: KnownOrder { record: order, export, may_have_refunds }, mut gaps } =
            self.find(typed, store).await?;
        let store = self.store(&order.store)?;
        let now = self.database.now();
        let refunds = if may_have_refunds {
            self.database.connect().await?.refunds_of(&order.store, &order.id()).await?
        } else {
            Vec::new()
        };
        let refunded = refunded(&order, &refunds)?;
        let refund_obstacles = store.obstacles(&self.database, &order, refunded, now).await?;
        let is_entered_by_hand =
            export.as_ref().is_some_and(|export| export.state == ExportState::Exported)
                && order.in_store.is_none();
        if is_entered_by_hand && store.reader.is_some() {
            gaps.push("It was entered in the store by hand, so this is how it was placed. For its state, ask by the store's number.".into());
        }
        let age_days = age_in_days(order.created, now, &store.store.time_zone);
        Ok(Answer {
            value: Case { order, export, age_days, refunds, refunded, refund_obstacles },
            gaps,
        })
    }

    /// As [`Self::order`], with its escalations.
    pub async fn refund_history(
        &self,
        typed: &str,
        store: Option<&str>,
    ) -> Result<Answer<RefundHistory>, OpsError> {
        let Answer { value: case, gaps } = self.order(typed, store).await?;
        let escalations = self
            .database
            .connect()
            .await?
            .escalations_of(&case.order.store, &case.order.id())
            .await?;
        Ok(Answer { value: RefundHistory { case, escalations }, gaps })
    }

    /// What was done to the order that `typed` stands for, newest first.
    pub async fn audit_log(
        &self,
        typed: &str,
        store: Option<&str>,
    ) -> Result<Answer<Vec<AuditEntry>>, OpsError> {
        let Answer { value: KnownOrder { record, .. }, gaps } = self.find(typed, store).await?;
        Ok(Answer {
            value: self.database.connect().await?.audit_log(&record.store, &record.id()).await?,
            gaps,
        })
    }

    /// A page of the escalations that have `status`, oldest first, and how many there are.
    pub async fn escalations(
        &self,
        status: EscalationStatus,
        store: Option<&str>,
        page: Page,
    ) -> Result<(Vec<Escalation>, i64), OpsError> {
        let stores = Vec::from_iter(self.stores_named(store)?.into_iter().map(|store| store.id()));
        Ok(self
            .database
            .connect()
            .await?
            .escalations(&stores, status, page.limit, page.offset)
            .await?)
    }
}
