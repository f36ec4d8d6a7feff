//! The ops server: parses the flags, wires the crates together and runs a command.

mod cli;
mod escalations;
mod import;
mod serve;
mod token;
mod wiring;

use std::{io::Write, process::ExitCode};

use clap::Parser;
use shopwright_command::{Listen, choose_tenant};

use self::{
    cli::{Cli, Command},
    wiring::Tenant,
};

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let Cli { flags, serve, allow_refunds, command } = Cli::parse();
    let named = flags.tenant.clone();
    shopwright_command::run(flags, async |mut config| {
        let database = shopwright_command::open_database(&mut config).await?;
        let chosen = async || {
            Tenant::open(&config, &database, &choose_tenant(&config.tenants(), named.as_ref())?)
                .await
        };
        match command.unwrap_or(Command::Serve(Listen::default())) {
            Command::Serve(own) => match own.or(serve) {
                listen if listen.http.is_some() => {
                    serve::http(&config, &database, listen, allow_refunds).await
                }
                _ => {
                    shopwright_command::serve_stdio(serve::start(&chosen().await?, allow_refunds))
                        .await
                }
            },
            Command::Call(call) => call.run(&chosen().await?.toolbox(allow_refunds)).await,
            Command::Import { file } => import::run(chosen().await?, &file).await,
            Command::Escalations(command) => escalations::run(&chosen().await?, command).await,
            Command::Token(command) => token::run(&chosen().await?.storage, command).await,
            Command::CopyDatabase { url } => {
                writeln!(
                    std::io::stdout(),
                    "{} rows copied",
                    database.copy_to_postgres(&url).await?
                )?;
                Ok(ExitCode::SUCCESS)
            }
        }
    })
}
