//! Where is everything kept? Every table and query, written once for SQLite and PostgreSQL.
//!
//! A [`Database`] hands out a [`Storage`] per tenant, and nothing reached through it can name
//! another tenant's rows. Reads are methods of [`Connection`], on which the database refuses to
//! write. Writes are methods of [`Transaction`].

#[macro_use]
mod backend;
mod audit;
mod carts;
mod changes;
mod checkouts;
mod connection;
mod copy;
mod database;
mod drafts;
mod erasure;
mod error;
mod jobs;
mod lock;
mod lookups;
mod migration;
mod missed;
mod orders;
mod pools;
mod postgres;
mod product_keys;
mod products;
mod quotas;
mod refunds;
mod reservations;
mod schema;
mod searches;
mod shoppers;
mod stores;
mod tokens;
mod vectors;

pub use audit::AuditEntry;
pub use changes::{CatalogChange, CatalogVersion};
pub use connection::{Connection, Transaction};
pub use database::{Database, ReadOnly, Storage, has_free_space};
pub use erasure::Cutoffs;
pub use error::StorageError;
pub use jobs::{Failures, JobKey, Lease};
pub use lock::Lock;
pub use lookups::{EncodedRecord, KnownOrder, ScannedPage};
pub use missed::MissedSearch;
pub use orders::{ExportStatus, PlacedOrder};
pub use pools::Location;
pub use product_keys::Sieve;
pub use products::{ChangedProduct, EncodedProduct};
pub use quotas::{Quota, Quotas};
pub use reservations::{HeldStock, HeldUnits, Holder, StockCount};
pub use searches::{Choice, ResultPage};
pub use stores::SyncState;
pub use tokens::Token;
