//! Which products does a shopper mean? Intent parsing, keywords, vectors and facets over a
//! catalog. It needs no database.
//!
//! ```
//! use shopwright_domain::{Currency, Money, Product};
//! use shopwright_search::{Index, Request};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut products = Vec::new();
//! for (title, cents) in [("Aero 14 Laptop", 89_900), ("Laptop Sleeve", 1_900)] {
//!     let price = Money::from_minor(cents, Currency::USD)?;
//!     products.push(Product::new("shop".parse()?, title, title, price));
//! }
//! let index = Index::from_products(&products)?;
//! let results = index.search(&Request::new("cheapest laptop"))?;
//! assert_eq!(results.hits[0].title, "Aero 14 Laptop");
//! # Ok(())
//! # }
//! ```

mod files;
mod index;
mod intent;
mod language;
mod measure;
mod options;
mod query;
mod request;
mod results;
mod subject;
mod token;
mod vectors;

pub use index::{Change, Index, IndexBuilder, IndexError};
pub use intent::Intent;
pub use options::{same_option_name, same_option_value};
pub use query::Synonyms;
pub use request::{Request, Sort, Taste, Waived};
pub use results::{Facet, Hit, Limit, Match, NearMiss, Results};
pub use subject::{Article, Subject};
pub use vectors::{Meaning, Vector, Vectors};
