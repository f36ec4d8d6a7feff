//! A query read against one catalog: its codes found, its typos corrected, its parts parsed.

use std::{io, ops::Range};

use smallvec::SmallVec;

use super::{
    limits::Limits,
    matching::{Candidate, Matches},
    spelling::{correct, is_known},
    word_set::WordSet,
};
use crate::{
    Index, Intent, Request, Sort,
    index::{Field, code_part_term},
    intent::{self, Catalog, Parsed, Part, Word},
    language::{Mention, Palette, Reading},
    measure::Measure,
    options::Size,
    subject::names_dependants,
    token::{self, Token, tokenize},
};

const MAX_TOKENS: usize = 200;

pub(crate) struct Query<'a> {
    text: &'a str,
    pub(super) tokens: Vec<Token>,
    /// For each token, its stems in the catalog.
    pub(super) stems: Vec<SmallVec<[String; 1]>>,
    reading: Reading,
    pub(crate) parsed: Parsed,
    pub(super) measures: Vec<Measure>,
    /// The products whose code the query holds.
    pub(super) by_code: Vec<u32>,
    corrections: Vec<(String, String)>,
    synonyms: Vec<(Range<usize>, &'a [Vec<Token>])>,
}

impl<'a> Query<'a> {
    pub(crate) fn understand(index: &Index, request: &'a Request) -> io::Result<Self> {
        let text = request.query.as_str();
        let mut tokens = tokenize(text);
        tokens.truncate(MAX_TOKENS);
        let by_code = find_codes(index, text)?;
        let known = request.synonyms.found_in(index, &tokens);
        let is_synonym = |position: usize| known.iter().any(|(span, _)| span.contains(&position));
        let corrections =
            if by_code.is_empty() { correct(index, &mut tokens, is_synonym) } else { Vec::new() };
        let synonyms = request.synonyms.found_in(index, &tokens);
        let usual = request.language.as_deref().or(index.readings().first().map(|r| r.main().code));
        let reading = Reading::detect(&tokens, usual.unwrap_or_default());
        let mut parsed = intent::parse(&tokens, reading, index);
        parsed.waive(request.waived);
        parsed.words.truncate(WordSet::CAPACITY);
        let runs_on = |head: &Mention| {
            let is_unknown = |word: &Word| word.part == Part::Plain && word.senses.is_empty();
            reading.runs_on(&tokens, head)
                && parsed
                    .words
                    .iter()
                    .any(|word| word.position == head.span.end && is_unknown(word))
        };
        if parsed.heads.last().is_some_and(runs_on) {
            parsed.heads.clear();
        }
        let measures = Measure::all_in(reading, &tokens);
        parsed
            .possible_sizes
            .retain(|(_, span)| !measures.iter().any(|measure| measure.span.contains(&span.start)));
        let stems = tokens.iter().map(|token| index.stems(token)).collect();
        Ok(Self { text, measures, tokens, stems, reading, parsed, by_code, corrections, synonyms })
    }

    /// It has limits at most. Punctuation alone is not a wish to see everything.
    pub(super) fn is_browsing(&self) -> bool {
        let is_noise = self.tokens.is_empty() && !matches!(self.text.trim(), "" | "*");
        self.parsed.words.is_empty() && self.by_code.is_empty() && !is_noise
    }

    pub(super) fn is_foreign_to_some_store(&self, index: &Index) -> bool {
        index.readings().iter().any(|reading| reading.main().code != self.reading.main().code)
    }

    pub(crate) fn is_for_someone_else(&self) -> bool {
        self.parsed.for_someone_else
            || names_dependants(self.parsed.words.iter().flat_map(|word| &word.senses))
    }

    /// The words that `pick` accepts.
    pub(super) fn words_where(&self, pick: impl Fn(&Word) -> bool) -> WordSet {
        let words = self.parsed.words.iter().enumerate();
        words.filter(|(_, word)| pick(word)).map(|(number, _)| WordSet::of(number)).collect()
    }

    fn words_in(&self, span: &Range<usize>) -> WordSet {
        self.words_where(|word| span.contains(&word.position))
    }

    /// The words that name what is sought.
    pub(super) fn head_words(&self) -> WordSet {
        self.parsed.heads.iter().map(|head| self.words_in(&head.span)).collect()
    }

