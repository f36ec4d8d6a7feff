//! Reads a query by fixed rules: what is sought, and the limits and order that it states.

mod price;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, ops::Range};

use rust_decimal::Decimal;
use shopwright_domain::Currency;

pub(crate) use self::price::PriceBounds;
use crate::{
    Sort, Waived,
    language::{Colors, Concept, Mention, Reading, Role},
    options::Size,
    token::{Gap, Kind, Token, is_attached},
};

/// A query as it was understood, together with the request's own limits.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Intent {
    /// The code of its language.
    pub language: &'static str,
    /// By how many words that language leads the others. 0 means that it was only assumed.
    pub language_evidence: u32,
    /// It is for a child, a relative or a gift.
    pub for_someone_else: bool,
    /// The words that were searched for, typos corrected.
    pub terms: Vec<String>,
    /// The kind of product sought, if the catalog has that kind.
    pub category: Option<&'static str>,
    /// The lowest price.
    pub min_price: Option<Decimal>,
    /// The highest price.
    pub max_price: Option<Decimal>,
    /// The currency of those prices, if one was named.
    pub currency: Option<Currency>,
    /// The order of the hits.
    pub sort: Sort,
    /// The colours of which a hit has one, by their English names.
    pub colors: Vec<String>,
    /// The sizes of which a hit has one.
    pub sizes: Vec<String>,
    /// What no hit has.
    pub excluded: Vec<String>,
    /// Typos, each with its correction.
    pub corrections: Vec<(String, String)>,
    /// Words that no product has.
    pub unmatched: Vec<String>,
}

/// What the parser must know about a catalog, since "Under Armour" and "no show socks" look like
/// grammar.
pub(crate) trait Catalog {
    /// The length of the brand name that `tokens` start with.
    fn brand_at(&self, tokens: &[Token]) -> Option<usize>;
    /// Whether some title has these two words side by side.
    fn has_pair(&self, first: &Token, second: &Token) -> bool;
    fn uses(&self, currency: Currency) -> bool;
    /// How its stores' texts are read.
    fn readings(&self) -> &[Reading];
}

/// A query's parts. Places are those of its tokens.
#[derive(Debug, Default)]
pub(crate) struct Parsed {
    pub(crate) words: Vec<Word>,
    /// What the query is about: the senses of its main noun, and where that stands.
    pub(crate) heads: Vec<Mention>,
    pub(crate) price: PriceBounds,
    pub(crate) sort: Option<Sort>,
    pub(crate) in_stock: bool,
    pub(crate) for_someone_else: bool,
    pub(crate) colors: Colors,
    pub(crate) sizes: Vec<Size>,
    /// Bare numbers and letters, which only the products found can show to be sizes.
    pub(crate) possible_sizes: Vec<(Size, Range<usize>)>,
    pub(crate) excluded: Vec<Exclusion>,
}

impl Parsed {
    pub(crate) fn waive(&mut self, waived: Waived) {
        if waived.price {
            self.price = PriceBounds::default();
        }
        self.sort = self.sort.filter(|_| !waived.sort);
        if waived.colors {
            self.colors = 0;
            self.words.retain(|word| word.part != Part::Color);
        }
        if waived.sizes {
            self.sizes.clear();
            let bare = std::mem::take(&mut self.possible_sizes);
            self.words.retain(|word| !bare.iter().any(|(_, span)| span.contains(&word.place)));
        }
        self.excluded.retain(|_| !waived.excluded);
    }
}

