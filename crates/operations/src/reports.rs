//! Sums over orders, for the store or for one customer.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use futures_util::future::try_join_all;
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use rust_decimal::Decimal;
use shopwright_domain::{
    Currency, Money, OrderQuery, OrderRecord, OrderStatus, PersonName, StoreId,
};

use crate::{
    Answer, Days, Desk, OpsError, StaffStore,
    scan::{Tally, gaps},
};

/// Sums in one currency. A refund counts on the day of its order. A cancelled order counts in
/// `gross` only as far as it was refunded, so it adds nothing to [`Self::net`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Totals {
    /// Orders that are not cancelled.
    pub orders: u64,
    /// Orders that are.
    pub cancelled: u64,
    /// What was sold.
    pub gross: Money,
    /// What of that was paid back.
    pub refunded: Money,
}

/// How much of one thing was sold.
#[derive(Debug, Clone, PartialEq)]
pub struct Bought {
    /// The store that sold it.
    pub store: StoreId,
    /// Its stock-keeping unit.
    pub sku: Option<String>,
    /// Its name in the newest order.
    pub name: String,
    /// How many units.
    pub quantity: Decimal,
    /// For how much.
    pub revenue: Money,
    /// When it last was.
    pub last_at: Timestamp,
}

/// What was sold in some days.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sales {
    /// The sums of each day that had orders, by the code of their currency.
    pub days: BTreeMap<(Date, &'static str), Totals>,
    /// Everything that was sold, the most units first.
    pub goods: Vec<Bought>,
    /// The first and the last day that were asked about, in the first store's time zone.
    pub span: [Option<Date>; 2],
    /// The customer of the newest order.
    pub customer: Option<PersonName>,
}

impl Totals {
    fn zero(currency: Currency) -> Self {
        Self {
            orders: 0,
            cancelled: 0,
            gross: Money::zero(currency),
            refunded: Money::zero(currency),
        }
    }

    fn add(&mut self, other: Self) -> Result<(), OpsError> {
        self.orders += other.orders;
        self.cancelled += other.cancelled;
        self.gross = self.gross.plus(other.gross)?;
        self.refunded = self.refunded.plus(other.refunded)?;
        Ok(())
    }

    /// What stayed with the store.
    pub fn net(self) -> Money {
        self.gross.minus(self.refunded).unwrap_or(Money::zero(self.gross.currency()))
    }
}

impl Sales {
    /// The sums of all days, for each currency.
    pub fn totals(&self) -> Result<Vec<Totals>, OpsError> {
        let mut all = BTreeMap::new();
        for ((_, code), day) in &self.days {
            all.entry(code).or_insert(Totals::zero(day.gross.currency())).add(*day)?;
        }
        Ok(all.into_values().collect())
    }

    fn count(&mut self, day: Date, totals: Totals) -> Result<(), OpsError> {
        let currency = totals.gross.currency();
        self.days.entry((day, currency.code())).or_insert(Totals::zero(currency)).add(totals)
    }
}

/// One store's sales while they are summed.
struct Ledger {
    zone: TimeZone,
    sales: Sales,
    /// By SKU, or else by name.
    goods: HashMap<(String, Currency), Bought>,
}

impl Tally for Ledger {
    fn add(&mut self, order: OrderRecord, refunded: Money) -> Result<(), OpsError> {
        let is_sold = order.status != OrderStatus::Cancelled;
        let gross = if is_sold { order.total } else { refunded };
        let totals =
            Totals { orders: is_sold.into(), cancelled: (!is_sold).into(), gross, refunded };
        self.sales.count(self.zone.to_datetime(order.created).date(), totals)?;
        self.sales.customer = self.sales.customer.take().or(order.customer.name);
        for item in order.items.into_iter().filter(|_| is_sold) {
            let currency = item.price.currency();
            let revenue = item.price.share(item.quantity, Decimal::ONE)?;
            let key = (item.sku.as_ref().unwrap_or(&item.name).clone(), currency);
            let bought = self.goods.entry(key).or_insert_with(|| Bought {
                store: order.store.clone(),
                sku: item.sku,
                name: item.name,
                quantity: Decimal::ZERO,
                revenue: Money::zero(currency),
                last_at: order.created,
            });
            bought.quantity = bought.quantity.saturating_add(item.quantity);
            bought.revenue = bought.revenue.plus(revenue)?;
            bought.last_at = bought.last_at.max(order.created);
        }
        Ok(())
    }
}

impl Desk {
    /// What was sold in `days`: to everyone, or to the customer whose lower-case address is `email`.
    pub async fn sales(
        &self,
        days: Days,
        email: Option<String>,
        store: Option<&str>,
    ) -> Result<Answer<Sales>, OpsError> {
        let stores = self.stores_named(store)?;
        let query = &OrderQuery { email, ..OrderQuery::default() };
        let of_store = async |store: &StaffStore| {
            let zone = store.store.time_zone.clone();
            let query = days.narrow(query, &zone, self.database.now())?;
            let last = query
                .before
                .and_then(|before| before.checked_sub(jiff::SignedDuration::from_micros(1)).ok());
            let span = [query.from, last].map(|edge| edge.map(|it| zone.to_datetime(it).date()));
            let ledger =
                Ledger { zone, sales: Sales { span, ..Sales::default() }, goods: HashMap::new() };
            self.scan(store, &query, ledger).await
        };
        let parts = try_join_all(Vec::from_iter(stores.iter().copied().map(of_store))).await?;
        let span = parts.first().map(|(ledger, _)| ledger.sales.span).unwrap_or_default();
        let mut all = Sales { span, ..Sales::default() };
        let mut coverages = Vec::new();
        for (Ledger { sales, goods, .. }, coverage) in parts {
            sales.days.into_iter().try_for_each(|((day, _), totals)| all.count(day, totals))?;
            all.customer = all.customer.or(sales.customer);
            all.goods.extend(goods.into_values());
            coverages.push(coverage);
        }
        all.goods.sort_by(|a, b| {
            let rank = |it: &Bought| (Reverse(it.quantity), Reverse(it.revenue.minor()));
            rank(a).cmp(&rank(b)).then_with(|| (&a.name, &a.sku).cmp(&(&b.name, &b.sku)))
        });
        Ok(Answer { value: all, gaps: gaps(coverages)? })
    }
}
