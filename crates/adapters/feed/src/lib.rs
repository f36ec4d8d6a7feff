//! Catalogs that are files, on disk or at a URL, gzipped or not.
//!
//! The format is told from the content: the plain catalog, Google Merchant, Yandex YML,
//! CommerceML 2, Shopify or WooCommerce. A file is read through once, into a spool that groups its
//! rows by product, so memory stays flat and a file that is cut off yields nothing.

mod config;
mod dates;
mod family;
mod formats;
mod input;
mod number;
mod pass;
mod row;
mod source;
mod spool;
mod table;
mod xml;

pub use self::{
    config::PLATFORM,
    pass::FeedSettings,
    source::{Feed, FeedSource, parse},
};
