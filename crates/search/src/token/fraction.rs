//! Fractions as trades write them: `3/4`, `1-1/2`, `2 5/8`, `½`.

use rust_decimal::Decimal;
use unicode_normalization::UnicodeNormalization;

/// The value and the length of the fraction that `text` starts with.
pub(super) fn read(text: &str) -> Option<(Decimal, usize)> {
    if let Some(proper) = proper(text) {
        return Some(proper);
    }
    let (whole, rest) = digits(text)?;
    let rest = rest.strip_prefix(['-', ' ']).unwrap_or(rest);
    let (part, length) = proper(rest)?;
    Some((Decimal::from(whole) + part, text.len() - rest.len() + length))
}

/// Only halves, quarters and so on: `24/7` and `10/100` are two numbers.
fn proper(text: &str) -> Option<(Decimal, usize)> {
    if let Some(sign) = text.chars().next().filter(|it| "½¼¾⅛⅜⅝⅞".contains(*it)) {
        let (value, _) = proper(&String::from_iter(sign.nfkc()))?;
        return Some((value, sign.len_utf8()));
    }
    let (numerator, rest) = digits(text)?;
    let (denominator, rest) = digits(rest.strip_prefix(['/', '⁄'])?)?;
    let is_fraction =
        numerator % 2 == 1 && numerator < denominator && denominator.is_power_of_two();
    let goes_on = rest.strip_prefix(['/', '.', ',']).is_some_and(|it| digits(it).is_some());
    let value = || Decimal::from(numerator) / Decimal::from(denominator);
    (is_fraction && !goes_on).then(|| (value().normalize(), text.len() - rest.len()))
}

/// A number of one or two digits, and what follows it.
fn digits(text: &str) -> Option<(u8, &str)> {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    let (number, rest) = text.split_at(length);
    Some((number.parse().ok().filter(|_| length <= 2)?, rest))
}
