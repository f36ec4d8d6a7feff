//! Spans of days, which begin and end in each store's own time zone.

use std::str::FromStr;

use jiff::{
    Timestamp, ToSpan,
    civil::{Date, DateTime},
    tz::TimeZone,
};
use shopwright_domain::OrderQuery;

use crate::{Code, OpsError};

/// One end of a span.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    /// The whole of this day.
    Day(Date),
    /// This time by the store's clock.
    Local(DateTime),
    /// This instant.
    Instant(Timestamp),
}

impl FromStr for Edge {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let local = || {
            if text.contains(':') {
                text.parse().map(Self::Local)
            } else {
                text.parse().map(Self::Day)
            }
        };
        let dotted = |_| {
            Date::strptime("%d.%m.%Y", text)
                .or_else(|_| Date::strptime("%Y/%m/%d", text))
                .map(Self::Day)
        };
        let edge = text.parse().map(Self::Instant).or_else(|_| local()).or_else(dotted).ok();
        let is_plausible = |edge: &Self| {
            (1900..9000).contains(&TimeZone::UTC.to_datetime(edge.start(&TimeZone::UTC)).year())
        };
        edge.filter(is_plausible)
            .ok_or("must be a date like 2030-01-31, or a time like 2030-01-31T09:00:00Z")
    }
}

impl Edge {
    pub(crate) fn start(self, zone: &TimeZone) -> Timestamp {
        let local = match self {
            Self::Instant(instant) => return instant,
            Self::Day(day) => day.into(),
            Self::Local(time) => time,
        };
        zone.to_timestamp(local).unwrap_or(Timestamp::MAX)
    }

    /// The first instant that is past it.
    fn end(self, zone: &TimeZone) -> Timestamp {
        match self {
            Self::Day(day) => Self::Day(day.saturating_add(1.day())).start(zone),
            time => time.start(zone).checked_add(1.microsecond()).unwrap_or(Timestamp::MAX),
        }
    }
}

/// A span that is named from today. A week begins on Monday.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Period {
    /// The day this many days ago.
    Day(i8),
    /// The last this many days, today included.
    Recent(i16),
    /// The calendar week this many weeks ago.
    Week(i8),
    /// The calendar month this many months ago.
    Month(i8),
    /// The calendar quarter this many quarters ago.
    Quarter(i8),
    /// The calendar year this many years ago.
    Year(i8),
}

impl Period {
    fn days(self, today: Date) -> (Date, Date) {
        let months = |count: i8, ago: i8| {
            let back = i32::from((today.month() - 1) % count) + i32::from(count) * i32::from(ago);
            (today.first_of_month().saturating_sub(back.months()), count.months())
        };
        let (first, length) = match self {
            Self::Day(ago) => (today.saturating_sub(ago.days()), 1.day()),
            Self::Recent(days) => (today.saturating_sub((days - 1).days()), days.days()),
            Self::Week(ago) => (
                today.saturating_sub(ago.weeks().days(today.weekday().to_monday_zero_offset())),
                1.week(),
            ),
            Self::Month(ago) => months(1, ago),
            Self::Quarter(ago) => months(3, ago),
            Self::Year(ago) => months(12, ago),
        };
        (first, first.saturating_add(length).saturating_sub(1.day()))
    }
}

/// The days that a question is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Days {
    /// From the one to the other, both included. Either may be open.
    Between(Option<Edge>, Option<Edge>),
    /// Those of a period.
    Named(Period),
}

impl Days {
    /// Every day.
    pub const ALL: Self = Self::Between(None, None);

    /// `query`, within these days in `zone`.
    pub(crate) fn narrow(
        self,
        query: &OrderQuery,
        zone: &TimeZone,
        now: Timestamp,
    ) -> Result<OrderQuery, OpsError> {
        let (first, last) = match self {
            Self::Between(first, last) => (first, last),
            Self::Named(period) => {
                let (first, last) = period.days(zone.to_datetime(now).date());
                (Some(Edge::Day(first)), Some(Edge::Day(last)))
            }
        };
        let from = first.map(|edge| edge.start(zone));
        let before = last.map(|edge| edge.end(zone));
        if from.zip(before).is_some_and(|(from, before)| from >= before) {
            return Err(Code::InvalidArguments.because("dateFrom is after dateTo. Swap them."));
        }
        Ok(OrderQuery { from, before, ..query.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_are_counted_back_across_the_new_year() {
        for (period, expected) in [
            (Period::Day(1), "2030-01-01 2030-01-01"),
            (Period::Recent(7), "2029-12-27 2030-01-02"),
            (Period::Week(1), "2029-12-24 2029-12-30"),
            (Period::Month(1), "2029-12-01 2029-12-31"),
            (Period::Quarter(0), "2030-01-01 2030-03-31"),
            (Period::Quarter(1), "2029-10-01 2029-12-31"),
            (Period::Year(1), "2029-01-01 2029-12-31"),
        ] {
            let (first, last) = period.days(jiff::civil::date(2030, 1, 2));
            assert_eq!(format!("{first} {last}"), expected);
        }
    }
}
