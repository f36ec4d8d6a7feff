//! Changes an index in place. New prices and stock overwrite the old. A product whose text has
//! changed gets a new row, and its old one is passed over from then on.

use shopwright_domain::{Product, ProductId};

use super::{
    Index, IndexError,
    analysis::{analyse, reading_for},
    listings::{PriceAndStock, text_digest},
    vocabulary::WordCounts,
};

/// What has become of one product. It is small unless the product's text has changed.
#[derive(Debug)]
pub struct Change(Kind);

#[derive(Debug)]
enum Kind {
    Offers(ProductId, Box<[PriceAndStock]>),
    Text(Box<Product>),
    Gone(ProductId),
}

impl Change {
    /// The product `id` is no longer on sale.
    pub fn gone(id: ProductId) -> Self {
        Self(Kind::Gone(id))
    }

    /// Whether it is more than a change of prices and stock.
    pub fn is_to_text(&self) -> bool {
        !matches!(self.0, Kind::Offers(..))
    }
}

impl Index {
    /// Whether it holds the product `id`.
    pub fn has(&self, id: ProductId) -> bool {
        self.listed_row(id).is_some()
    }

    /// The change that brings this index up to date with `product`.
    pub fn change_to(&self, product: Product) -> Change {
        let id = product.id();
        let stored = self.listed_row(id).map(|row| self.listings.details[row as usize].text_digest);
        if stored == Some(text_digest(&product)) {
            Change(Kind::Offers(id, product.variants.iter().map(PriceAndStock::from).collect()))
        } else {
            Change(Kind::Text(Box::new(product)))
        }
    }

    /// Applies `changes`, which are to different products. It costs those products' work alone. The
    /// texts of new rows come after all other [`Self::texts`]. The files on disk stay as they are.
    pub fn apply(&mut self, changes: Vec<Change>) -> Result<(), IndexError> {
        let mut products = Vec::new();
        for Change(change) in changes {
            match change {
                Kind::Offers(id, offers) => {
                    if let Some(row) = self.listed_row(id) {
                        self.listings.set_offers(row, offers);
                    }
                }
                Kind::Text(product) => products.push(*product),
                Kind::Gone(id) => self.remove(id),
            }
        }
        let mut words = WordCounts::default();
        for product in &products {
            self.remove(product.id());
            let row = self.listings.rows.len() as u32;
            let reading = reading_for(product, &products, &mut self.listings);
            let terms = analyse(product, reading, &mut self.listings, &mut words)?;
            self.listings.note_added(product.id());
            self.keywords.add(row, &terms);
        }
        self.vocabulary.add(words);
        self.learn_new_brands();
        Ok(())
    }

    pub(crate) fn listed_row(&self, id: ProductId) -> Option<u32> {
        self.listings.row_of(id).filter(|row| self.is_listed(*row))
    }

    fn remove(&mut self, id: ProductId) {
        if let Some(row) = self.listed_row(id) {
            self.listings.remove(row);
            self.keywords.remove(row);
        }
    }
}
