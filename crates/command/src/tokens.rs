//! The tokens in a tenant's database, as the transport looks them up.

use async_trait::async_trait;
use shopwright_mcp_transport::{Credentials, CredentialsUnavailable, Grant};
use shopwright_storage::Storage;

/// Each request is looked up, so a revoked token stops working at once.
pub(crate) struct StoredTokens(pub(crate) Storage);

#[async_trait]
impl Credentials for StoredTokens {
    async fn grant(&self, token: &str) -> Result<Option<Grant>, CredentialsUnavailable> {
        let found = async { self.0.connect().await?.token(token).await };
        let found = found.await.map_err(|error| CredentialsUnavailable(error.to_string()))?;
        Ok(found.map(|it| Grant {
            name: format!("token:{}", it.name),
            subject: None,
            scopes: it.scopes,
        }))
    }
}
