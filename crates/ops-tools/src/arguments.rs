//! Arguments that several tools take.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shopwright_domain::Email;
use shopwright_operations::{Code, Days, Edge, Page, Period};

use crate::registry::Outcome;

const DEFAULT_LIMIT: u32 = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OneOrder {
    /// As the user gave it, such as ORD-004 or #1087.
    #[schemars(length(max = 100))]
    pub(crate) order_id: String,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Paging {
    /// Default 10.
    #[schemars(range(min = 1, max = 100))]
    limit: Option<u32>,
    /// Items to skip.
    #[schemars(range(max = 100_000))]
    offset: Option<u32>,
}

/// Where a page stands in its list.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Paged {
    /// Null if the list could not be read whole.
    total: Option<i64>,
    limit: u32,
    offset: u32,
}

impl Paging {
    pub(crate) fn page(&self) -> Page {
        Page { limit: self.limit.unwrap_or(DEFAULT_LIMIT), offset: self.offset.unwrap_or(0) }
    }

    pub(crate) fn within(&self, total: Option<i64>) -> Paged {
        let Page { limit, offset } = self.page();
        Paged { total, limit, offset }
    }

    /// This page of `all`, each item as `view` shows it.
    pub(crate) fn of<T, V>(&self, all: Vec<T>, view: impl Fn(T) -> V) -> (Vec<V>, Paged) {
        let paged = self.within(Some(all.len() as i64));
        (self.page().of(all).into_iter().map(view).collect(), paged)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Dates {
    /// The first day, such as 2030-01-01.
    #[schemars(length(max = 60))]
    date_from: Option<String>,
    /// The last day, which is included.
    #[schemars(length(max = 60))]
    date_to: Option<String>,
    /// Instead of dates. "last" is the previous calendar period.
    period: Option<PeriodName>,
}

#[derive(Deserialize, JsonSchema, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum PeriodName {
    Today,
    Yesterday,
    #[serde(rename = "last_7_days")]
    Last7Days,
    #[serde(rename = "last_30_days")]
    Last30Days,
    #[serde(rename = "last_90_days")]
    Last90Days,
    ThisWeek,
    LastWeek,
    ThisMonth,
    LastMonth,
    ThisQuarter,
    LastQuarter,
    ThisYear,
    LastYear,
    AllTime,
}

impl From<PeriodName> for Days {
    fn from(name: PeriodName) -> Self {
        Self::Named(match name {
            PeriodName::Today => Period::Day(0),
            PeriodName::Yesterday => Period::Day(1),
            PeriodName::Last7Days => Period::Recent(7),
            PeriodName::Last30Days => Period::Recent(30),
            PeriodName::Last90Days => Period::Recent(90),
            PeriodName::ThisWeek => Period::Week(0),
            PeriodName::LastWeek => Period::Week(1),
            PeriodName::ThisMonth => Period::Month(0),
            PeriodName::LastMonth => Period::Month(1),
            PeriodName::ThisQuarter => Period::Quarter(0),
            PeriodName::LastQuarter => Period::Quarter(1),
            PeriodName::ThisYear => Period::Year(0),
            PeriodName::LastYear => Period::Year(1),
            PeriodName::AllTime => return Self::ALL,
        })
    }
}

impl Dates {
    /// `None` if no days are named.
    pub(crate) fn days(&self) -> Outcome<Option<Days>> {
        match (edge("dateFrom", &self.date_from)?, edge("dateTo", &self.date_to)?, self.period) {
            (None, None, period) => Ok(period.map(Days::from)),
            (first, last, None) => Ok(Some(Days::Between(first, last))),
            _ => Err(Code::InvalidArguments.because("Give period or dates, not both.")),
        }
    }
}

pub(crate) fn edge(name: &str, written: &Option<String>) -> Outcome<Option<Edge>> {
    let edge = written.as_deref().map(str::parse).transpose();
    edge.map_err(|problem| Code::InvalidArguments.because(format!("{name} {problem}.")))
}

/// In lower case.
pub(crate) fn email(written: &str) -> Outcome<String> {
    let problem =
        "email must be a whole, unmasked address. For a name, use search_orders with customer.";
    written
        .parse()
        .map(|email: Email| email.lowercased())
        .map_err(|_| Code::InvalidArguments.because(problem))
}
