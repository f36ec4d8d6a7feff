//! Numbers as people write them: `1,234.50`, `1 234,50 €`, `$12`.

use rust_decimal::Decimal;
use shopwright_domain::Currency;

/// The mark before the decimals.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark of a column, if its cells show one and do not disagree.
    pub(crate) fn of_column<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut marks = cells.filter_map(|cell| Self::evident_in(split_unit(cell).0));
        let first = marks.next()?;
        marks.all(|mark| mark == first).then_some(first)
    }

    /// `None` for a number with no mark, and for one like `1,234` that reads both ways.
    fn evident_in(number: &str) -> Option<Self> {
        let (whole, rest) = number.rsplit_once(['.', ','])?;
        let (last, other) = match number.as_bytes()[whole.len()] {
            b'.' => (Self::Point, Self::Comma),
            _ => (Self::Comma, Self::Point),
        };
        let could_group = rest.len() == 3 && (1..=3).contains(&whole.len()) && whole != "0";
        if whole.contains(last.characters().0) {
            Some(other)
        } else {
            (!could_group).then_some(last)
        }
    }

    /// The mark itself, and the one that groups thousands beside it.
    fn characters(self) -> (char, char) {
        match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        }
    }
}

/// Reads `text`, going by `column` where it could mean two things.
pub(crate) fn decimal(text: &str, column: Option<DecimalMark>) -> Result<Decimal, String> {
    let mark = match DecimalMark::evident_in(text).or(column) {
        Some(mark) => mark,
        None if text.contains(['.', ',']) => {
            return Err("could be thousands or decimals; write it like 1234.00 or 1.23".into());
        }
        None => DecimalMark::Point,
    };
    let (mark, thousands) = mark.characters();
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, "0"));
    let groups: Vec<&str> =
        whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    // Groups of two are Indian lakhs.
    let well_grouped = groups[1..].iter().all(|group| matches!(group.len(), 2 | 3))
        && groups[1..].last().is_none_or(|group| group.len() == 3);
    let number = format!("{}.{fraction}", groups.concat());
    let is_plain = number.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | '-' | '+'));
    let number = number.parse().ok().filter(|_| well_grouped && is_plain && !text.is_empty());
    number.ok_or_else(|| "is not a number".into())
}

/// Reads a price that may carry the sign or code of `currency`, but of no other.
pub(crate) fn price(
    text: &str,
    currency: Currency,
    column: Option<DecimalMark>,
) -> Result<Decimal, String> {
    let (number, unit) = split_unit(text);
    let amount = decimal(number, column)?;
    let unit = unit.trim_end_matches('.').to_uppercase();
    let fits = match unit.as_str() {
        "" => true,
        "$" => currency.code().ends_with('D') || currency.symbol().contains('$'),
        "Р" | "РУБ" => currency == Currency::RUB,
        unit => unit == currency.code() || unit == currency.symbol().to_uppercase(),
    };
    if fits {
        Ok(amount)
    } else {
        Err(format!("is not an amount in {currency}; if the currency is wrong, set `currency`"))
    }
}

/// The number, and whatever is written before or after it.
fn split_unit(text: &str) -> (&str, String) {
    let start =
        text.find(|c: char| c.is_ascii_digit() || matches!(c, '-' | '.' | ',')).unwrap_or(0);
    let end = text.rfind(|c: char| c.is_ascii_digit()).map_or(start, |last| last + 1).max(start);
    (&text[start..end], format!("{}{}", text[..start].trim(), text[end..].trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_are_read_as_people_write_them() {
        for (text, currency, expected) in [
            ("12", Currency::USD, "12"),
            (".5", Currency::USD, "0.5"),
            ("$1,234.50", Currency::USD, "1234.5"),
            ("1.234,50 €", Currency::EUR, "1234.5"),
            ("1\u{a0}234,5 руб.", Currency::RUB, "1234.5"),
            ("usd 1,234,567", Currency::USD, "1234567"),
            ("0,125", Currency::USD, "0.125"),
        ] {
            assert_eq!(price(text, currency, None), Ok(expected.parse().unwrap()), "{text}");
        }
    }

    #[test]
    fn what_is_unclear_is_refused() {
        for text in ["1,234", "1.234", "12 50", "1.2.3", "ten", "10-20", "€5", "5k", "1_0", "(5)"]
        {
            assert!(price(text, Currency::USD, None).is_err(), "{text}");
        }
    }

    #[test]
    fn the_column_settles_what_a_cell_leaves_open() {
        let read = |cells: &[&str]| decimal("1,234", DecimalMark::of_column(cells.iter().copied()));
        assert_eq!(read(&["1,234", "9.99"]), Ok(1234.into()));
        assert_eq!(read(&["1,234", "9,99"]), Ok("1.234".parse().unwrap()));
        assert!(read(&["9.99", "9,99"]).is_err());
    }
}