/// A token to search for.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Word {
    pub(crate) place: usize,
    pub(crate) part: Part,
    /// What it names, alone or with its neighbours.
    pub(crate) senses: Vec<Concept>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Plain,
    Brand,
    /// It is a filter, so as a word it only helps to rank.
    Color,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Exclusion {
    pub(crate) span: Range<usize>,
    pub(crate) what: Excluded,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Excluded {
    Color(Colors),
    Brand,
    Words(Vec<Concept>),
}

pub(crate) fn parse(tokens: &[Token], reading: Reading, catalog: &impl Catalog) -> Parsed {
    let others = catalog.readings().iter().filter(|other| **other != reading);
    let readings = std::iter::once(&reading).chain(others);
    let stems = readings.map(|reading| (*reading, reading.stems(tokens))).collect();
    let mut parser =
        Parser { tokens, reading, stems, catalog, mentions: Vec::new(), parsed: Parsed::default() };
    let mut place = 0;
    while place < tokens.len() {
        place += parser.step(place);
    }
    let Parser { mut parsed, mentions, .. } = parser;
    parsed.heads = reading.heads(tokens, &mentions).into_iter().cloned().collect();
    // "Oranges" or "gold" alone is the thing sought.
    if parsed.words.iter().all(|word| word.part == Part::Color) {
        parsed.words.iter_mut().for_each(|word| word.part = Part::Plain);
        parsed.colors = 0;
    }
    parsed
}

struct Parser<'a, C> {
    tokens: &'a [Token],
    reading: Reading,
    /// The query's own reading first, then the catalog's.
    stems: Vec<(Reading, Vec<Cow<'a, str>>)>,
    catalog: &'a C,
    mentions: Vec<Mention>,
    parsed: Parsed,
}

impl<C: Catalog> Parser<'_, C> {
    /// Applies the first rule that fits at `place`, and says how many tokens it used.
    fn step(&mut self, place: usize) -> usize {
        let rules: [fn(&mut Self, usize) -> Option<usize>; 10] = [
            Self::refused_brand,
            Self::recipient,
            Self::name_of_several_words,
            Self::price,
            Self::size,
            Self::order_or_stock,
            Self::exclusion,
            Self::color,
            Self::glue,
            Self::word,
        ];
        rules.iter().find_map(|rule| rule(self, place)).unwrap_or(1)
    }

    fn has(&self, place: usize, role: &Role) -> Option<usize> {
        self.reading.starts_with(self.tokens.get(place..)?, role)
    }

    fn mention(&self, place: usize) -> Option<Mention> {
        self.stems.iter().find_map(|(reading, stems)| reading.mention(self.tokens, stems, place))
    }

    /// Whether the catalog's titles run from the token before `place` on into the one at it.
    fn continues_a_title(&self, place: usize) -> bool {
        let next = self.tokens.get(place).filter(|next| next.gap <= Gap::Space);
        next.is_some_and(|next| self.catalog.has_pair(&self.tokens[place - 1], next))
    }

    fn push(&mut self, span: Range<usize>, part: Part, senses: &[Concept]) -> usize {
        let places = span.clone().filter(|place| self.tokens[*place].kind != Kind::Sign);
        let places: Vec<usize> = places.collect();
        let is_glue = |place: &usize| {
            span.len() > 1 && self.reading.glue(&self.tokens[*place..=*place]).is_some()
        };
        let all_glue = places.iter().all(is_glue);
        let words = places.iter().filter(|place| all_glue || !is_glue(place));
        let words: Vec<Word> =
            words.map(|&place| Word { place, part, senses: senses.to_vec() }).collect();
        self.parsed.words.extend(words);
        span.len()
    }

    /// A "no thanks" at `place` that ends its clause, and so is about what came before it.
    fn refusal(&self, place: usize) -> Option<usize> {
        let length =
            self.has(place, &Role::Refusal).filter(|_| self.tokens[place].gap < Gap::Break)?;
        self.tokens.get(place + length).is_none_or(|next| next.gap == Gap::Break).then_some(length)
    }

    /// "Nike не предлагать".
    fn refused_brand(&mut self, place: usize) -> Option<usize> {
        let end = place + self.catalog.brand_at(&self.tokens[place..])?;
        let length = self.refusal(end)?;
        self.parsed.excluded.push(Exclusion { span: place..end, what: Excluded::Brand });
        Some(end + length - place)
    }

    /// "For my son" says who, not what. A "gift card" is still a product.
    fn recipient(&mut self, place: usize) -> Option<usize> {
        let length = self
            .has(place, &Role::SomeoneElse)
            .filter(|length| !self.continues_a_title(place + length))?;
        self.parsed.for_someone_else = true;
        Some(length)
    }

    fn name_of_several_words(&mut self, place: usize) -> Option<usize> {
        let brand = self.catalog.brand_at(&self.tokens[place..]).filter(|length| *length > 1);
        match brand {
            Some(length) => Some(self.push(place..place + length, Part::Brand, &[])),
            None => self
                .mention(place)
                .filter(|name| name.span.len() > 1)
                .and_then(|_| self.word(place)),
        }
    }

    fn size(&mut self, place: usize) -> Option<usize> {
        let before = self.has(place, &Role::Size);
        let start = place + before.unwrap_or(0);
        let (size, length) = Size::read(self.reading, &self.tokens[start..])?;
        let mut end = start + length;
        let is_glued = |place: usize| is_attached(self.tokens, place);
        let is_dimension =
            |place: usize| self.tokens.get(place).is_some_and(|t| t.gap == Gap::Times);
        let ordinal = self.has(end, &Role::Ordinal).filter(|_| is_glued(end));
        end += ordinal.unwrap_or(0);
        let follows_number = place > 0
            && self.tokens[place - 1].kind == Kind::Number
            && self.tokens[place].gap <= Gap::Space;
        let is_measure = self.tokens[end - 1].kind == Kind::Number && self.is_unit(end);
        // "Talla grande" is a plus size where titles say so.
        let is_wording = before.is_some()
            && size.label.len() < self.tokens[start].text.len()
            && self.continues_a_title(start);
        if is_measure || is_wording || is_glued(end) || is_dimension(end) || is_dimension(place) {
            return None;
        }
        let after = self.has(end, &Role::Size).filter(|_| before.is_none());
        if before.or(after).or(ordinal).is_some() || size.system.is_some() {
            self.parsed.sizes.push(size);
            return Some(end + after.unwrap_or(0) - place);
        }
        // The "large" of "extra large" is no size of its own.
        let is_read =
            self.parsed.possible_sizes.last().is_some_and(|(_, span)| span.contains(&place));
        if !follows_number && !is_glued(place) && !is_read {
            self.parsed.possible_sizes.push((size, place..end));
        }
        None
    }

    /// "In" is a unit in "5 in", but not in "under 50 in red".
    fn is_unit(&self, place: usize) -> bool {
        let continues = || {
            self.tokens
                .get(place + 1)
                .is_some_and(|next| next.kind == Kind::Word && next.gap == Gap::Space)
        };
        self.tokens.get(place).is_some_and(|token| token.gap < Gap::Break)
            && self.has(place, &Role::Unit).is_some()
            && !(self.has(place, &Role::Filler).is_some() && continues())
    }

    fn order_or_stock(&mut self, place: usize) -> Option<usize> {
        let (sort, length) = self.reading.role(&self.tokens[place..], |role| match role {
            Role::Cheapest => Some(Some(Sort::PriceAscending)),
            Role::Dearest => Some(Some(Sort::PriceDescending)),
            Role::BestRated => Some(Some(Sort::Rating)),
            Role::InStock => Some(None),
            _ => None,
        })?;
        if length == 1 && sort.is_some() && self.continues_a_title(place + 1) {
            return None;
        }
        self.parsed.in_stock |= sort.is_none();
        self.parsed.sort = self.parsed.sort.or(sort);
        Some(length)
    }

    fn exclusion(&mut self, place: usize) -> Option<usize> {
        let length = self.has(place, &Role::Exclude)?;
        let is_numbering =
            self.tokens.get(place + length).is_none_or(|next| next.kind != Kind::Word);
        let is_brand = self.catalog.brand_at(&self.tokens[place + length..]).is_some();
        if is_numbering || (!is_brand && self.continues_a_title(place + length)) {
            return None;
        }
        let mut end = self.exclude_one(place + length)?;
        // In "not red and size 42", the list has ended.
        while let Some(length) = self.has(end, &Role::And)
            && self
                .reading
                .role(&self.tokens[end + length..], |r| r.color().is_none().then_some(()))
                .is_none()
            && let Some(next_end) = self.exclude_one(end + length)
        {
            end = next_end;
        }
        Some(end - place)
    }

    /// Excludes the brand, colour or thing that follows `place`, and says where it ends.
    fn exclude_one(&mut self, mut place: usize) -> Option<usize> {
        while self.catalog.brand_at(&self.tokens[place..]).is_none()
            && let Some(length) = self.has(place, &Role::Filler)
        {
            place += length;
        }
        let rest = &self.tokens[place..];
        rest.first().filter(|token| token.kind == Kind::Word)?;
        let brand = self.catalog.brand_at(rest);
        let color = self.reading.role(rest, Role::color).filter(|color| Some(color.1) >= brand);
        let (what, length) = match (color, brand, self.mention(place)) {
            (Some((colors, length)), ..) => (Excluded::Color(colors), length),
            (_, Some(length), _) => (Excluded::Brand, length),
            (.., Some(name)) => (Excluded::Words(name.senses), name.span.len()),
            _ => (Excluded::Words(Vec::new()), 1),
        };
        self.parsed.excluded.push(Exclusion { span: place..place + length, what });
        Some(place + length)
    }

    fn color(&mut self, place: usize) -> Option<usize> {
        let (color, length) = self.reading.role(&self.tokens[place..], Role::color)?;
        self.parsed.colors |= color;
        Some(self.push(place..place + length, Part::Color, &[]))
    }

    fn glue(&mut self, place: usize) -> Option<usize> {
        let length = self.reading.glue(&self.tokens[place..])?;
        // The "a" of "USB-A" is part of a name.

        let is_letter = self.tokens[place].text.chars().nth(1).is_none();
        (!is_letter || !(is_attached(self.tokens, place) || is_attached(self.tokens, place + 1)))
            .then_some(length)
    }

    fn word(&mut self, place: usize) -> Option<usize> {
        let is_brand = self.catalog.brand_at(&self.tokens[place..]) == Some(1);
        Some(match self.mention(place) {
            Some(name) => {
                self.mentions.push(name.clone());
                self.push(name.span, Part::Plain, &name.senses)
            }
            None => {
                self.push(place..place + 1, if is_brand { Part::Brand } else { Part::Plain }, &[])
            }
        })
    }
}
