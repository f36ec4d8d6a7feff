//! The `token` command.

use std::{
    io::{Write, stdout},
    process::ExitCode,
};

use anyhow::{Context, ensure};
use shopwright_storage::{Storage, Token};

use crate::cli;

pub(crate) async fn run(storage: &Storage, command: cli::Token) -> anyhow::Result<ExitCode> {
    match command {
        cli::Token::Create { name, scopes } => {
            let token = Token { name, scopes, created_at: storage.now() };
            let taken = || {
                format!(
                    "there is a token {:?} already; revoke it, or choose another name",
                    token.name
                )
            };
            let secret = storage.transaction(async |it| it.create_token(&token).await).await?;
            writeln!(stdout(), "{}", secret.with_context(taken)?)?;
        }
        cli::Token::List => {
            for Token { name, scopes, created_at } in storage.connect().await?.tokens().await? {
                writeln!(stdout(), "{name}\t{}\t{created_at:.0}", scopes.join(","))?;
            }
        }
        cli::Token::Revoke { name } => {
            ensure!(
                storage.transaction(async |it| it.revoke_token(&name).await).await?,
                "there is no token {name:?}; see `token list`"
            );
            tokio::time::sleep(shopwright_command::TOKEN_MEMORY).await;
            writeln!(stdout(), "{name} is revoked")?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
