//! Finds a cart's line, and sets its quantity.

use shopwright_domain::{Cart, CartLine, ProductId, Stock};

use crate::{
    facts::{Notice, Refusal},
    items::check_quantity,
    offers::Offers,
};

/// A way to name a cart line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LineRef {
    /// By its number.
    Number(u32),
    /// By its key, which is its variant's id.
    Key(String),
    /// By its product, if that is on one line only.
    Product(String),
}

pub(super) fn set_quantity(
    cart: &mut Cart,
    reference: &LineRef,
    quantity: u32,
    offers: &Offers,
) -> Result<Notice, Refusal> {
    let Some(old) = find(cart, reference)?.cloned() else {
        let was_there = !matches!(reference, LineRef::Number(number) if !cart.has_issued(*number));
        return if quantity == 0 && was_there {
            Ok(Notice::LineRemovedBefore)
        } else {
            Err(Refusal::LineUnknown)
        };
    };
    if quantity == 0 {
        cart.take(old.variant, old.quantity);
        return Ok(Notice::LineRemoved { line: old.number, item: old.label() });
    }
    let new = CartLine { quantity, ..old.clone() };
    // Asking for fewer is never refused.
    if quantity > old.quantity {
        let stock = offers.for_line(&new).map_or(Stock::Units(0), |offer| offer.stock);
        check_quantity(&new, old.quantity, stock, offers)?;
    }
    Ok(Notice::LineUpdated { line: cart.put(new), item: old.label(), quantity })
}

fn find<'a>(cart: &'a Cart, reference: &LineRef) -> Result<Option<&'a CartLine>, Refusal> {
    let is_named = |line: &&CartLine| match reference {
        LineRef::Number(number) => line.number == *number,
        LineRef::Key(key) => key.parse() == Ok(line.variant),
        LineRef::Product(id) => {
            id.parse() == Ok(line.product) || ProductId::of(&line.store, id.trim()) == line.product
        }
    };
    let lines = Vec::from_iter(cart.lines().iter().filter(is_named));
    if lines.len() > 1 {
        return Err(Refusal::LineAmbiguous {
            lines: lines.iter().map(|line| line.number).collect(),
        });
    }
    Ok(lines.first().copied())
}
