//! The tokens in a tenant's database, as the transport looks them up.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use async_trait::async_trait;
use shopwright_mcp_transport::{Credentials, CredentialsUnavailable, Grant};
use shopwright_storage::Storage;

/// How long a server trusts a token that it has looked up. Whoever revokes one waits this out.
pub const TOKEN_MEMORY: Duration = Duration::from_millis(250);

pub(crate) struct StoredTokens {
    storage: Storage,
    /// Valid tokens only, with when they were asked about.
    recent: Mutex<HashMap<String, (Instant, Grant)>>,
}

impl StoredTokens {
    pub(crate) fn new(storage: Storage) -> Self {
        Self { storage, recent: Mutex::default() }
    }
}

#[async_trait]
impl Credentials for StoredTokens {
    async fn grant(&self, token: &str) -> Result<Option<Grant>, CredentialsUnavailable> {
        let asked_at = Instant::now();
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, grant)) = recent().get(token).filter(|(at, _)| at.elapsed() < TOKEN_MEMORY)
        {
            return Ok(Some(grant.clone()));
        }
        let found = async { self.storage.connect().await?.token(token).await };
        let found = found.await.map_err(|error| CredentialsUnavailable(error.to_string()))?;
        let grant = found.map(|it| Grant {
            name: format!("token:{}", it.name),
            subject: None,
            scopes: it.scopes,
        });
        let mut recent = recent();
        recent.retain(|_, (at, _)| at.elapsed() < TOKEN_MEMORY);
        recent.extend(grant.clone().map(|grant| (token.to_owned(), (asked_at, grant))));
        Ok(grant)
    }
}
