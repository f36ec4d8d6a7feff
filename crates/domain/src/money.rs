//! Exact amounts: integer minor units that carry their currency.

use std::{
    cmp::{Ordering, Reverse},
    fmt,
    str::FromStr,
};

use rust_decimal::{Decimal, RoundingStrategy, prelude::ToPrimitive};
use serde::{Deserialize, Serialize};

/// Fifteen digits survive a trip through a JSON number unchanged.
const MAX_MINOR: i64 = 999_999_999_999_999;

/// An amount that is never negative, in one currency.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Money {
    minor: i64,
    currency: Currency,
}

/// Why an amount could not be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MoneyError {
    /// The code is not in ISO 4217.
    #[error("{0:?} is not a currency code such as USD or EUR")]
    UnknownCurrency(String),
    /// Two currencies met in one sum.
    #[error("{0} and {1} cannot be added")]
    MixedCurrencies(Currency, Currency),
    /// The amount is below zero.
    #[error("the amount is negative")]
    Negative,
    /// The amount has more than fifteen digits.
    #[error("the amount is too large")]
    TooLarge,
}

impl Money {
    /// Nothing, in `currency`.
    pub fn zero(currency: Currency) -> Self {
        Self { minor: 0, currency }
    }

    /// An amount from cents, kopecks and the like.
    pub fn from_minor(minor: i64, currency: Currency) -> Result<Self, MoneyError> {
        match minor {
            ..0 => Err(MoneyError::Negative),
            0..=MAX_MINOR => Ok(Self { minor, currency }),
            _ => Err(MoneyError::TooLarge),
        }
    }

    /// An amount from major units, rounded half up to the currency's smallest unit.
    pub fn from_major(major: Decimal, currency: Currency) -> Result<Self, MoneyError> {
        let minor = major.checked_mul(Decimal::from(currency.minor_per_major()));
        Self::rounded(minor, currency)
    }

    /// The amount `major`, if it is one in `currency` without rounding.
    pub fn exact(major: Decimal, currency: Currency) -> Option<Self> {
        Self::from_major(major, currency).ok().filter(|money| money.major() == major)
    }

    /// The larger of the two; this one if their currencies differ.
    pub fn at_least(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    fn rounded(minor: Option<Decimal>, currency: Currency) -> Result<Self, MoneyError> {
        let minor = minor
            .map(|minor| minor.round_dp_with_strategy(0, RoundingStrategy::MidpointAwayFromZero))
            .and_then(|minor| minor.to_i64());
        Self::from_minor(minor.ok_or(MoneyError::TooLarge)?, currency)
    }

    /// The amount in the currency's smallest unit.
    pub fn minor(self) -> i64 {
        self.minor
    }

    /// The amount in major units.
    pub fn major(self) -> Decimal {
        Decimal::new(self.minor, self.currency.decimals())
    }

    /// The amount in major units, as the float whose shortest spelling is the exact amount.
    pub fn to_f64(self) -> f64 {
        self.minor as f64 / self.currency.minor_per_major() as f64
    }

    /// The currency of the amount.
    pub fn currency(self) -> Currency {
        self.currency
    }

    /// `None` for zero, which in a catalog means "price on request".
    pub fn non_zero(self) -> Option<Self> {
        (self.minor > 0).then_some(self)
    }

    /// The sum of two amounts in one currency.
    pub fn plus(self, other: Self) -> Result<Self, MoneyError> {
        if self.currency != other.currency {
            return Err(MoneyError::MixedCurrencies(self.currency, other.currency));
        }
        Self::from_minor(self.minor.saturating_add(other.minor), self.currency)
    }

    /// What is left when `other` is taken away.
    pub fn minus(self, other: Self) -> Result<Self, MoneyError> {
        Self::zero(self.currency).plus(other)?;
        Self::from_minor(self.minor - other.minor, self.currency)
    }

    /// The sum of `amounts`, which are all in `currency`.
    pub fn sum(
        amounts: impl IntoIterator<Item = Self>,
        currency: Currency,
    ) -> Result<Self, MoneyError> {
        amounts.into_iter().try_fold(Self::zero(currency), Self::plus)
    }

    /// The price of `quantity` units.
    pub fn times(self, quantity: u32) -> Result<Self, MoneyError> {
        Self::from_minor(self.minor.saturating_mul(quantity.into()), self.currency)
    }

    /// `part / whole` of the amount, rounded half up once.
    pub fn share(self, part: Decimal, whole: Decimal) -> Result<Self, MoneyError> {
        let scaled = Decimal::from(self.minor).checked_mul(part);
        Self::rounded(scaled.and_then(|scaled| scaled.checked_div(whole)), self.currency)
    }

    /// Splits the amount in proportion to `weights`, or evenly if all are zero. The shares add up
    /// exactly: the units that rounding down leaves over go to the largest remainders.
    pub fn spread(self, weights: &[Self]) -> Vec<Self> {
        let mut weights = Vec::from_iter(weights.iter().map(|weight| i128::from(weight.minor)));
        if weights.iter().all(|weight| *weight == 0) {
            weights.fill(1);
        }
        let whole: i128 = weights.iter().sum();
        let scaled = |row: usize| i128::from(self.minor) * weights[row];
        let mut shares = Vec::from_iter((0..weights.len()).map(|row| (scaled(row) / whole) as i64));
        let left_over = self.minor - shares.iter().sum::<i64>();
        let mut rows = Vec::from_iter(0..weights.len());
        rows.sort_by_key(|row| Reverse(scaled(*row) % whole));
        for row in rows.into_iter().take(left_over as usize) {
            shares[row] += 1;
        }
        shares.into_iter().map(|minor| Self { minor, ..self }).collect()
    }
}

/// Amounts in different currencies have no order.
impl PartialOrd for Money {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (self.currency == other.currency).then(|| self.minor.cmp(&other.minor))
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.major(), self.currency)
    }
}

