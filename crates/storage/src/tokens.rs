//! Bearer tokens. Only their digests are kept.

use data_encoding::BASE32_DNSSEC;
use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use crate::{Connection, StorageError, Transaction, schema::tokens};

/// A token, without its secret.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    /// What its maker called it.
    pub name: String,
    /// What it allows.
    pub scopes: Vec<String>,
    /// When it was made.
    pub created_at: Timestamp,
}

/// The secret is 160 random bits, so a fast digest does.
fn digest(secret: &str) -> String {
    BASE32_DNSSEC.encode(&Sha256::digest(secret))
}

fn decode((name, scopes, created_at): (String, String, i64)) -> Result<Token, StorageError> {
    let scopes = scopes.split(' ').map(String::from).collect();
    Ok(Token { name, scopes, created_at: Timestamp::from_microsecond(created_at)? })
}

impl Connection {
    /// The tenant's token whose secret this is.
    pub async fn token(&mut self, secret: &str) -> Result<Option<Token>, StorageError> {
        let (tenant, db) = self.parts();
        let row = tokens::table.find((tenant, digest(secret)));
        let rows = row.select((tokens::name, tokens::scopes, tokens::created_at)).load(db).await?;
        rows.into_iter().next().map(decode).transpose()
    }

    /// The tenant's tokens, by name.
    pub async fn tokens(&mut self) -> Result<Vec<Token>, StorageError> {
        let (tenant, db) = self.parts();
        let rows = tokens::table.filter(tokens::tenant.eq(tenant)).order(tokens::name);
        let rows = rows.select((tokens::name, tokens::scopes, tokens::created_at)).load(db).await?;
        rows.into_iter().map(decode).collect()
    }
}

impl Transaction {
    /// Makes a token and returns its secret; `None` if there is one of that name.
    pub async fn create_token(&mut self, token: &Token) -> Result<Option<String>, StorageError> {
        let (tenant, db) = self.parts();
        let secret = format!("swt_{}", BASE32_DNSSEC.encode(&rand::random::<[u8; 20]>()));
        let row = (
            tokens::tenant.eq(tenant.to_owned()),
            tokens::digest.eq(digest(&secret)),
            tokens::name.eq(token.name.clone()),
            tokens::scopes.eq(token.scopes.join(" ")),
            tokens::created_at.eq(token.created_at.as_microsecond()),
        );
        let made = execute_on_either!(
            db,
            diesel::insert_into(tokens::table).values(row).on_conflict_do_nothing()
        )?;
        Ok((made == 1).then_some(secret))
    }

    /// Deletes the token `name`, and says whether there was one.
    pub async fn revoke_token(&mut self, name: &str) -> Result<bool, StorageError> {
        let (tenant, db) = self.parts();
        let named = tokens::table.filter(tokens::tenant.eq(tenant).and(tokens::name.eq(name)));
        Ok(diesel::delete(named).execute(db).await? > 0)
    }
}
