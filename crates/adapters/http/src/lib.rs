//! How is a store reached when the network or the store misbehaves? Through one client that times
//! out, backs off, honours `Retry-After`, keeps a pace, revalidates by `ETag` and can fall back on its last
//! good reply.

mod cache;
mod client;
mod error;
mod request;
mod retry;
mod settings;

pub use client::{Fetched, HttpClient};
pub use error::{Cause, HttpError};
pub use request::Request;
pub use settings::{Auth, HttpSettings};
