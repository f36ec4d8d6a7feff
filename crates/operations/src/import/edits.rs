//! Gathers what the lines of one batch say about each order of one store.

use std::collections::HashMap;

use shopwright_domain::{OrderNumber, OrderRecord, OrderState, text};

use super::line::Line;
use crate::StaffStore;

/// One order, and what it is after each line about it.
pub(super) struct Edit {
    /// `None` if it is new.
    pub(super) stored: Option<OrderState>,
    pub(super) steps: Vec<(usize, OrderRecord)>,
}

#[derive(Default)]
pub(super) struct Edits {
    /// Positions in `all`, by [`key`] of each of an order's numbers.
    by_number: HashMap<String, usize>,
    pub(super) all: Vec<Edit>,
}

/// What two spellings of one order's number have in common.
fn key(number: &str) -> String {
    own_number(number)
        .map_or_else(|| number.trim_start_matches('#').to_lowercase(), |number| number.to_string())
}

/// `number`, if it is spelled as Shopwright's are.
pub(super) fn own_number(number: &str) -> Option<OrderNumber> {
    number.parse().ok().filter(|_| text::code(number).starts_with("ord"))
}

impl Edit {
    fn latest(&self) -> Option<&OrderRecord> {
        self.steps
            .last()
            .map(|(_, record)| record)
            .or(self.stored.as_ref().map(|order| &order.record))
    }
}

impl Edits {
    pub(super) fn of(stored: Vec<OrderState>) -> Self {
        let mut edits = Self::default();
        for order in stored {
            edits.push(Edit { stored: Some(order), steps: Vec::new() });
        }
        edits
    }

    pub(super) fn add(
        &mut self,
        number: usize,
        line: Line,
        store: &StaffStore,
    ) -> Result<(), String> {
        let known = self.by_number.get(&key(&line.id)).map(|position| &mut self.all[*position]);
        let step = (number, line.applied_to(known.as_deref().and_then(Edit::latest), store)?);
        match known {
            Some(edit) => edit.steps.push(step),
            None => self.push(Edit { stored: None, steps: vec![step] }),
        }
        Ok(())
    }

    fn push(&mut self, edit: Edit) {
        if let Some(record) = edit.latest() {
            for number in record.in_store.iter().map(|it| it.number.clone()).chain([record.id()]) {
                self.by_number.entry(key(&number)).or_insert(self.all.len());
            }
        }
        self.all.push(edit);
    }
}
