//! Sets of a query's words.

use std::ops::{BitAnd, BitOr, BitOrAssign};

/// Some of a query's words, each named by its number in the query.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct WordSet(u32);

impl WordSet {
    pub(super) const EMPTY: Self = Self(0);
    /// A query's further words are ignored.
    pub(super) const CAPACITY: usize = u32::BITS as usize;

    pub(super) fn of(number: usize) -> Self {
        Self(1 << number)
    }

    pub(super) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub(super) fn contains(self, number: usize) -> bool {
        self.contains_any(Self::of(number))
    }

    pub(super) fn contains_all(self, other: Self) -> bool {
        self & other == other
    }

    pub(super) fn contains_any(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitAnd for WordSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for WordSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for WordSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// The union.
impl FromIterator<WordSet> for WordSet {
    fn from_iter<I: IntoIterator<Item = WordSet>>(sets: I) -> Self {
        sets.into_iter().fold(Self::EMPTY, BitOr::bitor)
    }
}
