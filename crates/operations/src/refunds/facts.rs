//! Gathers what the policy judges by.

use jiff::Timestamp;
use shopwright_domain::{
    FailedRule, Money, MoneyError, OrderRecord, Refund, RefundFacts, RefundState, text,
};
use shopwright_storage::{Connection, ReadOnly, StorageError};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Edge, StaffStore};

/// What has been refunded of `order`, or is being: by its store's account, and by `own`.
pub(crate) fn refunded(order: &OrderRecord, own: &[Refund]) -> Result<Money, MoneyError> {
    let currency = order.total.currency();
    let told = &order.payment.refunds;
    let own = || own.iter().filter(|refund| refund.state != RefundState::Failed);
    let is_told = |refund: &Refund| told.iter().any(|it| it.key.as_ref() == Some(&refund.id));
    let paying =
        own().filter(|it| it.state == RefundState::Paying && !is_told(it)).map(|it| it.amount);
    let by_the_store = Money::sum(told.iter().map(|refund| refund.amount).chain(paying), currency)?;
    let by_us = own().try_fold(Money::zero(currency), total_with)?;
    Ok(by_the_store.at_least(by_us))
}

/// What is refunded of an order once `refund` follows the `earlier` ones. A store that pays a
/// refund out by hand does not say which one it was, so its later reports are taken to include it.
pub(crate) fn total_with(earlier: Money, refund: &Refund) -> Result<Money, MoneyError> {
    refund.amount.plus(earlier.at_least(refund.reported_before))
}

/// Stands for the customer of `order` in the daily cap.
pub(super) fn customer_key(order: &OrderRecord) -> Option<i64> {
    let customer = &order.customer;
    let phone = || customer.phone.as_ref().map(|phone| text::code(phone.reveal()));
    let name = || customer.name.as_ref().map(|name| text::folded(name.reveal()));
    let key = customer.email.as_ref().map(|email| email.lowercased()).or_else(phone).or_else(name);
    key.map(|key| xxh3_64(key.as_bytes()).cast_signed())
}

/// What is asked for, and what has been refunded of the order so far.
pub(super) struct Amounts {
    pub(super) amount: Money,
    pub(super) refunded: Money,
}

impl StaffStore {
    /// The rules that a refund of `amount` fails.
    pub(super) async fn judge(
        &self,
        connection: &mut Connection,
        order: &OrderRecord,
        Amounts { amount, refunded }: Amounts,
        now: Timestamp,
    ) -> Result<Vec<FailedRule>, StorageError> {
        let zone = &self.store.time_zone;
        let customer = customer_key(order);
        let today = connection
            .automatic_refunds(Edge::Day(zone.to_datetime(now).date()).start(zone))
            .await?;
        let facts = RefundFacts {
            order,
            amount,
            refunded,
            customers_today: customer
                .map(|_| today.iter().filter(|(_, its)| *its == customer).count() as u32),
            stores_today: today.iter().filter(|(store, _)| store == self.id().as_str()).count()
                as u32,
        };
        Ok(self.policy.judge(facts, now, zone))
    }

    /// As [`Self::judge`] for the order's total. The day's caps are counted only if nothing else
    /// is in the way, which for most orders saves a query.
    pub(crate) async fn obstacles(
        &self,
        database: &ReadOnly,
        order: &OrderRecord,
        refunded: Money,
        now: Timestamp,
    ) -> Result<Vec<FailedRule>, StorageError> {
        let facts = RefundFacts {
            order,
            amount: order.total,
            refunded,
            customers_today: Some(0),
            stores_today: 0,
        };
        let failed = self.policy.judge(facts, now, &self.store.time_zone);
        if failed.is_empty() {
            self.judge(
                &mut database.connect().await?,
                order,
                Amounts { amount: order.total, refunded },
                now,
            )
            .await
        } else {
            Ok(failed)
        }
    }
}
