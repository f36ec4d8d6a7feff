//! Ties the items that a store reports to the lines that were agreed.

use rust_decimal::prelude::ToPrimitive;

use super::OrderState;
use crate::{QuoteLine, SoldItem};

impl SoldItem {
    /// Its quantity in whole units.
    pub fn units(&self) -> u32 {
        self.quantity.ceil().to_u32().unwrap_or(u32::MAX)
    }

    /// The one of `lines` that it is, by its name and its SKU. Variants may share a SKU.
    pub fn line_among<'a>(&self, lines: &'a [QuoteLine]) -> Option<&'a QuoteLine> {
        let has_sku = |line: &&QuoteLine| {
            self.sku.is_some()
                && (line.sku == self.sku || self.sku.as_ref() == Some(&line.variant_source_id))
        };
        let has_name = |line: &&QuoteLine| self.name == line.label();
        let by_both = lines.iter().filter(has_sku).filter(has_name);
        let by_sku = lines.iter().filter(has_sku).filter(|line| !self.is_sibling_of(line));
        only(by_both).or_else(|| only(by_sku)).or_else(|| only(lines.iter().filter(has_name)))
    }

    /// Its name is that of another variant of the product of `line`.
    fn is_sibling_of(&self, line: &QuoteLine) -> bool {
        self.name != line.label() && self.name.starts_with(&format!("{} (", line.title))
    }

    /// Neither its SKU nor its name shows it to be something else than `line`.
    fn may_be(&self, line: &QuoteLine) -> bool {
        let has_other_sku = self.sku.is_some() && line.sku.is_some() && self.sku != line.sku;
        !has_other_sku && !self.is_sibling_of(line)
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
}

impl OrderState {
    /// The lines that were agreed, each with its units as the staff have last stated them. A line
    /// that they no longer list has none, unless an item that is not known may be it.
    pub fn goods(&self) -> Vec<(&QuoteLine, u32)> {
        let Some(placement) = &self.placement else { return Vec::new() };
        let lines = &placement.order.purchase.lines;
        let items =
            Vec::from_iter(self.record.items.iter().map(|item| (item, item.line_among(lines))));
        let units_of = |line: &QuoteLine| {
            let own = items
                .iter()
                .filter(|(_, known)| known.is_some_and(|it| it.variant == line.variant));
            let is_in_doubt = || {
                items.is_empty()
                    || items.iter().any(|(item, known)| known.is_none() && item.may_be(line))
            };
            let stated = own.map(|(item, _)| item.units()).reduce(u32::saturating_add);
            stated.unwrap_or_else(|| if is_in_doubt() { line.quantity } else { 0 })
        };
        lines.iter().map(|line| (line, units_of(line))).collect()
    }

    /// Whether its goods or its total are no longer those that were agreed.
    pub(super) fn is_amended(&self) -> bool {
        self.placement.as_ref().is_some_and(|placement| {
            let agreed = &placement.order.purchase;
            self.record.total != agreed.total
                || self.record.items.len() > agreed.lines.len()
                || self.goods().iter().any(|(line, units)| line.quantity != *units)
        })
    }
}
