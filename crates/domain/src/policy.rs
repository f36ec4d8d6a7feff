//! When a refund needs no person. A fact that is not known fails its rule.

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::{CarrierStatus, Currency, Money, OrderRecord};

const DEFAULT_LIMIT_MINOR: i64 = 15_000;
/// A store's clock may be this far ahead.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(5);

/// The figures of one store's policy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RefundPolicy {
    /// The largest automatic refund in each currency. In any other, none is automatic.
    pub limits: Vec<Money>,
    /// How many calendar days ago the order may have been placed.
    pub max_age_days: u32,
    /// The customer's risk score must be below this.
    pub risk_below: u8,
    /// The automatic refunds that one customer may get in a day.
    pub per_customer_per_day: u32,
    /// The automatic refunds that the store gives in a day.
    pub per_store_per_day: u32,
}

impl Default for RefundPolicy {
    fn default() -> Self {
        let limits = [Currency::USD, Currency::EUR, Currency::GBP].into_iter();
        let limits =
            limits.filter_map(|currency| Money::from_minor(DEFAULT_LIMIT_MINOR, currency).ok());
        Self {
            limits: limits.collect(),
            max_age_days: 30,
            risk_below: 70,
            per_customer_per_day: 3,
            per_store_per_day: 50,
        }
    }
}

/// All that a refund is judged by, but the time.
#[derive(Debug, Clone, Copy)]
pub struct RefundFacts<'a> {
    /// The order.
    pub order: &'a OrderRecord,
    /// What is asked for.
    pub amount: Money,
    /// What has been refunded of the order so far, by anyone.
    pub refunded: Money,
    /// Today's automatic refunds to this customer; `None` if the order does not say who that is.
    pub customers_today: Option<u32>,
    /// Today's automatic refunds of the store.
    pub stores_today: u32,
}

/// One condition of an automatic refund.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "`RefundPolicy::judge` states each")]
pub enum Rule {
    Amount,
    Payment,
    Age,
    Risk,
    Carrier,
    EarlierRefund,
    CustomerCap,
    StoreCap,
}

/// A rule that a refund fails.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedRule {
    /// The rule.
    pub rule: Rule,
    /// How it fails, in a sentence.
    pub reason: String,
}

impl RefundPolicy {
    /// The rules that the refund fails at `now`, in a store in `zone`. With none, it is automatic.
    pub fn judge(
        &self,
        facts: RefundFacts<'_>,
        now: Timestamp,
        zone: &TimeZone,
    ) -> Vec<FailedRule> {
        let RefundFacts { order, amount, refunded, customers_today, stores_today } = facts;
        let carrier = order.shipment.status;
        let verdicts = [
            (Rule::Amount, self.amount(amount)),
            (Rule::Payment, payment(order, amount)),
            (Rule::Age, self.age(order.created, now, zone)),
            (
                Rule::Risk,
                match order.risk_score {
                    None => Some("The customer's risk score is unknown.".into()),
                    Some(score) => (score >= self.risk_below).then(|| {
                        format!(
                            "The customer's risk score of {score} is not below {}.",
                            self.risk_below
                        )
                    }),
                },
            ),
            (
                Rule::Carrier,
                (carrier != Some(CarrierStatus::Exception)).then(|| {
                    format!(
                        "The carrier status is {}, not exception.",
                        carrier.map_or("unknown", Into::into)
                    )
                }),
            ),
            (
                Rule::EarlierRefund,
                refunded.non_zero().map(|it| format!("The order already has a refund of {it}.")),
            ),
            (
                Rule::CustomerCap,
                match customers_today {
                    None => Some(
                        "The customer is unknown, so their refunds today cannot be counted.".into(),
                    ),
                    Some(count) => (count >= self.per_customer_per_day).then(|| {
                        format!(
                            "The customer has reached the daily cap of {} automatic refunds.",
                            self.per_customer_per_day
                        )
                    }),
                },
            ),
            (
                Rule::StoreCap,
                (stores_today >= self.per_store_per_day).then(|| {
                    format!(
                        "The store has reached the daily cap of {} automatic refunds.",
                        self.per_store_per_day
                    )
                }),
            ),
        ];
        verdicts
            .into_iter()
            .filter_map(|(rule, reason)| Some(FailedRule { rule, reason: reason? }))
            .collect()
    }

    fn amount(&self, amount: Money) -> Option<String> {
        match self.limits.iter().find(|limit| limit.currency() == amount.currency()) {
            _ if amount.non_zero().is_none() => Some("The amount is zero.".into()),
            None => {
                Some(format!("No limit is set for automatic amounts in {}.", amount.currency()))
            }
            Some(limit) => (amount > *limit)
                .then(|| format!("The amount of {amount} is over the limit of {limit}.")),
        }
    }

