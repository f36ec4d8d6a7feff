//! The postings. Terms are analysed before tantivy sees them, and scored after it has read them,
//! because ranking needs to know which words matched where, not only how well.

use std::{io, sync::Arc};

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

/// The fast field with a document's place among the listings.
pub(super) const PLACE: &str = "place";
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
    schema.add_u64_field(PLACE, FAST);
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

pub(crate) fn fact_term(name: &str, value: &str) -> Option<String> {
    let short = name.len() + value.len() <= MAX_FACT_BYTES;
    short.then(|| format!("{}={}", token::key(name, ""), token::key(value, "_")))
}

pub(crate) struct Keywords {
    segments: Vec<Segment>,
    /// For each field, what one occurrence weighs at each of tantivy's 256 length classes.
    occurrence_weights: Vec<[f32; 256]>,
}

struct Segment {
    /// The place of its first document. One thread wrote them, so the rest follow in order.
    first_place: u32,
    fields: Vec<(Arc<InvertedIndexReader>, FieldNormReader)>,
}

impl Keywords {
    pub(super) fn open(index: &tantivy::Index) -> Result<Self, IndexError> {
        let searcher =
            index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher();
        let mut segments = Vec::new();
        for segment in searcher.segment_readers() {
            let first_place = segment.fast_fields().u64(PLACE)?.min_value() as u32;
            let fields = Field::ALL.map(Field::in_schema).into_iter().map(|field| {
                Ok((segment.inverted_index(field)?, segment.get_fieldnorms_reader(field)?))
            });
            segments.push(Segment { first_place, fields: fields.collect::<tantivy::Result<_>>()? });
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
        Ok(Self { segments, occurrence_weights: weights.into() })
    }

    pub(crate) fn has(&self, field: Field, term: &str) -> bool {
        let terms = self.segments.iter().map(|segment| segment.fields[field as usize].0.terms());
        terms.into_iter().any(|terms| matches!(terms.term_ord(term), Ok(Some(_))))
    }

    /// Where `term` stands in `field`, if it does.
    pub(crate) fn find(&self, field: Field, term: &str) -> io::Result<Option<Postings<'_>>> {
        let mut parts = SmallVec::new();
        for segment in &self.segments {
            parts.extend(
                segment.fields[field as usize].0.terms().get(term)?.map(|info| (segment, info)),
            );
        }
        let weights = &self.occurrence_weights[field as usize];
        Ok((!parts.is_empty()).then_some(Postings { field, weights, parts }))
    }

    /// Calls `visit` with the place of each product that has `term`.
    pub(crate) fn each(
        &self,
        field: Field,
        term: &str,
        mut visit: impl FnMut(u32),
    ) -> io::Result<()> {
        self.find(field, term)?.map_or(Ok(()), |postings| postings.each(|place, _| visit(place)))
    }
}

/// The products that have one term in one field.
pub(crate) struct Postings<'a> {
    pub(crate) field: Field,
    weights: &'a [f32; 256],
    parts: SmallVec<[(&'a Segment, TermInfo); 1]>,
}

/// How often a product has a term. It is weighed only if asked, since most products are passed over.
pub(crate) struct Frequency<'a> {
    count: u32,
    document: u32,
    lengths: &'a FieldNormReader,
    weights: &'a [f32; 256],
}

impl Frequency<'_> {
    pub(crate) fn weighted(&self) -> f32 {
        self.count as f32 * self.weights[usize::from(self.lengths.fieldnorm_id(self.document))]
    }
}

impl PartialEq for Postings<'_> {
    fn eq(&self, other: &Self) -> bool {
        let start = |it: &Self| {
            it.parts.first().map(|(segment, info)| (segment.first_place, info.postings_range.start))
        };
        self.field == other.field && start(self) == start(other)
    }
}

impl Postings<'_> {
    pub(crate) fn len(&self) -> u32 {
        self.parts.iter().map(|(_, info)| info.doc_freq).sum()
    }

    /// Calls `visit` with the place of each product.
    pub(crate) fn each(&self, mut visit: impl FnMut(u32, Frequency<'_>)) -> io::Result<()> {
        for (segment, info) in &self.parts {
            let (inverted, lengths) = &segment.fields[self.field as usize];
            let mut block =
                inverted.read_block_postings_from_terminfo(info, IndexRecordOption::WithFreqs)?;
            while !block.docs().is_empty() {
                for (&document, &count) in block.docs().iter().zip(block.freqs()) {
                    visit(
                        segment.first_place + document,
                        Frequency { count, document, lengths, weights: self.weights },
                    );
                }
                block.advance();
            }
        }
        Ok(())
    }
}
