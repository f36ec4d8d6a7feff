//! What is remembered of a shopper, how sure is it, and when does it apply? Pure rules: the time
//! and the facts about products are passed in.

mod checkout;
mod enrichment;
mod preference;
mod profile;
mod value;

pub use checkout::SizeBought;
pub use enrichment::{Enrichment, ProductDomain, Stated};
pub use preference::{Preference, Source};
pub use profile::{Profile, Saved};
pub use value::{InvalidPreference, Key, Value};
