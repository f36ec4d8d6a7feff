//! Where is everything kept? Every table and query, written once for SQLite and PostgreSQL.
//!
//! A [`Database`] hands out a [`Storage`] per tenant, and nothing reached through it can name
//! another tenant's rows. Reads are methods of [`Connection`]; what must be written under a lock or
//! together with something else is a method of [`Transaction`].

#[macro_use]
mod backend;
mod audit;
mod carts;
mod catalog;
mod connection;
mod copy;
mod database;
mod erasure;
mod error;
mod exports;
mod lock;
mod lookups;
mod missed;
mod orders;
mod postgres;
mod quotas;
mod records;
mod refunds;
mod reservations;
mod schema;
mod searches;
mod shoppers;
mod stock_keys;
mod stores;
mod tokens;
mod vectors;

pub use audit::AuditEntry;
pub use catalog::{ChangedProduct, EncodedProduct};
pub use connection::{Connection, Transaction};
pub use database::{Database, Location, ReadOnly, Storage};
pub use erasure::Cutoffs;
pub use error::StorageError;
pub use exports::{ExportJob, ExportProgress, Lease};
pub use lock::Lock;
pub use lookups::{EncodedRecord, KnownOrder, ScannedPage};
pub use missed::MissedSearch;
pub use orders::PlacedOrder;
pub use quotas::{Quota, Quotas};
pub use records::Custody;
pub use reservations::StockCount;
pub use searches::{Choice, ResultPage};
pub use stock_keys::Sieve;
pub use stores::{StoreState, SyncState};
pub use tokens::Token;
