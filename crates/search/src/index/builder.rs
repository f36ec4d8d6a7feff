//! Turns products into an index.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use foldhash::HashMap;
use shopwright_domain::{Product, StoreId};
use tantivy::{IndexWriter, TantivyDocument, merge_policy::NoMergePolicy};

use super::{
    Field, Index, IndexError, Listings, TABLES_FILE, Tables, fact_term, keywords,
    kinds::{self, Name},
    own_kind_term, pair_term,
    vocabulary::WordCounts,
};
use crate::{
    language::{Concept, Mention, Reading, Role},
    measure::Measure,
    token::{self, Gap, Kind, Token, tokenize},
};

const WRITER_MEMORY: usize = 128 << 20;
/// A store's language is told from this many of its products.
const LANGUAGE_SAMPLE: usize = 200;
const CODE_ATTRIBUTES: [&str; 8] = ["barcode", "ean", "gtin", "isbn", "model", "mpn", "sku", "upc"];

/// Builds an [`Index`] from products that arrive in batches.
pub struct IndexBuilder {
    postings: tantivy::Index,
    writer: IndexWriter,
    folder: Option<PathBuf>,
    listings: Listings,
    words: WordCounts,
    store_readings: HashMap<StoreId, Reading>,
}

/// The terms of each field, separated by spaces.
#[derive(Default)]
struct Terms([String; Field::ALL.len()]);

impl IndexBuilder {
    /// For an index that lives as long as the process.
    pub fn in_memory() -> Result<Self, IndexError> {
        Self::new(tantivy::Index::create_in_ram(keywords::schema()), None)
    }

    /// For an index that [`Index::open`] can read later. `folder` must exist and be empty.
    pub fn in_folder(folder: &Path) -> Result<Self, IndexError> {
        Self::new(tantivy::Index::create_in_dir(folder, keywords::schema())?, Some(folder.into()))
    }

    fn new(postings: tantivy::Index, folder: Option<PathBuf>) -> Result<Self, IndexError> {
        // One thread and no merges keep the documents in the order of the listings.
        let writer = postings.writer_with_num_threads(1, WRITER_MEMORY)?;
        writer.set_merge_policy(Box::new(NoMergePolicy));
        let (listings, words, store_readings) = Default::default();
        Ok(Self { postings, writer, folder, listings, words, store_readings })
    }

    /// Adds `products`. A store's language is told from the first batch that has any of its own.
    pub fn add(&mut self, products: &[Product]) -> Result<(), IndexError> {
        for product in products {
            let reading = *self.store_readings.entry(product.store.clone()).or_insert_with(|| {
                let sample = products.iter().filter(|other| other.store == product.store);
                let texts = sample.take(LANGUAGE_SAMPLE).flat_map(|p| [&p.title, &p.description]);
                Reading::detect(&texts.flat_map(|text| tokenize(text)).collect::<Vec<_>>(), "")
            });
            if !self.listings.readings.contains(&reading) {
                self.listings.readings.push(reading);
            }
            let mut document = TantivyDocument::new();
            document.add_u64(
                self.postings.schema().get_field(keywords::PLACE)?,
                self.listings.rows.len() as u64,
            );
            for (field, terms) in Field::ALL.into_iter().zip(self.analyse(product, reading).0) {
                document.add_text(field.in_schema(), terms);
            }
            self.writer.add_document(document)?;
        }
        Ok(())
    }

    /// Completes the index, on disk too if it has a folder.
    pub fn finish(mut self) -> Result<Index, IndexError> {
        self.writer.commit()?;
        self.writer.wait_merging_threads()?;
        let vocabulary = self.words.into_vocabulary();
        let tables = Tables { listings: self.listings, vocabulary };
        if let Some(folder) = &self.folder {
            let bytes = postcard::to_stdvec(&tables).map_err(io::Error::other)?;
            fs::write(folder.join(TABLES_FILE), bytes)?;
        }
        Index::new(&self.postings, tables)
    }

