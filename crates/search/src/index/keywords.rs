//! The postings. Terms are analysed before tantivy sees them, and scored after it has read them,
//! because ranking needs to know which words matched where, not only how well.

use std::{io, sync::Arc};

use foldhash::HashMap;
use smallvec::SmallVec;
use tantivy::{
    InvertedIndexReader, ReloadPolicy,
    fieldnorm::FieldNormReader,
    postings::TermInfo,
    schema::{FAST, IndexRecordOption, Schema, TextFieldIndexing, TextOptions},
};

use super::IndexError;
use crate::{
    language::Concept,
    token::{self, Kind, Token},
};

/// The fast field with a document's row among the listings.
pub(super) const ROW: &str = "row";
/// A longer value is no filter that anyone types.
const MAX_FACT_BYTES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Title,
    Brand,
    Category,
    Tags,
    Description,
    Attributes,
    /// The title's and the category's neighbouring words, joined.
    Pairs,
    /// The concepts named in the title, the category and the tags.
    Concepts,
    /// The concepts named in the description and the attributes.
    Mentions,
    /// The concepts that the product itself is.
    Kinds,
    /// The words that a title has only after "for" or "with".
    Purposes,
    /// Lengths, weights and volumes, as numbers.
    Measures,
    /// SKUs, barcodes and model numbers.
    Codes,
    /// Attributes as `name=value`.
    Facts,
}

impl Field {
    pub(super) const ALL: [Self; 14] = [
        Self::Title,
        Self::Brand,
        Self::Category,
        Self::Tags,
        Self::Description,
        Self::Attributes,
        Self::Pairs,
        Self::Concepts,
        Self::Mentions,
        Self::Kinds,
        Self::Purposes,
        Self::Measures,
        Self::Codes,
        Self::Facts,
    ];

    /// The fields that hold a product's words as written.
    pub(crate) const TEXT: [Self; 6] =
        [Self::Title, Self::Brand, Self::Category, Self::Tags, Self::Description, Self::Attributes];

    /// Whether a word here says what the product is, and is not merely mentioned.
    pub(crate) fn is_strong(self) -> bool {
        !matches!(self, Self::Description | Self::Attributes | Self::Mentions)
    }

    /// BM25F's weight for the field, and how much its length counts against it.
    fn weight_and_length_penalty(self) -> (f32, f32) {
        match self {
            Self::Title => (2.0, 0.6),
            Self::Brand => (2.0, 0.0),
            Self::Category => (1.2, 0.3),
            Self::Tags => (0.8, 0.3),
            Self::Description => (0.8, 0.75),
            Self::Attributes => (0.3, 0.5),
            Self::Concepts => (0.6, 0.3),
            Self::Mentions => (0.1, 0.5),
            Self::Kinds => (1.2, 0.0),
            Self::Pairs | Self::Purposes | Self::Measures | Self::Codes | Self::Facts => (1.0, 0.0),
        }
    }

    pub(super) fn in_schema(self) -> tantivy::schema::Field {
        tantivy::schema::Field::from_field_id(self as u32)
    }
}

pub(super) fn schema() -> Schema {
    let mut schema = Schema::builder();
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_index_option(IndexRecordOption::WithFreqs);
    for field in Field::ALL {
        let options = TextOptions::default().set_indexing_options(indexing.clone());
        schema.add_text_field(&format!("{field:?}"), options);
    }
    schema.add_u64_field(ROW, FAST);
    schema.build()
}

/// Joined without a space, a pair is also the closed spelling of a compound: "head set", "headset".
pub(crate) fn pair_term(first: &Token, second: &Token, second_stem: &str) -> String {
    let both_numbers = first.kind == Kind::Number && second.kind == Kind::Number;
    [&*first.plain(), if both_numbers { "x" } else { "" }, second_stem].concat()
}

/// In [`Field::Kinds`]: the product is this, and not known to be any narrower kind of it.
pub(crate) fn own_kind_term(kind: Concept) -> String {
    format!("={}", kind.id())
}

/// In [`Field::Codes`]: a SKU starts with this, or has it as a part.
pub(crate) fn code_part_term(part: &str) -> String {
    format!("~{part}")
}

pub(crate) fn fact_term(name: &str, value: &str) -> Option<String> {
    let short = name.len() + value.len() <= MAX_FACT_BYTES;
    short.then(|| format!("{}={}", token::key(name, ""), token::key(value, "_")))
}

/// A product's terms in each field, separated by spaces.
#[derive(Default)]
pub(super) struct Terms(pub(super) [String; Field::ALL.len()]);

/// One term's occurrences in a row that was added after the segments were written.
struct Added {
    row: u32,
    count: u32,
    length_class: u8,
}

pub(crate) struct Keywords {
    segments: Vec<Segment>,
    /// For each field, by term.
    added: [HashMap<String, Vec<Added>>; Field::ALL.len()],
    /// By row. It is only as long as it has to be.
    removed: Vec<bool>,
    removed_count: usize,
    /// For each field, what one occurrence weighs at each of tantivy's 256 length classes.
    occurrence_weights: Vec<[f32; 256]>,
}

struct Segment {
    /// The row of its first document. One thread wrote them, so the rest follow in order.
    first_row: u32,
    fields: Vec<(Arc<InvertedIndexReader>, FieldNormReader)>,
}

