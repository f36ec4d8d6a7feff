//! Keeps the pages that a shopper was shown, so that a choice number means something later.

use std::{
    hash::{Hash, Hasher},
    sync::atomic::Ordering,
};

use data_encoding::BASE32_DNSSEC;
use jiff::Timestamp;
use shopwright_search::{Hit, Request, Results};
use shopwright_storage::{Choice, ResultPage, StorageError};
use xxhash_rust::xxh3::Xxh3;

use crate::{identity::Shopper, shop::Shop};

pub(super) fn id_of(page: &ResultPage) -> String {
    format!("s{}", BASE32_DNSSEC.encode_display(&page.made_at.as_microsecond().to_le_bytes()))
}

/// When the page with this id was made.
pub(crate) fn time_of_search(search_id: &str) -> Option<Timestamp> {
    let bytes = BASE32_DNSSEC.decode(search_id.trim().strip_prefix('s')?.as_bytes()).ok()?;
    Timestamp::from_microsecond(i64::from_le_bytes(bytes.try_into().ok()?)).ok()
}

impl Shop {
    pub(super) fn page(&self, request: &Request, results: &Results) -> ResultPage {
        let now = self.storage.now().as_microsecond();
        let later = |last: i64| now.max(last + 1);
        let made_at = later(self.last_search.update(Ordering::Relaxed, Ordering::Relaxed, later));
        let mut query_digest = Xxh3::new();
        Request { offset: 0, limit: 0, ..request.clone() }.hash(&mut query_digest);
        let for_someone_else = results.intent.for_someone_else;
        let choice =
            |hit: &Hit| Choice { product: hit.id, options: hit.options.clone(), for_someone_else };
        ResultPage {
            made_at: Timestamp::from_microsecond(made_at).unwrap_or(Timestamp::MAX),
            query_digest: query_digest.finish().cast_signed(),
            first_choice: u32::try_from(request.offset).unwrap_or(u32::MAX).saturating_add(1),
            choices: results.hits.iter().chain(&results.closest).map(choice).collect(),
        }
    }

    /// Says whether the search still holds, which it does not if the profile has changed.
    pub(super) async fn save_page(
        &self,
        shopper: &Shopper,
        profile_revision: i64,
        page: &ResultPage,
    ) -> Result<bool, StorageError> {
        let unsaved = &self.visitors.with_unsaved_page;
        let saved = match self.storage.save_page(&shopper.id, profile_revision, page).await {
            // The shopper may have no row yet, or no longer.
            Ok(false) => {
                self.visitors.drop_profile(&shopper.id);
                self.storage
                    .touch_shopper(&shopper.id, shopper.is_guest(), self.storage.now())
                    .await
                    .map(|()| false)
            }
            saved => saved,
        };
        if saved.is_err() {
            unsaved.insert(shopper.id.clone(), ());
        } else if unsaved.contains_key(&shopper.id) {
            unsaved.invalidate(&shopper.id);
        }
        saved
    }
}