    fn age(&self, created: Timestamp, now: Timestamp, zone: &TimeZone) -> Option<String> {
        let days = age_in_days(created, now, zone);
        if created.duration_since(now) > CLOCK_SKEW {
            return Some("The order's date is in the future, so its age is unknown.".into());
        }
        (days > self.max_age_days.into()).then(|| {
            format!("The order's age is {days} days, over the {} allowed.", self.max_age_days)
        })
    }
}

/// How many midnights have passed in `zone` since `created`.
pub fn age_in_days(created: Timestamp, now: Timestamp, zone: &TimeZone) -> i64 {
    zone.to_datetime(now).date().duration_since(zone.to_datetime(created).date()).as_hours() / 24
}

fn payment(order: &OrderRecord, amount: Money) -> Option<String> {
    match (order.payment.status, order.payment.captured.and_then(Money::non_zero)) {
        (None, _) => Some("The payment's status is unknown.".into()),
        (_, None) => Some("The payment is not captured.".into()),
        _ if amount > order.total => {
            Some(format!("The payment of an order of {} cannot cover {amount}.", order.total))
        }
        (_, Some(captured)) if captured >= amount => None,
        (_, Some(captured)) => {
            Some(format!("The captured payment of {captured} does not cover {amount}."))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PaymentStatus;

    fn usd(minor: i64) -> Money {
        Money::from_minor(minor, Currency::USD).unwrap()
    }

    fn failed(
        change: impl FnOnce(&mut OrderRecord),
        facts: impl FnOnce(&mut RefundFacts<'_>),
    ) -> Vec<Rule> {
        let mut order = OrderRecord::new(
            "shop".parse().unwrap(),
            "2030-01-01T05:00Z".parse().unwrap(),
            usd(20_000),
        );
        (order.payment.status, order.payment.captured) =
            (Some(PaymentStatus::Paid), Some(order.total));
        (order.risk_score, order.shipment.status) = (Some(69), Some(CarrierStatus::Exception));
        change(&mut order);
        let mut all = RefundFacts {
            order: &order,
            amount: usd(15_000),
            refunded: usd(0),
            customers_today: Some(2),
            stores_today: 49,
        };
        facts(&mut all);
        let (now, zone) =
            ("2030-02-01T04:59Z".parse().unwrap(), TimeZone::fixed(jiff::tz::offset(-5)));
        RefundPolicy::default()
            .judge(all, now, &zone)
            .into_iter()
            .map(|failed| failed.rule)
            .collect()
    }

    #[test]
    fn at_every_bound_it_passes_and_past_one_it_fails_that_rule() {
        assert_eq!(failed(|_| {}, |_| {}), []);
        assert_eq!(failed(|_| {}, |it| it.amount = usd(15_001)), [Rule::Amount]);
        assert_eq!(failed(|_| {}, |it| it.amount = usd(0)), [Rule::Amount]);
        assert_eq!(failed(|it| it.payment.captured = Some(usd(14_999)), |_| {}), [Rule::Payment]);
        assert_eq!(failed(|it| it.created -= SignedDuration::from_secs(1), |_| {}), [Rule::Age]);
        assert_eq!(
            failed(|it| it.created += SignedDuration::from_hours(32 * 24), |_| {}),
            [Rule::Age]
        );
        assert_eq!(failed(|it| it.risk_score = Some(70), |_| {}), [Rule::Risk]);
        assert_eq!(
            failed(|it| it.shipment.status = Some(CarrierStatus::InTransit), |_| {}),
            [Rule::Carrier]
        );
        assert_eq!(failed(|_| {}, |it| it.refunded = usd(1)), [Rule::EarlierRefund]);
        assert_eq!(failed(|_| {}, |it| it.customers_today = Some(3)), [Rule::CustomerCap]);
        assert_eq!(failed(|_| {}, |it| it.stores_today = 50), [Rule::StoreCap]);
    }

    #[test]
    fn what_is_unknown_fails() {
        let unknown =
            |it: &mut OrderRecord| *it = OrderRecord::new(it.store.clone(), it.created, it.total);
        let rules = failed(unknown, |it| {
            (it.customers_today, it.amount) = (None, Money::from_minor(1, Currency::RUB).unwrap())
        });
        assert_eq!(
            rules,
            [Rule::Amount, Rule::Payment, Rule::Risk, Rule::Carrier, Rule::CustomerCap]
        );
    }
}