impl Keywords {
    pub(super) fn open(index: &tantivy::Index) -> Result<Self, IndexError> {
        let searcher =
            index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher();
        let mut segments = Vec::new();
        for segment in searcher.segment_readers() {
            let first_row = segment.fast_fields().u64(ROW)?.min_value() as u32;
            let fields = Field::ALL.map(Field::in_schema).into_iter().map(|field| {
                Ok((segment.inverted_index(field)?, segment.get_fieldnorms_reader(field)?))
            });
            segments.push(Segment { first_row, fields: fields.collect::<tantivy::Result<_>>()? });
        }
        let weights = Field::ALL.map(|field| {
            let tokens = segments.iter().map(|s| s.fields[field as usize].0.total_num_tokens());
            let average = (tokens.sum::<u64>() as f32 / searcher.num_docs().max(1) as f32).max(1.0);
            let (weight, penalty) = field.weight_and_length_penalty();
            std::array::from_fn(|class| {
                let length = FieldNormReader::id_to_fieldnorm(class as u8) as f32;
                weight / (1.0 - penalty + penalty * length / average)
            })
        });
        Ok(Self {
            segments,
            added: Default::default(),
            removed: Vec::new(),
            removed_count: 0,
            occurrence_weights: weights.into(),
        })
    }

    pub(super) fn add(&mut self, row: u32, terms: &Terms) {
        for (by_term, terms) in self.added.iter_mut().zip(&terms.0) {
            let terms = terms.split_ascii_whitespace();
            let length_class = FieldNormReader::fieldnorm_to_id(terms.clone().count() as u32);
            for term in terms {
                let rows = by_term.entry(term.to_owned()).or_default();
                match rows.last_mut() {
                    Some(last) if last.row == row => last.count += 1,
                    _ => rows.push(Added { row, count: 1, length_class }),
                }
            }
        }
    }

    pub(super) fn remove(&mut self, row: u32) {
        self.removed.resize(self.removed.len().max(row as usize + 1), false);
        self.removed[row as usize] = true;
        self.removed_count += 1;
    }

    #[inline]
    pub(super) fn is_removed(&self, row: u32) -> bool {
        self.removed.get(row as usize) == Some(&true)
    }

    pub(super) fn removed_count(&self) -> usize {
        self.removed_count
    }

    pub(crate) fn has(&self, field: Field, term: &str) -> bool {
        matches!(self.find(field, term), Ok(Some(_)))
    }

    /// Where `term` stands in `field`, if it does.
    pub(crate) fn find(&self, field: Field, term: &str) -> io::Result<Option<Postings<'_>>> {
        let mut parts = SmallVec::new();
        for segment in &self.segments {
            parts.extend(
                segment.fields[field as usize].0.terms().get(term)?.map(|info| (segment, info)),
            );
        }
        let added = self.added[field as usize].get(term).map_or(&[][..], Vec::as_slice);
        let postings = Postings { field, keywords: self, parts, added };
        let mut is_found = postings.len() as usize > self.removed_count;
        if !is_found && postings.len() > 0 {
            // Every row that has it may have been removed.
            postings.each(|_, _| is_found = true)?;
        }
        Ok(is_found.then_some(postings))
    }

    /// Calls `visit` with the row of each product that has `term`.
    pub(crate) fn each(
        &self,
        field: Field,
        term: &str,
        mut visit: impl FnMut(u32),
    ) -> io::Result<()> {
        self.find(field, term)?.map_or(Ok(()), |postings| postings.each(|row, _| visit(row)))
    }
}

/// The products that have one term in one field.
pub(crate) struct Postings<'a> {
    pub(crate) field: Field,
    keywords: &'a Keywords,
    parts: SmallVec<[(&'a Segment, TermInfo); 1]>,
    added: &'a [Added],
}

/// How often a product has a term. It is weighed only if asked, since most products are passed over.
pub(crate) struct Frequency<'a> {
    count: u32,
    length: Length<'a>,
    weights: &'a [f32; 256],
}

/// The length of a product's field, as one of tantivy's classes.
enum Length<'a> {
    OfDocument(&'a FieldNormReader, u32),
    Class(u8),
}

impl Frequency<'_> {
    #[inline]
    pub(crate) fn weighted(&self) -> f32 {
        let class = match self.length {
            Length::OfDocument(lengths, document) => lengths.fieldnorm_id(document),
            Length::Class(class) => class,
        };
        self.count as f32 * self.weights[usize::from(class)]
    }
}

impl PartialEq for Postings<'_> {
    fn eq(&self, other: &Self) -> bool {
        let start = |it: &Self| {
            it.parts.first().map(|(segment, info)| (segment.first_row, info.postings_range.start))
        };
        self.field == other.field
            && start(self) == start(other)
            && (!self.parts.is_empty() || std::ptr::eq(self.added, other.added))
    }
}

impl Postings<'_> {
    /// Removed rows count too, so it may be a little high.
    pub(crate) fn len(&self) -> u32 {
        self.parts.iter().map(|(_, info)| info.doc_freq).sum::<u32>() + self.added.len() as u32
    }

    /// Calls `visit` with the row of each product.
    pub(crate) fn each(&self, mut visit: impl FnMut(u32, Frequency<'_>)) -> io::Result<()> {
        let weights = &self.keywords.occurrence_weights[self.field as usize];
        for (segment, info) in &self.parts {
            let (inverted, lengths) = &segment.fields[self.field as usize];
            let mut block =
                inverted.read_block_postings_from_terminfo(info, IndexRecordOption::WithFreqs)?;
            while !block.docs().is_empty() {
                for (&document, &count) in block.docs().iter().zip(block.freqs()) {
                    let row = segment.first_row + document;
                    if !self.keywords.is_removed(row) {
                        visit(
                            row,
                            Frequency {
                                count,
                                length: Length::OfDocument(lengths, document),
                                weights,
                            },
                        );
                    }
                }
                block.advance();
            }
        }
        for &Added { row, count, length_class } in self.added {
            if !self.keywords.is_removed(row) {
                visit(row, Frequency { count, length: Length::Class(length_class), weights });
            }
        }
        Ok(())
    }
}
