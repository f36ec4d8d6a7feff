//! What this process remembers of shoppers, so that browsing needs few reads and no write.

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;
use shopwright_domain::ShopperId;
use shopwright_preferences::Profile;

/// Short, since another process may forget a guest.
const CHECKED_FOR: Duration = Duration::from_mins(1);
const MOST_CHECKED: u64 = 500;
const UNSAVED_FOR: Duration = Duration::from_hours(24);
const MOST_UNSAVED: u64 = 10_000;

/// The impersonal part of a profile, with its revision.
pub(crate) type CachedProfile = Arc<(Profile, i64)>;

pub(crate) struct Visitors {
    /// Shoppers who were found in the database lately.
    checked: Cache<ShopperId, Option<CachedProfile>>,
    /// New shoppers, until a call of theirs succeeds and the database takes a write.
    pub(crate) unsaved: Cache<ShopperId, ()>,
    /// Shoppers whose latest page of results the database did not take.
    pub(crate) with_unsaved_page: Cache<ShopperId, ()>,
}

impl Visitors {
    pub(crate) fn new() -> Self {
        let unsaved =
            || Cache::builder().max_capacity(MOST_UNSAVED).time_to_live(UNSAVED_FOR).build();
        Self {
            checked: Cache::builder().max_capacity(MOST_CHECKED).time_to_live(CHECKED_FOR).build(),
            unsaved: unsaved(),
            with_unsaved_page: unsaved(),
        }
    }

    pub(crate) fn is_checked(&self, shopper: &ShopperId) -> bool {
        self.checked.get(shopper).is_some()
    }

    pub(crate) fn mark_checked(&self, shopper: &ShopperId) {
        self.checked.insert(shopper.clone(), None);
    }

    pub(crate) fn profile(&self, shopper: &ShopperId) -> Option<CachedProfile> {
        self.checked.get(shopper).flatten()
    }

    pub(crate) fn keep_profile(&self, shopper: &ShopperId, profile: CachedProfile) {
        self.checked.insert(shopper.clone(), Some(profile));
    }

    pub(crate) fn drop_profile(&self, shopper: &ShopperId) {
        self.checked.invalidate(shopper);
    }
}
