//! Where is everything kept? Every table and query, written once for SQLite and PostgreSQL.
//!
//! A [`Database`] hands out a [`Storage`] per tenant, and nothing reached through it can name
//! another tenant's rows. Reads are methods of [`Connection`]; what must be written under a lock or
//! together with something else is a method of [`Transaction`].

#[macro_use]
mod backend;
mod carts;
mod catalog;
mod connection;
mod database;
mod erasure;
mod error;
mod orders;
mod schema;
mod searches;
mod shoppers;
mod vectors;

pub use catalog::{EncodedProduct, StoreState};
pub use connection::{Connection, Transaction};
pub use database::{Database, Location, Storage};
pub use erasure::Cutoffs;
pub use error::StorageError;
pub use orders::{AuditEntry, PlacedOrder};
pub use searches::{Choice, ResultPage};