/// An ISO 4217 currency.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub struct Currency(iso_currency::Currency);

impl Currency {
    /// The euro.
    pub const EUR: Self = Self(iso_currency::Currency::EUR);
    /// The pound sterling.
    pub const GBP: Self = Self(iso_currency::Currency::GBP);
    /// The Russian rouble.
    pub const RUB: Self = Self(iso_currency::Currency::RUB);
    /// The United States dollar.
    pub const USD: Self = Self(iso_currency::Currency::USD);

    /// The three-letter code.
    pub fn code(self) -> &'static str {
        self.0.code()
    }

    /// The usual sign, such as `€`.
    pub fn symbol(self) -> String {
        self.0.symbol().to_string()
    }

    /// How many decimals an amount has.
    pub fn decimals(self) -> u32 {
        self.0.exponent().unwrap_or(0).into()
    }

    fn minor_per_major(self) -> i64 {
        10_i64.pow(self.decimals())
    }
}

impl FromStr for Currency {
    type Err = MoneyError;

    fn from_str(code: &str) -> Result<Self, MoneyError> {
        iso_currency::Currency::from_code(&code.trim().to_ascii_uppercase())
            .or_else(|| iso_currency::Currency::from_numeric(code.trim().parse().ok()?))
            .map(Self)
            .ok_or_else(|| MoneyError::UnknownCurrency(crate::text::line(code, 20)))
    }
}

impl TryFrom<String> for Currency {
    type Error = MoneyError;

    fn try_from(code: String) -> Result<Self, MoneyError> {
        code.parse()
    }
}

impl From<Currency> for &'static str {
    fn from(currency: Currency) -> Self {
        currency.code()
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn money(major: &str, code: &str) -> Money {
        Money::from_major(major.parse().unwrap(), code.parse().unwrap()).unwrap()
    }

    #[test]
    fn each_currency_has_its_own_decimals() {
        assert_eq!(money("44.99", "usd").minor(), 4499);
        assert_eq!(money("1200", "JPY").minor(), 1200);
        assert_eq!(money("1.234", "KWD").minor(), 1234);
        assert_eq!(money("8.945", "USD").to_string(), "8.95 USD");
    }

    #[test]
    fn currencies_neither_add_nor_compare() {
        let (dollar, euro) = (money("1", "USD"), money("2", "EUR"));
        assert!(matches!(dollar.plus(euro), Err(MoneyError::MixedCurrencies(..))));
        assert_eq!(dollar.partial_cmp(&euro), None);
    }

    #[test]
    fn the_odd_cents_of_a_spread_go_to_the_largest_remainders() {
        let shares = money("1", "USD").spread(&["10", "10", "10", "5"].map(|it| money(it, "USD")));
        assert_eq!(Vec::from_iter(shares.iter().map(|it| it.minor())), [29, 29, 28, 14]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_json_number_spells_the_exact_amount(minor in 0..=MAX_MINOR, code in "USD|JPY|KWD") {
            let amount = Money::from_minor(minor, code.parse().unwrap()).unwrap();
            let json = serde_json::to_string(&amount.to_f64()).unwrap();
            prop_assert_eq!(json.parse::<Decimal>().unwrap(), amount.major());
        }

        #[test]
        fn a_product_is_exact_or_refused(minor in 0..=MAX_MINOR, shift in 0..50, quantity: u32) {
            let minor = minor >> shift;
            let exact = i128::from(minor) * i128::from(quantity);
            match Money::from_minor(minor, Currency::USD).unwrap().times(quantity) {
                Ok(total) => prop_assert_eq!(i128::from(total.minor()), exact),
                Err(_) => prop_assert!(exact > MAX_MINOR.into()),
            }
        }

        #[test]
        fn a_share_is_within_half_a_minor_unit(minor in 0..1_000_000_000_i64, part in 0..=10_000_i64) {
            let amount = Money::from_minor(minor, Currency::EUR).unwrap();
            let share = amount.share(part.into(), 10_000.into()).unwrap();
            prop_assert!((share.minor() * 10_000 - minor * part).abs() <= 5_000);
        }
    }
}
