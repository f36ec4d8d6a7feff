//! Who the goods are for. What is made for them ranks higher, and what is made for others ranks last.

use std::io;

use foldhash::HashSet;

use super::{matching::Candidate, understanding::Query};
use crate::{Index, index::Field, intent::Audience};

/// What being made for the query's audience adds to a score whose best is 1, and what being made only
/// for another takes off.
const BONUS: f32 = 0.1;
const PENALTY: f32 = 3.0;

/// The products that are made for the query's audience, and those made only for others.
#[derive(Default)]
pub(super) struct Audiences {
    own: HashSet<u32>,
    others: HashSet<u32>,
}

impl Audiences {
    pub(super) fn of(index: &Index, query: &Query<'_>) -> io::Result<Self> {
        let senses = query.parsed.words.iter().flat_map(|word| &word.senses);
        let ids =
            Vec::from_iter(senses.flat_map(|sense| sense.lineage()).map(|concept| concept.id()));
        let mut wanted =
            Vec::from_iter(Audience::ALL.into_iter().filter(|it| ids.contains(&it.id())));
        if wanted.is_empty() {
            wanted.extend(query.parsed.recipient);
        }
        let mut audiences = Self::default();
        for audience in Audience::ALL.into_iter().filter(|_| !wanted.is_empty()) {
            let rows =
                if wanted.contains(&audience) { &mut audiences.own } else { &mut audiences.others };
            index.keywords.each(Field::Concepts, audience.id(), |row| _ = rows.insert(row))?;
        }
        audiences.others.retain(|row| !audiences.own.contains(row));
        // Its description or its attributes may say that it suits them too.
        for audience in wanted {
            index
                .keywords
                .each(Field::Mentions, audience.id(), |row| _ = audiences.others.remove(&row))?;
        }
        Ok(audiences)
    }

    pub(super) fn favour<'a>(&self, candidates: impl Iterator<Item = &'a mut Candidate>) {
        if self.own.is_empty() && self.others.is_empty() {
            return;
        }
        for candidate in candidates {
            if self.own.contains(&candidate.row) {
                candidate.score += BONUS;
            } else if self.others.contains(&candidate.row) {
                candidate.score -= PENALTY;
            }
        }
    }
}
