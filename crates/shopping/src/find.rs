//! Searching as one shopper: with their preferences and language, and with numbered results.

use std::{
    hash::{Hash, Hasher},
    sync::atomic::Ordering,
};

use data_encoding::BASE32_DNSSEC;
use jiff::Timestamp;
use shopwright_domain::{Customer, StoreId, text};
use shopwright_preferences::{Enrichment, Key, Preference, Profile};
use shopwright_search::{Intent, Match, Meaning, Request, Results, Vector};
use shopwright_storage::{Choice, ResultPage};
use xxhash_rust::xxh3::Xxh3;

use crate::{
    Code, Language, Message, Shop, ShopError, Shopper, catalog::Snapshot, error::blocking,
    message::list, personalize, profile::language_of,
};

/// Another process may change the profile during a search, which is then run again.
const ATTEMPTS: usize = 4;
/// The words that it takes to leave a language once it is spoken: "ok" or "Nike Air" do not.
const WORDS_TO_SWITCH: u32 = 2;
/// Up to here a search takes less time than handing it to another thread.
const LARGEST_INLINE_CATALOG: usize = 100_000;
const LONGEST_MISS: usize = 100;
const CATEGORIES_WHEN_EMPTY: usize = 24;

/// A page of search results whose choice numbers the shopper can refer to later.
#[derive(Debug, Clone)]
pub struct Found {
    /// Names this page in [`ProductRef::Choice`](crate::ProductRef::Choice).
    pub search_id: String,
    /// The hits. The first one's choice number is the request's offset plus one.
    pub results: Results,
    /// The language to answer in.
    pub language: Language,
    /// The preferences that shaped the results.
    pub applied: Vec<Preference>,
    /// The preferences that were dropped because nothing met them.
    pub relaxed: Vec<Key>,
    /// Which kind of search it was.
    pub mode: SearchMode,
    /// Some catalog could not be refreshed; `notices` says which.
    pub stale: bool,
    /// If nothing was found: what is sold.
    pub categories: Vec<String>,
    /// What the shopper should know about these results.
    pub notices: Vec<Message>,
}

/// Whether a search takes the shopper's preferences into account.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Personal {
    /// Those that fit are applied.
    WithPreferences,
    /// Likewise, except for these.
    WithoutSome(Vec<Key>),
    /// None is applied.
    WithoutPreferences,
}

/// What a search went by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SearchMode {
    /// Words alone.
    Keyword,
    /// Words and meaning.
    Hybrid,
}

impl Shop {
    /// Searches, and remembers which product each choice number stands for.
    pub async fn search(
        &self,
        shopper: &Shopper,
        request: &Request,
        personal: Personal,
    ) -> Result<Found, ShopError> {
        if request.min_price.zip(request.max_price).is_some_and(|(min, max)| min > max) {
            return Err(Code::InvalidArguments.because(message!("price_bounds_crossed")));
        }
        let snapshot = self.snapshot().await?;
        for _ in 0..ATTEMPTS {
            let cached = self.cached_profile(shopper).await?;
            let (profile, revision) = &*cached;
            let mut found = self.search_as(&snapshot, request, profile, &personal).await?;
            let page = self.page(request, &found.results);
            if !self.storage.save_page(&shopper.id, *revision, &page).await? {
                self.recent_shoppers.drop_profile(shopper);
                continue;
            }
            found.search_id = format!(
                "s{}",
                BASE32_DNSSEC.encode_display(&page.made_at.as_microsecond().to_le_bytes())
            );
            if let Some(spoken) = newly_spoken(profile, &found.results.intent) {
                let speak = |profile: &mut Profile| {
                    profile.spoken_language = spoken;
                    language_of(profile)
                };
                found.language = self.change_profile(shopper, speak).await?;
            }
            if found.results.total == 0
                && found.results.near_misses.is_empty()
                && request.offset == 0
            {
                self.count_miss(request).await?;
            }
            return Ok(found);
        }
        Err(Code::TryAgain.because(message!("server_fault")))
    }

    /// The staff read these, so a query that may hold a contact detail is left out.
    async fn count_miss(&self, request: &Request) -> Result<(), ShopError> {
        let query = text::line(&request.query, LONGEST_MISS).to_lowercase();
        if !query.is_empty() && Customer::default().redact(&query) == query {
            self.storage.count_miss(request.store.as_ref(), query, Timestamp::now()).await?;
        }
        Ok(())
    }