    /// Of those, the nouns themselves: the "mat" of "yoga mat".
    pub(super) fn head_nouns(&self) -> WordSet {
        let noun = |head: &Mention| {
            let is_first = self.reading.language_of(&self.tokens[head.span.start]).head_first;
            // Where adjectives may come first or last, any word may be the noun.
            self.words_in(
                &(if is_first { head.span.start } else { head.span.end - 1 }..head.span.end),
            )
        };
        self.parsed.heads.iter().map(noun).collect()
    }

    /// The words that a product must have to match in full, until sizes are settled.
    pub(super) fn required_words(&self) -> WordSet {
        let searched = self.words_where(|word| word.part != Part::Color);
        let open = self.parsed.possible_sizes.iter().map(|(_, span)| self.words_in(span)).collect();
        let certain = searched.without(open);
        if certain.is_empty() { searched } else { certain }
    }

    /// A bare "43" or "M" is a size if the best matches come in such sizes, and more of them in
    /// this one than are named so.
    pub(super) fn settle_sizes(&mut self, index: &Index, matches: &mut Matches) {
        let known = matches.required;
        for (size, span) in std::mem::take(&mut self.parsed.possible_sizes) {
            let words = self.words_in(&span);
            let most = matches.candidates.iter().map(|c| (c.words & known).len()).max();
            let best = matches.candidates.iter().filter(|c| Some((c.words & known).len()) == most);
            let count = |is_it: fn(&Size, &Size) -> bool| {
                let has_it = |candidate: &&Candidate| {
                    let options = index.listings.options_of(index.listing(candidate));
                    options
                        .flat_map(|option| &index.listings.options[option as usize].sizes)
                        .any(|on_sale| is_it(&size, on_sale))
                };
                best.clone().filter(has_it).count()
            };
            let named_so =
                best.clone().filter(|candidate| candidate.strong.contains_all(words)).count();
            if !known.contains_any(words)
                && count(if named_so == 0 { Size::is_comparable } else { Size::fits }) > named_so
            {
                self.parsed.sizes.push(size);
                matches.sizes |= words;
            } else {
                matches.required |= words;
            }
        }
    }

    /// Capitals mark a name, which says nothing of the language: "Del Monte snacks".
    fn is_in_a_name(&self, position: usize) -> bool {
        let is_capital = |position: usize| {
            self.tokens.get(position).is_some_and(|token| {
                self.text[token.span.clone()].starts_with(|c: char| c.is_ascii_uppercase())
            })
        };
        is_capital(position) && (position > 0 || is_capital(1))
    }

    fn written(&self, span: &Range<usize>) -> &str {
        &self.text[self.tokens[span.start].span.start..self.tokens[span.end - 1].span.end]
    }

    /// The words that mean something by themselves, unlike codes and abbreviations.
    pub(super) fn plain_words(&self) -> WordSet {
        self.words_where(|word| {
            let text = &self.tokens[word.position].text;
            text.chars().nth(2).is_some() && text.chars().all(char::is_alphabetic)
        })
    }

    /// For each word, the number of its stored vector.
    fn word_vectors(&self, index: &Index) -> impl Iterator<Item = Option<usize>> {
        self.parsed.words.iter().map(|word| {
            self.stems[word.position].iter().find_map(|stem| index.vocabulary.embedded_number(stem))
        })
    }

    pub(super) fn word_texts(&self, index: &Index) -> Vec<usize> {
        self.word_vectors(index).flatten().collect()
    }

    /// The phrases that the stores say mean the same as the one that `word` is in.
    pub(super) fn synonyms_of(&self, word: &Word) -> impl Iterator<Item = &[Token]> {
        let groups = self.synonyms.iter().filter(|(span, _)| span.contains(&word.position));
        groups.flat_map(|(_, group)| group.iter().map(Vec::as_slice))
    }

    /// How many of its words only join the others, as "for" and "the" do. The "in" of "5 in" is a unit.
    pub(super) fn glue_count(&self) -> usize {
        let is_measured =
            |position: &usize| self.measures.iter().any(|it| it.span.contains(position));
        let positions = (0..self.tokens.len()).filter(|position| !is_measured(position));
        positions.filter(|position| self.reading.glue(&self.tokens[*position..]).is_some()).count()
    }

