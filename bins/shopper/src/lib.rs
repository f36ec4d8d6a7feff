//! The shopper server: parses the flags, wires the crates together and runs a command.
#![expect(clippy::print_stderr, reason = "this is the command line")]

mod call;
mod cli;
mod progress;
mod serve;
mod sync;
mod wiring;

use std::{io::IsTerminal, process::ExitCode};

use clap::Parser;
use shopwright_config::Config;
use tracing_subscriber::EnvFilter;

use self::cli::{Cli, Command};

const DEFAULT_LOG: &str = "error,shopwright=info";

/// A search makes many small allocations, which this serves faster than the system does.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    // Standard output belongs to the protocol.
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::try_from_default_env().unwrap_or_else(|_| DEFAULT_LOG.into()))
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .with_target(false)
        .init();
    execute(cli).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn execute(cli: Cli) -> anyhow::Result<ExitCode> {
    let variables =
        std::env::vars_os().filter_map(|(n, v)| n.into_string().ok().zip(v.into_string().ok()));
    let config = Config::load(&cli.flags.into(), &variables.collect())?;
    config.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    let local_shopper = wiring::prepare_data_dir(&config.data_dir)?;
    // SQLite and the encoder run on threads of their own, so one core is left to them.
    let workers = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1).max(1);
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build()?;
    let outcome = runtime.block_on(async {
        let tenants = wiring::open(&config, local_shopper).await?;
        match cli.command.unwrap_or(Command::Serve(cli::Serve { http: None })) {
            Command::Serve(serve) => {
                serve::run(tenants, serve.http.or(cli.serve.http), config.public_url).await
            }
            Command::Sync { accept_removals } => sync::run(&tenants, accept_removals).await,
            Command::Call { tool, arguments } => {
                call::run(&tenants, &tool, arguments.as_deref()).await
            }
        }
    });
    // Whatever still runs is a sync or an index build, and the next start does it again.
    runtime.shutdown_background();
    outcome
}
