//! A shopper's cart: one line per variant, with numbers that never shift.

use serde::{Deserialize, Serialize};

use crate::{Attributes, Money, ProductId, StoreId, VariantId};

/// The most lines that a cart may hold.
pub const MAX_CART_LINES: usize = 100;

/// What a shopper means to buy.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Cart {
    lines: Vec<CartLine>,
    /// Never lowered, so that a repeated "remove line 1" cannot hit a newer line.
    last_number: u32,
}

/// A variant in a cart, as it was when last added. Prices are always read afresh.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CartLine {
    /// Its number in the cart; [`Cart::put`] sets it.
    pub number: u32,
    /// The store that sells it.
    pub store: StoreId,
    /// The product.
    pub product: ProductId,
    /// The variant, which is also the line's key.
    pub variant: VariantId,
    /// The product's title, kept for when the product is gone.
    pub title: String,
    /// The variant's options, kept likewise.
    pub options: Attributes,
    /// How many units.
    pub quantity: u32,
    /// The unit price that the shopper saw, so that a change can be pointed out.
    pub price_when_added: Money,
    /// It was sought for someone else, so its size says nothing of the shopper.
    pub for_someone_else: bool,
}

impl Cart {
    /// The lines, oldest first.
    pub fn lines(&self) -> &[CartLine] {
        &self.lines
    }

    /// How many units of `variant` the cart holds.
    pub fn quantity_of(&self, variant: VariantId) -> u32 {
        self.lines.iter().find(|line| line.variant == variant).map_or(0, |line| line.quantity)
    }

    /// Whether `number` was ever given to a line.
    pub fn has_issued(&self, number: u32) -> bool {
        (1..=self.last_number).contains(&number)
    }

    /// Adds `line`, or replaces the line of the same variant and keeps its number. Returns the
    /// number.
    pub fn put(&mut self, line: CartLine) -> u32 {
        if let Some(old) = self.lines.iter_mut().find(|old| old.variant == line.variant) {
            *old = CartLine { number: old.number, ..line };
            old.number
        } else {
            self.last_number = self.last_number.saturating_add(1);
            self.lines.push(CartLine { number: self.last_number, ..line });
            self.last_number
        }
    }

    /// Takes up to `quantity` units of `variant` out, and the line with the last of them.
    pub fn take(&mut self, variant: VariantId, quantity: u32) {
        for line in self.lines.iter_mut().filter(|line| line.variant == variant) {
            line.quantity = line.quantity.saturating_sub(quantity);
        }
        self.lines.retain(|line| line.quantity > 0);
    }
}

impl CartLine {
    /// The title with the options, such as `Tee (Red, M)`.
    pub fn label(&self) -> String {
        crate::label(&self.title, &self.options)
    }
}
