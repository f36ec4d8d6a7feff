//! Everything remembered of one shopper, and the rules by which it changes.

use std::cmp::Reverse;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Key, Preference, Source, Value, preference::APPLIES_FROM};

const MAX_OTHER_KEYS: usize = 30;
const MAX_LEARNED_PER_KEY: usize = 10;

/// For each key: at most one value that was stated or guessed, and some that were learned.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    preferences: Vec<Preference>,
    /// The code of the language that the shopper last clearly wrote in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spoken_language: Option<String>,
}

/// What became of a preference that was to be saved.
#[derive(Debug, Clone, PartialEq)]
pub enum Saved {
    /// It is stored.
    Stored(Preference),
    /// This stronger one stays.
    Outweighed(Preference),
    /// The profile holds as many keys as it may.
    Full,
}

impl Profile {
    /// Every preference, by key, and the strongest of each key first.
    pub fn all(&self, now: Timestamp) -> Vec<&Preference> {
        let mut all: Vec<&Preference> = self.preferences.iter().collect();
        all.sort_by_key(|preference| (preference.key.as_str(), Reverse(preference.rank(now))));
        all
    }

    /// The values of `key` that are sure enough to apply, the strongest first.
    pub(crate) fn applicable(&self, key: &Key, now: Timestamp) -> Vec<&Preference> {
        let of_key = self.preferences.iter().filter(|preference| preference.key == *key);
        let mut sure: Vec<_> = of_key.filter(|p| p.confidence(now) >= APPLIES_FROM).collect();
        sure.sort_by_key(|preference| Reverse(preference.rank(now)));
        sure
    }

    /// The value of `key` to apply, if one is sure enough.
    pub fn get(&self, key: &Key, now: Timestamp) -> Option<&Preference> {
        self.applicable(key, now).first().copied()
    }

    /// Saves what the shopper said or a model guessed. A guess never replaces anything surer.
    pub fn save(&mut self, key: Key, value: Value, guessed: Option<f64>, now: Timestamp) -> Saved {
        let source = guessed.map_or(Source::Explicit, Source::Inferred);
        let mut new = Preference { key, value, source, uses: 0, updated_at: now };
        let of_key = self.preferences.iter().filter(|old| old.key == new.key);
        let strongest = of_key.max_by_key(|old| old.rank(now));
        if let Some(stronger) = strongest.filter(|old| old.confidence(now) > new.confidence(now)) {
            return Saved::Outweighed(stronger.clone());
        }
        let is_other = |preference: &Preference| matches!(preference.key, Key::Other(_));
        let others = self.preferences.iter().filter(|old| is_other(old)).count();
        if strongest.is_none() && is_other(&new) && others >= MAX_OTHER_KEYS {
            return Saved::Full;
        }
        let same = self.preferences.iter().find(|old| old.key == new.key && old.value == new.value);
        new.uses = same.map_or(0, |same| same.uses);
        self.preferences.retain(|old| {
            old.key != new.key || (old.source == Source::Purchase && old.value != new.value)
        });
        self.preferences.push(new.clone());
        Saved::Stored(new)
    }

    /// Counts an order's use of `value`. What the shopper stated stays as it is.
    pub(crate) fn learn(&mut self, key: Key, value: Value, now: Timestamp) {
        if let Some(known) =
            self.preferences.iter_mut().find(|old| old.key == key && old.value == value)
        {
            known.uses = known.uses.saturating_add(1);
            known.updated_at = now;
            if known.source != Source::Explicit {
                known.source = Source::Purchase;
            }
            return;
        }
        let learned = self
            .preferences
            .iter()
            .enumerate()
            .filter(|(_, old)| old.key == key && old.source == Source::Purchase);
        let weakest = learned.clone().min_by_key(|(_, old)| old.rank(now)).map(|(row, _)| row);
        if let Some(weakest) = weakest.filter(|_| learned.count() >= MAX_LEARNED_PER_KEY) {
            self.preferences.remove(weakest);
        }
        self.preferences.push(Preference {
            key,
            value,
            source: Source::Purchase,
            uses: 1,
            updated_at: now,
        });
    }

