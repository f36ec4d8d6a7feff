//! The `token` command.

use std::{
    io::{Write, stdout},
    process::ExitCode,
};

use anyhow::{Context, ensure};
use jiff::Timestamp;
use shopwright_storage::{Storage, Token};

use crate::cli;

pub(crate) async fn run(storage: &Storage, command: cli::Token) -> anyhow::Result<ExitCode> {
    let mut connection = storage.connect().await?;
    match command {
        cli::Token::Create { name, scopes } => {
            let token = Token { name, scopes, created_at: Timestamp::now() };
            let taken = || {
                format!(
                    "there is a token {:?} already; revoke it, or choose another name",
                    token.name
                )
            };
            writeln!(stdout(), "{}", connection.create_token(&token).await?.with_context(taken)?)?;
        }
        cli::Token::List => {
            for Token { name, scopes, created_at } in connection.tokens().await? {
                writeln!(stdout(), "{name}\t{}\t{created_at:.0}", scopes.join(","))?;
            }
        }
        cli::Token::Revoke { name } => {
            ensure!(
                connection.revoke_token(&name).await?,
                "there is no token {name:?}; see `token list`"
            );
            tokio::time::sleep(shopwright_command::TOKEN_MEMORY).await;
            writeln!(stdout(), "{name} is revoked")?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
