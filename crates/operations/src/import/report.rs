//! What an import did.

use std::collections::BTreeSet;

const PROBLEMS_KEPT: usize = 100;

/// A line that was skipped. It does not repeat the line's text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct LineProblem {
    /// Its number.
    pub line: usize,
    /// What is wrong with it.
    pub cause: String,
}

/// What an import did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ImportReport {
    /// Orders that are new.
    pub added: usize,
    /// Orders that changed.
    pub updated: usize,
    /// Orders that were known as they are.
    pub unchanged: usize,
    /// Lines that were skipped.
    pub skipped: usize,
    /// The first of those.
    pub problems: Vec<LineProblem>,
    /// The keys that mean nothing here, and were ignored.
    pub unknown_keys: BTreeSet<String>,
}

impl ImportReport {
    pub(super) fn ignore(&mut self, keys: Vec<String>) {
        let room = PROBLEMS_KEPT.saturating_sub(self.unknown_keys.len());
        self.unknown_keys.extend(keys.into_iter().take(room));
    }

    pub(super) fn skip(&mut self, line: usize, cause: String) {
        self.skipped += 1;
        if self.problems.len() < PROBLEMS_KEPT {
            self.problems.push(LineProblem { line, cause });
        }
    }
}
