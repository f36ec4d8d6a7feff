//! One pass over a feed, and the settings that it reads with.

use std::io;

use jiff::{Timestamp, tz::TimeZone};
use shopwright_domain::{CatalogEntry, Currency, LinkTemplate, StoreId};

/// What a feed does not say about itself.
#[derive(Debug, Clone)]
pub struct FeedSettings {
    /// The store that its products belong to.
    pub store: StoreId,
    /// The currency of prices that name none.
    pub currency: Currency,
    /// The time zone of dates that name none.
    pub time_zone: TimeZone,
    /// CommerceML: the name or id of the price type that shoppers pay.
    pub price_type: Option<String>,
    /// The page of a product for which the feed gives none.
    pub product_link: Option<LinkTemplate>,
}

impl FeedSettings {
    /// Dates in UTC, and no links but the feed's own.
    pub fn new(store: StoreId, currency: Currency) -> Self {
        Self { store, currency, time_zone: TimeZone::UTC, price_type: None, product_link: None }
    }
}

pub(crate) struct Pass<'a> {
    pub(crate) settings: &'a FeedSettings,
    /// What sale periods are judged by.
    pub(crate) now: Timestamp,
    pub(crate) emit: &'a mut dyn FnMut(CatalogEntry) -> io::Result<()>,
}
