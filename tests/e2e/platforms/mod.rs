//! The stores that the adapters are tested against.

mod bitrix;
mod medusa;
mod webhook;

pub use self::{bitrix::BitrixStore, medusa::MedusaStore, webhook::WebhookStore};
use crate::support::*;

/// Short waits, so that a test sees every recovery.
pub const QUICK: &str = "export = { first_retry = '1s', lease = '2s', settling_time = '2s' }\n\
    http = { max_retries = 0, timeout_ms = 60000, cache_ttl_ms = 0 }\n";

/// A store `shop` behind a [`Proxy`], with one product that is in stock.
pub trait Platform: Sized {
    async fn start() -> Self;

    fn proxy(&self) -> &Proxy;

    /// Its table of the config, without [`QUICK`].
    fn config(&self) -> String;

    /// A word that finds the product, and the arguments that add two of it.
    fn product(&self) -> (String, Value);

    /// The total of each whole order that it has for `email`. It panics on a broken one.
    async fn totals_for(&self, email: &str) -> Vec<f64>;

    fn site(&self) -> Site {
        Site::configured(&format!("{}{QUICK}", self.config()))
    }
}
