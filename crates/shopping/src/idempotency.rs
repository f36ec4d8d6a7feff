//! Idempotency keys: a repeat of a request does nothing, and another request may not reuse its key.

use shopwright_domain::ShopperId;
use shopwright_storage::{Connection, StorageError};

use crate::facts::Refusal;

/// A caller's key, and the request that it has stood for so far.
#[derive(Clone)]
pub(crate) struct IdempotencyKey {
    pub(crate) name: String,
    pub(crate) used_for: Option<String>,
}

impl IdempotencyKey {
    /// Each `purpose` has keys of its own.
    pub(crate) async fn read(
        connection: &mut Connection,
        shopper: &ShopperId,
        purpose: &str,
        key: &str,
    ) -> Result<Self, StorageError> {
        // PostgreSQL's text cannot hold every character that a caller can send.
        let name = format!("{purpose}:{key}").escape_debug().to_string();
        Ok(Self { used_for: connection.request_of_key(shopper, &name).await?, name })
    }

    pub(crate) fn is_repeat_of(&self, request: &str) -> Result<bool, Refusal> {
        match &self.used_for {
            Some(earlier) if earlier != request => Err(Refusal::KeyReused),
            earlier => Ok(earlier.is_some()),
        }
    }
}
