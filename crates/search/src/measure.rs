//! Measures as numbers, so that `3x2 m`, `2×3` and `300 x 200 см` meet in the same term.

use std::ops::Range;

use rust_decimal::Decimal;

use crate::{
    language::{Reading, Role},
    token::{Gap, Kind, Token},
};

/// The units that the sides of a dimension may be in when it names none, in millimetres.
const USUAL_LENGTH_UNITS: [u32; 3] = [1, 10, 1_000];

/// A number with a unit, or the first two sides of a dimension.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Measure {
    pub(crate) span: Range<usize>,
    /// Each side as written, and in its base unit if it has a unit.
    sides: Vec<(Decimal, Option<Decimal>)>,
    /// `mm`, `g` or `ml`.
    base: &'static str,
}

struct Side {
    value: Decimal,
    unit: Option<(&'static str, Decimal)>,
    end: usize,
}

impl Measure {
    /// Every measure in `tokens`.
    pub(crate) fn all_in(reading: Reading, tokens: &[Token]) -> Vec<Self> {
        let mut measures = Vec::new();
        let mut position = 0;
        while position < tokens.len() {
            let sides = sides_at(reading, tokens, position);
            let start = position;
            position = sides.last().map_or(start + 1, |last| last.end);
            // In "3 x 2 m" the last unit is also the first side's.
            let last_unit = sides.iter().rev().find_map(|side| side.unit);
            if sides.len() > 1 || last_unit.is_some() {
                let in_base = |side: &Side| side.value.checked_mul(side.unit.or(last_unit)?.1);
                let end = if sides.len() > 2 { sides[1].end } else { position };
                let sides = sides.iter().take(2).map(|side| (side.value, in_base(side))).collect();
                measures.push(Self {
                    span: start..end,
                    sides,
                    base: last_unit.map_or("", |unit| unit.0),
                });
            }
        }
        measures
    }

    pub(crate) fn is_dimension(&self) -> bool {
        self.sides.len() > 1
    }

    /// The terms under which a product's measure is found.
    pub(crate) fn indexed_terms(&self) -> Vec<String> {
        let unitless = self.base.is_empty().then(|| self.written("="));
        let written = self.is_dimension().then(|| self.written(""));
        self.exact().into_iter().chain(written).chain(unitless).collect()
    }

    /// The terms that a query's measure finds. A dimension that has no unit, on either side, may
    /// be in any.
    pub(crate) fn sought_terms(&self) -> Vec<String> {
        let Some(exact) = self.exact() else {
            let scaled = |unit: u32| {
                term(self.sides.iter().map(|side| side.0.saturating_mul(unit.into())), "mm")
            };
            return USUAL_LENGTH_UNITS.map(scaled).into_iter().chain([self.written("")]).collect();
        };
        [exact].into_iter().chain(self.is_dimension().then(|| self.written("="))).collect()
    }

    fn exact(&self) -> Option<String> {
        let sides: Option<Vec<Decimal>> = self.sides.iter().map(|side| side.1).collect();
        Some(term(sides?.into_iter(), self.base))
    }

    fn written(&self, mark: &str) -> String {
        term(self.sides.iter().map(|side| side.0), mark)
    }
}

/// The sides are sorted, since people give them in either order.
fn term(sides: impl Iterator<Item = Decimal>, unit: &str) -> String {
    let mut sides: Vec<Decimal> = sides.collect();
    sides.sort_unstable();
    sides.iter().map(|side| side.normalize().to_string()).collect::<Vec<_>>().join("x") + unit
}

fn sides_at(reading: Reading, tokens: &[Token], mut position: usize) -> Vec<Side> {
    let mut sides = Vec::new();
    while let Some(token) = tokens.get(position).filter(|token| token.kind == Kind::Number)
        && let Ok(value) = token.plain().parse()
    {
        let after = Some(&tokens[position + 1..])
            .filter(|after| after.first().is_some_and(|t| t.gap <= Gap::Space));
        let unit = after.and_then(|after| {
            reading.role(after, |role| {
                if let Role::Measure(base, size) = role {
                    Some((base.as_str(), *size))
                } else {
                    None
                }
            })
        });
        let end = position + 1 + unit.map_or(0, |(_, length)| length);
        sides.push(Side { value, unit: unit.map(|(unit, _)| unit), end });
        position = match tokens.get(end) {
            Some(next) if next.gap == Gap::Times => end,
            Some(_) => match reading.starts_with(&tokens[end..], &Role::Times) {
                Some(length) => end + length,
                None => break,
            },
            None => break,
        };
    }
    sides
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::token::tokenize;

    fn measure(text: &str) -> Measure {
        let tokens = tokenize(text);
        Measure::all_in(Reading::detect(&tokens, ""), &tokens).remove(0)
    }

    #[test]
    fn a_measure_is_found_in_any_spelling_and_unit() {
        for (query, product, is_found) in [
            ("3x2 m", "300×200 см", true),
            ("2×3", "3,0х2,0х1,0 м", true),
            ("300x200", "3 м х 2 м", true),
            ("3 by 2 meters", "3*2", true),
            ("3 на 2 метра", "3x2 m", true),
            ("1,5 litros", "1500 ml", true),
            ("3x2 m", "5x2 м", false),
            ("3x2 m", "3x2 cm", false),
            ("500 g", "500 ml", false),
        ] {
            let indexed = measure(product).indexed_terms();
            assert_eq!(
                measure(query).sought_terms().iter().any(|term| indexed.contains(term)),
                is_found,
                "{query}"
            );
        }
    }
}
