//! An immutable index of a catalog: postings in tantivy, and a table of listings beside them.

mod builder;
mod keywords;
mod kinds;
mod listings;
mod vocabulary;

use std::{fs, io, path::Path};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use shopwright_domain::{Currency, Product, StoreId};
use smallvec::SmallVec;
use xxhash_rust::xxh3::Xxh3;

pub use self::builder::IndexBuilder;
pub(crate) use self::{
    keywords::{Field, Keywords, Postings, fact_term, own_kind_term, pair_term},
    kinds::{Name, classify},
    listings::{Details, Listing, Listings, Nature, Offer, OptionValue, offer_order},
    vocabulary::Vocabulary,
};
use crate::{
    intent::Catalog,
    language::{Lexicon, Phrases, Reading},
    token::{self, Token, tokenize},
};

/// Raise it when what is indexed, or how, changes.
const LAYOUT: &str = "4";
const TABLES_FILE: &str = "tables.bin";

/// A searchable catalog. To change it, build another.
pub struct Index {
    pub(crate) keywords: Keywords,
    pub(crate) listings: Listings,
    pub(crate) vocabulary: Vocabulary,
    brand_names: Phrases<()>,
    /// The places of the brands that differ only in case and punctuation.
    brands_by_key: HashMap<String, Vec<u32>>,
}

/// What is kept beside the postings.
#[derive(Serialize, Deserialize)]
struct Tables {
    listings: Listings,
    vocabulary: Vocabulary,
}

/// An index could not be written or read.
#[derive(Debug, thiserror::Error)]
#[error("the search index failed: {0}")]
pub struct IndexError(#[from] io::Error);

impl From<tantivy::TantivyError> for IndexError {
    fn from(error: tantivy::TantivyError) -> Self {
        Self(io::Error::other(error))
    }
}

impl Index {
    /// An index of `products`, held in memory.
    pub fn from_products(products: &[Product]) -> Result<Self, IndexError> {
        let mut builder = IndexBuilder::in_memory()?;
        builder.add(products)?;
        builder.finish()
    }

    /// Opens what [`IndexBuilder::in_folder`] wrote under the same [`Self::format`].
    pub fn open(folder: &Path) -> Result<Self, IndexError> {
        let tables = postcard::from_bytes(&fs::read(folder.join(TABLES_FILE))?);
        Self::new(&tantivy::Index::open_in_dir(folder)?, tables.map_err(io::Error::other)?)
    }

    /// Identifies the code and the language files that an index on disk depends on.
    pub fn format() -> u64 {
        let mut digest = Xxh3::new();
        let parts = [LAYOUT, env!("CARGO_PKG_VERSION")].into_iter().chain(Lexicon::files());
        parts.for_each(|part| digest.update(part.as_bytes()));
        digest.digest()
    }

    fn new(postings: &tantivy::Index, tables: Tables) -> Result<Self, IndexError> {
        let Tables { listings, vocabulary } = tables;
        let mut brand_names = Phrases::default();
        let mut brands_by_key: HashMap<String, Vec<u32>> = HashMap::default();
        for (brand, place) in listings.brands.iter().zip(0..) {
            brands_by_key.entry(token::key(brand, "")).or_default().push(place);
            brand_names.insert(tokenize(brand).into_iter().map(|token| token.text), ());
        }
        Ok(Self {
            keywords: Keywords::open(postings)?,
            listings,
            vocabulary,
            brand_names,
            brands_by_key,
        })
    }

    /// The stems of `token` in each of the ways that the catalog is read, without repeats.
    pub(crate) fn stems(&self, token: &Token) -> SmallVec<[String; 1]> {
        let mut stems =
            SmallVec::from_iter(self.readings().iter().map(|it| it.stem(token).into_owned()));
        stems.sort_unstable();
        stems.dedup();
        stems
    }

    pub(crate) fn brands_named(&self, key: &str) -> &[u32] {
        self.brands_by_key.get(key).map_or(&[], Vec::as_slice)
    }

    /// How many products it holds.
    pub fn len(&self) -> usize {
        self.listings.rows.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.listings.rows.is_empty()
    }

    /// The category paths of `store` with their number of products, the largest first.
    pub fn categories(&self, store: &StoreId) -> Vec<(&[String], u32)> {
        let Some(store) = self.listings.stores.get_index_of(store) else { return Vec::new() };
        let counts =
            self.listings.category_sizes.iter().filter(|((of, _), _)| *of as usize == store);
        let mut categories: Vec<(&[String], u32)> = counts
            .map(|((_, category), count)| {
                (&self.listings.categories[*category as usize][..], *count)
            })
            .collect();
        categories.sort_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
        categories
    }

    /// The origins of its pictures, such as `https://cdn.example`, the commonest first.
    pub fn image_origins(&self) -> Vec<&str> {
        let mut origins = Vec::from_iter(&self.listings.image_origins);
        origins.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        origins.into_iter().map(|(origin, _)| origin.as_str()).collect()
    }

    /// How many texts [`Vectors`](crate::Vectors) has places for.
    pub fn text_count(&self) -> usize {
        self.len() + self.vocabulary.embedded_count()
    }

    /// The texts to embed: one for each product, then the words of their names. With those, most
    /// queries get their vector without running the encoder.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        (0..self.text_count()).map(|place| self.text(place))
    }

    /// The text at `place` among [`Self::texts`]; empty past their end.
    pub fn text(&self, place: usize) -> String {
        match place.checked_sub(self.len()) {
            None => self.listings.text_of(place),
            Some(word) => self.vocabulary.embedded_word(word).unwrap_or_default().into(),
        }
    }
}

impl Catalog for Index {
    fn brand_at(&self, tokens: &[Token]) -> Option<usize> {
        self.brand_names
            .matches(tokens, |place| &tokens[place].text)
            .next()
            .map(|(_, length)| length)
    }

    fn has_pair(&self, first: &Token, second: &Token) -> bool {
        let pair = |reading: &Reading| pair_term(first, second, &reading.stem(second));
        self.readings().iter().any(|reading| self.keywords.has(Field::Pairs, &pair(reading)))
    }

    fn uses(&self, currency: Currency) -> bool {
        self.listings.currencies.contains(&currency)
    }

    fn readings(&self) -> &[Reading] {
        &self.listings.readings
    }
}
