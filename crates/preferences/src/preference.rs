//! One thing remembered, and how sure it is.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Key, Value};

/// From this confidence on, a preference is applied.
pub(crate) const APPLIES_FROM: f64 = 0.7;
const MOST_INFERRED: f64 = 0.7;
const FIRST_PURCHASE: f64 = 0.72;
const EACH_REPEAT: f64 = 0.06;
const MOST_LEARNED: f64 = 0.96;
const YEAR_SECONDS: f64 = 365.0 * 24.0 * 3600.0;

/// Where a preference came from.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The shopper said so.
    Explicit,
    /// The shopper's orders show it.
    Purchase,
    /// A model guessed it, with this confidence.
    Inferred(f64),
}

/// A value of a key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Preference {
    /// What it is about.
    pub key: Key,
    /// What is preferred.
    pub value: Value,
    /// Where it came from.
    pub source: Source,
    /// How many orders have used it.
    pub uses: u32,
    /// When it was last stated or used.
    pub updated_at: Timestamp,
}

impl Preference {
    /// From 0 to 1, in hundredths. What was learned rises with each repeat, and after a year
    /// without one it halves every year.
    pub fn confidence(&self, now: Timestamp) -> f64 {
        let exact = match self.source {
            Source::Explicit => 1.0,
            Source::Inferred(claimed) if claimed > 0.0 => claimed.min(MOST_INFERRED),
            Source::Inferred(_) => 0.0,
            Source::Purchase => {
                let fresh = FIRST_PURCHASE + EACH_REPEAT * f64::from(self.uses.saturating_sub(1));
                let years = now.duration_since(self.updated_at).as_secs_f64() / YEAR_SECONDS;
                fresh.min(MOST_LEARNED) * 0.5_f64.powf((years - 1.0).max(0.0))
            }
        };
        // Rounding down, so that nothing just short of a threshold reaches it.
        (exact * 100.0 + 1e-9).floor() / 100.0
    }

    /// Higher goes first. People move, so of the personal details that are sure enough, the one
    /// used last beats the one used most.
    pub(crate) fn rank(&self, now: Timestamp) -> (u32, Timestamp) {
        let confidence = self.confidence(now);
        let is_latest_best = self.source == Source::Purchase && self.key.is_personal();
        let counted = if is_latest_best { confidence.min(FIRST_PURCHASE) } else { confidence };
        ((counted * 100.0).round() as u32, self.updated_at)
    }
}
