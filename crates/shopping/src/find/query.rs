//! The part of a search that runs on the index, off the async runtime.

use indexmap::IndexSet;
use jiff::Timestamp;
use shopwright_domain::StoreId;
use shopwright_indexer::Contents;
use shopwright_preferences::{Enrichment, Key, Preference};
use shopwright_search::{Index, IndexError, Meaning, Request, Results, Vector};

use super::Personal;
use crate::{personalize, visitors::CachedProfile};

const CATEGORIES_WHEN_EMPTY: usize = 24;

pub(super) struct Query {
    pub(super) request: Request,
    pub(super) profile: CachedProfile,
    pub(super) personal: Personal,
    /// The stores that it is about.
    pub(super) stores: Vec<StoreId>,
    pub(super) min_similarity: f32,
    pub(super) now: Timestamp,
}

/// What there is of a query's own vector.
pub(super) enum QueryVector {
    /// The search ends early if it wants one.
    OnRequest,
    Made(Vector),
    Unavailable,
}

pub(super) struct Answer {
    pub(super) results: Results,
    pub(super) applied: Vec<Preference>,
    pub(super) relaxed: Vec<Key>,
    pub(super) categories: Vec<String>,
}

impl Query {
    pub(super) fn run(
        &self,
        contents: &Contents,
        vector: &QueryVector,
    ) -> Result<Answer, IndexError> {
        let Self { request, now, min_similarity, .. } = self;
        let (profile, _) = &*self.profile;
        let index = &contents.index;
        let mut enrichment = match &self.personal {
            Personal::WithPreferences => {
                personalize::enrichment(index, request, profile, &[], *now)?
            }
            Personal::WithoutSome(keys) => {
                personalize::enrichment(index, request, profile, keys, *now)?
            }
            Personal::WithoutPreferences => Enrichment::default(),
        };
        let query = if let QueryVector::Made(vector) = vector { Some(vector) } else { None };
        let mut relaxed = Vec::new();
        let results = loop {
            let meaning = contents.vectors().map(|vectors| Meaning {
                vectors,
                query,
                min_similarity: *min_similarity,
            });
            let enriched = personalize::enriched(request, &enrichment, profile, *now);
            let results = index.search_with(&enriched, meaning, &contents.reserved)?;
            if matches!(vector, QueryVector::OnRequest) && results.text_to_embed.is_some() {
                break results;
            }
            match personalize::relax(&mut enrichment, &results) {
                Some(filter) => relaxed.push(filter.key),
                None => break results,
            }
        };
        let categories =
            if results.total == 0 { what_is_sold(index, &self.stores) } else { Vec::new() };
        Ok(Answer {
            applied: personalize::applied(enrichment, &results),
            relaxed,
            categories,
            results,
        })
    }
}

/// The deepest level of categories that still fits in a short list.
fn what_is_sold(index: &Index, stores: &[StoreId]) -> Vec<String> {
    let paths = Vec::from_iter(
        stores.iter().flat_map(|store| index.categories(store)).map(|(path, _)| path),
    );
    let level = |depth: usize| {
        IndexSet::<_>::from_iter(paths.iter().map(|path| &path[..depth.min(path.len())]))
    };
    let fitting = [3, 2].map(level).into_iter().find(|level| level.len() <= CATEGORIES_WHEN_EMPTY);
    let paths = fitting.unwrap_or_else(|| level(1)).into_iter().take(CATEGORIES_WHEN_EMPTY);
    paths.map(|path| path.join(" > ")).collect()
}