    /// Takes in what is known of the same shopper as a guest. The surer value wins, then the newer.
    pub fn absorb(&mut self, guest: Self, now: Timestamp) {
        self.spoken_language = guest.spoken_language.or(self.spoken_language.take());
        for Preference { key, value, source, uses, updated_at } in guest.preferences {
            let is_newer = |own: &Preference| {
                own.key == key && own.source == Source::Explicit && own.updated_at > updated_at
            };
            match source {
                Source::Purchase => {
                    for _ in 0..uses {
                        self.learn(key.clone(), value.clone(), updated_at);
                    }
                }
                _ if self.preferences.iter().any(is_newer) => {}
                Source::Explicit => drop(self.save(key, value, None, now)),
                Source::Inferred(confidence) => drop(self.save(key, value, Some(confidence), now)),
            }
        }
    }

    /// Drops every value of `key`, and says whether there was any.
    pub fn forget(&mut self, key: &Key) -> bool {
        let before = self.preferences.len();
        self.preferences.retain(|preference| preference.key != *key);
        let spoke = *key == Key::Language && self.spoken_language.take().is_some();
        spoke || self.preferences.len() < before
    }

    /// What search needs, and nothing that identifies the shopper.
    pub fn impersonal(&self) -> Self {
        let is_needed = |p: &&Preference| !p.key.is_personal() && !matches!(p.key, Key::Other(_));
        let preferences = self.preferences.iter().filter(is_needed).cloned().collect();
        Self { preferences, spoken_language: self.spoken_language.clone() }
    }

    /// Whether no preference is held.
    pub fn is_empty(&self) -> bool {
        self.preferences.is_empty()
    }

    /// The code of the language to write in: the saved one, else the one last spoken.
    pub fn language(&self, now: Timestamp) -> Option<&str> {
        let saved = self.get(&Key::Language, now).and_then(|saved| saved.value.text());
        saved.or(self.spoken_language.as_deref())
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn day(number: i64) -> Timestamp {
        Timestamp::from_second(number * 86_400).unwrap()
    }

    fn size(number: u8) -> Value {
        Value::Text(number.to_string())
    }

    #[test]
    fn what_was_learned_rises_with_repeats_and_fades_after_a_year() {
        let mut profile = Profile::default();
        let confidence = |profile: &Profile, on| profile.all(day(on))[0].confidence(day(on));
        profile.learn(Key::ShoeSize, size(42), day(0));
        assert_eq!([0, 365, 730].map(|on| confidence(&profile, on)), [0.72, 0.72, 0.36]);
        assert_eq!(profile.get(&Key::ShoeSize, day(400)), None);
        profile.learn(Key::ShoeSize, size(42), day(400));
        assert_eq!(confidence(&profile, 400), 0.78);
    }

    #[test]
    fn the_size_bought_most_applies_but_the_address_used_last() {
        let mut profile = Profile::default();
        for (on, value) in [(0, 1), (1, 1), (2, 2)] {
            profile.learn(Key::ShoeSize, size(value), day(on));
            profile.learn(Key::DeliveryAddress, size(value), day(on));
        }
        let applied = [Key::ShoeSize, Key::DeliveryAddress]
            .map(|key| profile.get(&key, day(3)).unwrap().value.clone());
        assert_eq!(applied, [size(1), size(2)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_rules_hold_over_any_history(
            events in prop::collection::vec((0..10_u8, 0..14_u8, -1.0..2.0_f64, 0..300_i64), 1..80)
        ) {
            let (mut profile, mut stated, mut today) = (Profile::default(), None, 0);
            for (kind, value, claimed, days) in events {
                today += days;
                let now = day(today);
                match kind {
                    0 => {
                        stated = Some(size(value));
                        prop_assert!(matches!(profile.save(Key::ShoeSize, size(value), None, now), Saved::Stored(_)));
                    }
                    1..4 => {
                        let saved = profile.save(Key::ShoeSize, size(value), Some(claimed), now);
                        prop_assert!(stated.is_none() || matches!(saved, Saved::Outweighed(_)));
                    }
                    _ => profile.learn(Key::ShoeSize, size(value), now),
                }
                let applied = profile.get(&Key::ShoeSize, now);
                prop_assert!(applied.is_none_or(|applied| applied.confidence(now) >= 0.7));
                prop_assert!(stated.is_none() || applied.map(|applied| &applied.value) == stated.as_ref());
                prop_assert!(profile.preferences.len() <= MAX_LEARNED_PER_KEY + 2);
                for preference in &profile.preferences {
                    let most = match preference.source {
                        Source::Explicit => 1.0,
                        Source::Purchase => 0.96,
                        Source::Inferred(_) => 0.7,
                    };
                    prop_assert!((0.0..=most).contains(&preference.confidence(now)));
                    prop_assert!(preference.confidence(day(today + 100)) <= preference.confidence(now));
                }
            }
        }
    }
}