    /// Drops its words, which have named the product that it seeks others like.
    pub(super) fn seek_others(&mut self) {
        self.parsed.words.clear();
        self.parsed.heads.clear();
        self.parsed.possible_sizes.clear();
        self.by_code.clear();
    }

    /// The stored vectors of its words cannot stand for it: one is missing, or it is a sentence.
    pub(super) fn needs_encoder(&self, index: &Index) -> bool {
        let mut vectors = self.word_vectors(index).enumerate();
        let plain = self.plain_words();
        self.glue_count() > 0
            || vectors.any(|(number, text)| plain.contains(number) && text.is_none())
    }

    /// The words that describe the product, as they were typed unless they were typos.
    pub(super) fn text_to_embed(&self) -> String {
        let span = 0..self.parsed.words.last().map_or(0, |word| word.position + 1);
        let is_kept = |position: &usize| {
            self.parsed.words.iter().any(|word| word.position == *position)
                || self.reading.glue(&self.tokens[*position..]).is_some()
        };
        let words = span.filter(is_kept).map(|position| {
            let token = &self.tokens[position];
            let corrected =
                self.corrections.iter().any(|(_, to)| to.split(' ').any(|it| it == token.text));
            if corrected { &token.text } else { &self.text[token.span.clone()] }
        });
        words.collect::<Vec<_>>().join(" ").to_lowercase()
    }

    pub(super) fn intent(
        &self,
        index: &Index,
        matches: &Matches,
        limits: &Limits<'_>,
        sort: Sort,
    ) -> Intent {
        let words = |set: WordSet| {
            let words =
                self.parsed.words.iter().enumerate().filter(|(number, _)| set.contains(*number));
            words.map(|(_, word)| self.tokens[word.position].text.clone()).collect()
        };
        // "Polo" is Spanish, but not when an English catalog says it.
        let is_foreign =
            index.readings().iter().all(|reading| reading.main().code != self.reading.main().code);
        let is_borrowed = |position: usize| {
            is_foreign
                && self.stems[position].iter().any(|stem| index.keywords.has(Field::Title, stem))
        };
        Intent {
            language: self.reading.main().code,
            language_evidence: self.reading.evidence(&self.tokens, |position| {
                is_borrowed(position) || self.is_in_a_name(position)
            }),
            for_someone_else: self.is_for_someone_else(),
            terms: words(self.words_where(|_| true).without(matches.sizes)),
            category: self.parsed.heads.last().map(|head| head.senses[0].id()),
            min_price: limits.price.min,
            max_price: limits.price.max,
            currency: limits.price.currency,
            sort,
            colors: Palette::names(self.parsed.colors),
            sizes: self.parsed.sizes.iter().map(Size::to_string).collect(),
            excluded: self
                .parsed
                .excluded
                .iter()
                .map(|e| self.written(&e.span).to_owned())
                .collect(),
            corrections: self.corrections.clone(),
            unmatched: if self.by_code.is_empty() {
                words(matches.unknown & matches.required)
            } else {
                Vec::new()
            },
        }
    }
}

/// The whole query may be any code. One word of several must look like a code, or "500" would be.
fn find_codes(index: &Index, text: &str) -> io::Result<Vec<u32>> {
    let looks_like_one = |code: &String| {
        let digits = code.chars().filter(char::is_ascii_digit).count();
        digits >= 8 || (digits > 0 && code.len() >= 6 && code.len() > digits)
    };
    let whole = token::code(text);
    // Some stores put a plain word where the model number goes.
    let is_word = !text.contains(|c: char| c.is_numeric() || matches!(c, '-' | '_'))
        && tokenize(text).iter().all(|token| is_known(index, token));
    let words =
        text.split_whitespace().take(WordSet::CAPACITY).map(token::code).filter(looks_like_one);
    let mut rows = Vec::new();
    for code in words.chain((!is_word).then_some(whole)) {
        let term =
            if index.keywords.has(Field::Codes, &code) { code } else { code_part_term(&code) };
        index.keywords.each(Field::Codes, &term, |row| rows.push(row))?;
    }
    Ok(rows)
}