    async fn search_as(
        &self,
        snapshot: &Snapshot,
        request: &Request,
        profile: &Profile,
        personal: &Personal,
    ) -> Result<Found, ShopError> {
        let language = profile.language(Timestamp::now()).map(String::from);
        let request = &Request { language, ..request.clone() };
        let mut enrichment = match personal {
            Personal::WithPreferences => {
                personalize::enrichment(&snapshot.index, request, profile, &[])?
            }
            Personal::WithoutSome(keys) => {
                personalize::enrichment(&snapshot.index, request, profile, keys)?
            }
            Personal::WithoutPreferences => Enrichment::default(),
        };
        let mut keywords_only = match (&self.settings.embedder, &snapshot.vectors) {
            (None, _) => Some(message!("keywords_only_off")),
            (_, None) if snapshot.embedder_is_down => Some(message!("keywords_only_unavailable")),
            (_, None) => Some(message!("keywords_only_preparing")),
            (_, Some(_)) => None,
        };
        let (mut vector, mut relaxed) = (None, Vec::new());
        let results = loop {
            let results = self
                .run(
                    snapshot,
                    &personalize::enriched(request, &enrichment, profile),
                    vector.clone(),
                )
                .await?;
            if let (Some(embedder), Some(text), None) =
                (&self.settings.embedder, &results.text_to_embed, &keywords_only)
            {
                match embedder.embed_query(text).await {
                    Ok(floats) => {
                        vector = Some(Vector::from_floats(&floats));
                        continue;
                    }
                    Err(error) => tracing::warn!("a search went by keywords only: {error}"),
                }
                keywords_only = Some(message!("keywords_only_unavailable"));
            }
            match personalize::relax(&mut enrichment, &results) {
                Some(filter) => relaxed.push(filter.key),
                None => break results,
            }
        };
        let stores =
            || self.stores.keys().filter(|id| request.store.as_ref().is_none_or(|s| s == *id));
        let staleness = snapshot.staleness(stores());
        let dropped = (!relaxed.is_empty())
            .then(|| message!("preferences_relaxed", keys = list(relaxed.iter().map(Key::as_str))));
        Ok(Found {
            search_id: String::new(),
            language: language_of(profile),
            applied: personalize::applied(enrichment, &results),
            relaxed,
            mode: if keywords_only.is_some() { SearchMode::Keyword } else { SearchMode::Hybrid },
            stale: !staleness.is_empty(),
            categories: if results.total == 0 {
                what_is_sold(snapshot, stores())
            } else {
                Vec::new()
            },
            notices: dropped
                .into_iter()
                .chain(verdict(request, &results))
                .chain(staleness)
                .chain(keywords_only)
                .collect(),
            results,
        })
    }

    async fn run(
        &self,
        snapshot: &Snapshot,
        request: &Request,
        query: Option<Vector>,
    ) -> Result<Results, ShopError> {
        let min_similarity = self.settings.min_similarity;
        // A query's own vector is compared with every product's.
        let is_quick = snapshot.index.len() <= LARGEST_INLINE_CATALOG && query.is_none();
        let search = move |snapshot: &Snapshot, request: &Request| {
            let vectors = snapshot.vectors.as_deref();
            let meaning =
                vectors.map(|vectors| Meaning { vectors, query: query.as_ref(), min_similarity });
            Ok(snapshot.index.search_with(request, meaning, &snapshot.reserved)?)
        };
        if is_quick {
            return search(snapshot, request);
        }
        let (snapshot, request) = (snapshot.clone(), request.clone());
        blocking(move || search(&snapshot, &request)).await
    }

    fn page(&self, request: &Request, results: &Results) -> ResultPage {
        let now = Timestamp::now().as_microsecond();
        let later = |last: i64| now.max(last + 1);
        let made_at = later(self.last_search.update(Ordering::Relaxed, Ordering::Relaxed, later));
        let mut query_digest = Xxh3::new();
        Request { offset: 0, limit: 0, ..request.clone() }.hash(&mut query_digest);
        let for_someone_else = results.intent.for_someone_else;
        ResultPage {
            made_at: Timestamp::from_microsecond(made_at).unwrap_or(Timestamp::MAX),
            query_digest: query_digest.finish().cast_signed(),
            first_choice: u32::try_from(request.offset).unwrap_or(u32::MAX).saturating_add(1),
            choices: results
                .hits
                .iter()
                .map(|hit| Choice(hit.id, hit.options.clone(), for_someone_else))
                .collect(),
        }
    }
}

/// The shopper's spoken language, if the query clearly changes it. The default is kept as none, so
/// that most shoppers' searches write no profile.
fn newly_spoken(profile: &Profile, intent: &Intent) -> Option<Option<String>> {
    let needed = if profile.spoken_language.is_some() { WORDS_TO_SWITCH } else { 1 };
    let spoken = Some(intent.language).filter(|code| *code != Language::default().code());
    (intent.language_evidence >= needed && spoken != profile.spoken_language.as_deref())
        .then(|| spoken.map(String::from))
}

/// When the page that [`Found::search_id`] names was made.
pub(crate) fn time_of_search(search_id: &str) -> Option<Timestamp> {
    let bytes = BASE32_DNSSEC.decode(search_id.trim().strip_prefix('s')?.as_bytes()).ok()?;
    Timestamp::from_microsecond(i64::from_le_bytes(bytes.try_into().ok()?)).ok()
}

fn verdict(request: &Request, results: &Results) -> Option<Message> {
    if results.total == 0 && results.near_misses.is_empty() {
        let is_scoped = request.brand.is_some() || request.category.is_some();
        Some(if is_scoped { message!("nothing_with_filters") } else { message!("nothing_found") })
    } else if results.total == 0 {
        Some(message!("nothing_within_limits"))
    } else if results.hits.is_empty() {
        Some(message!("past_last_page", total = results.total))
    } else {
        results
            .hits
            .iter()
            .all(|hit| hit.matched > Match::AllWords)
            .then(|| message!("no_full_match"))
    }
}

/// The deepest level of categories that still fits in a short list.
fn what_is_sold<'a>(snapshot: &Snapshot, stores: impl Iterator<Item = &'a StoreId>) -> Vec<String> {
    let paths: Vec<&[String]> =
        stores.flat_map(|s| snapshot.index.categories(s)).map(|(path, _)| path).collect();
    let level = |depth: usize| {
        paths.iter().map(|path| &path[..depth.min(path.len())]).collect::<indexmap::IndexSet<_>>()
    };
    let fitting = [3, 2].map(level).into_iter().find(|level| level.len() <= CATEGORIES_WHEN_EMPTY);
    let paths = fitting.unwrap_or_else(|| level(1)).into_iter().take(CATEGORIES_WHEN_EMPTY);
    paths.map(|path| path.join(" > ")).collect()
}