    fn analyse(&mut self, product: &Product, reading: Reading) -> Terms {
        let mut terms = Terms::default();
        let mut read = |field: Field, text: &str| {
            let tokens = tokenize(text);
            let stems = reading.stems(&tokens);
            let words = tokens.iter().zip(&stems).filter(|(token, _)| token.kind != Kind::Sign);
            words.for_each(|(_, stem)| terms.add(field, stem));
            if matches!(field, Field::Title | Field::Category) {
                terms.add_pairs(&tokens, &stems);
            }
            let is_link =
                |place: &usize| reading.starts_with(&tokens[*place..], &Role::Link).is_some();
            if field == Field::Title
                && let Some(link) = (1..tokens.len()).find(is_link)
            {
                let purposes =
                    stems[link + 1..].iter().filter(|stem| !stems[..link].contains(stem));
                purposes.for_each(|stem| terms.add(Field::Purposes, stem));
            }
            if matches!(field, Field::Title | Field::Attributes) {
                let measures = Measure::all_in(reading, &tokens);
                measures
                    .iter()
                    .flat_map(Measure::indexed_terms)
                    .for_each(|term| terms.add(Field::Measures, &term));
            }
            if field != Field::Attributes {
                for (token, stem) in tokens.iter().zip(&stems) {
                    self.words.count(token, stem, field.is_strong());
                }
            }
            let mentions = reading.mentions(&tokens, &stems);
            Name { tokens, mentions }
        };
        let mut title = read(Field::Title, &product.title);
        if let Some(brand) = &product.brand {
            drop_brand_mentions(&mut title, &read(Field::Brand, brand).tokens);
        }
        let mut category: Vec<Name> =
            product.category.iter().map(|c| read(Field::Category, c)).collect();
        let mut tags = read(Field::Tags, &product.tags.join(", ")).mentions;
        let mut mentioned = read(Field::Description, &product.description).mentions;
        mentioned.extend(read(Field::Attributes, &attribute_text(product, reading)).mentions);

        let names =
            std::iter::once(&mut title).chain(&mut category).flat_map(|name| &mut name.mentions);
        kinds::settle_senses(names.chain(&mut tags).chain(&mut mentioned));
        let names = std::iter::once(&title).chain(&category).flat_map(|name| &name.mentions);
        terms.add_concepts(Field::Concepts, senses(names.chain(&tags)));
        terms.add_concepts(Field::Mentions, senses(mentioned.iter()));
        let (kinds, nature) = kinds::classify(reading, &title, &category);
        kinds.first().into_iter().for_each(|own| terms.add(Field::Kinds, &own_kind_term(*own)));
        terms.add_concepts(Field::Kinds, kinds.into_iter());
        terms.add_codes_and_facts(product);
        self.listings.push(product, &title.tokens, reading, nature);
        terms
    }
}

fn senses<'a>(mentions: impl Iterator<Item = &'a Mention>) -> impl Iterator<Item = Concept> {
    mentions.flat_map(|mention| &mention.senses).flat_map(|sense| sense.lineage())
}

/// A brand called "Canvas" or "Ring" says nothing of what it makes.
fn drop_brand_mentions(title: &mut Name, brand: &[Token]) {
    let leads = brand.len() < title.tokens.len()
        && brand.iter().zip(&title.tokens).all(|(a, b)| a.text == b.text);
    if leads {
        title.mentions.retain(|mention| mention.span.end > brand.len());
    }
}

/// The values of attributes and options. "Waterproof: yes" is found by its name, and
/// "waterproof: no" not at all.
fn attribute_text(product: &Product, reading: Reading) -> String {
    let options = product.variants.iter().flat_map(|variant| &variant.options);
    let options: indexmap::IndexSet<(&String, &String)> = options.collect();
    let texts = product.attributes.iter().chain(options).filter_map(|(name, value)| {
        let tokens = if value.len() <= 6 { tokenize(value) } else { Vec::new() };
        let is = |role| reading.starts_with(&tokens, role) == Some(tokens.len());
        (!is(&Role::No)).then(|| if is(&Role::Yes) { name.as_str() } else { value.as_str() })
    });
    texts.collect::<Vec<_>>().join("; ")
}

impl Terms {
    fn add(&mut self, field: Field, term: &str) {
        self.0[field as usize].extend([term, " "]);
    }

    fn add_pairs(&mut self, tokens: &[Token], stems: &[std::borrow::Cow<'_, str>]) {
        for place in (1..tokens.len()).filter(|place| tokens[*place].gap < Gap::Dash) {
            self.add(Field::Pairs, &pair_term(&tokens[place - 1], &tokens[place], &stems[place]));
        }
    }

    fn add_concepts(&mut self, field: Field, concepts: impl Iterator<Item = Concept>) {
        let mut ids: Vec<&str> = concepts.map(Concept::id).collect();
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().for_each(|id| self.add(field, id));
    }

    fn add_codes_and_facts(&mut self, product: &Product) {
        let ids =
            product.variants.iter().map(|variant| &variant.source_id).chain([&product.source_id]);
        // A bare number or word as an id would be hit by chance.
        let ids =
            ids.filter(|id| id.contains(char::is_numeric) && id.contains(char::is_alphabetic));
        let own =
            product.variants.iter().flat_map(|variant| variant.sku.iter().chain(&variant.barcode));
        ids.chain(own).for_each(|code| self.add(Field::Codes, &token::code(code)));
        let brand = product.brand.as_ref().and_then(|brand| fact_term("brand", brand));
        brand.into_iter().for_each(|fact| self.add(Field::Facts, &fact));
        for (name, value) in &product.attributes {
            let is_code = CODE_ATTRIBUTES.iter().any(|code| name.eq_ignore_ascii_case(code));
            let parts = value.split(['|', ';']).flat_map(|part| part.split(", "));
            for part in parts.filter(|part| part != value).chain([value.as_str()]) {
                if is_code {
                    self.add(Field::Codes, &token::code(part));
                }
                fact_term(name, part).into_iter().for_each(|fact| self.add(Field::Facts, &fact));
            }
        }
    }
}
