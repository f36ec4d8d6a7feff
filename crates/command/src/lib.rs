//! What the two executables share: their flags, their log, their runtime, serving, and `call`.
#![expect(clippy::print_stderr, reason = "this is the command line")]

mod call;
mod flags;
mod log;
mod metrics;
mod serve;
mod tokens;

use std::{path::Path, process::ExitCode};

use anyhow::Context;
use shopwright_config::Config;
use shopwright_domain::TenantId;

pub use self::{
    call::{Call, choose_tenant},
    flags::Flags,
    serve::{HttpServer, Listen, Offering, issuer, serve_stdio},
    tokens::TOKEN_MEMORY,
};

/// A call makes many small allocations, which this serves faster than the system does.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Loads the config that `flags` name, and runs `command` on it. An error is printed.
pub fn run(
    flags: Flags,
    command: impl AsyncFnOnce(Config) -> anyhow::Result<ExitCode>,
) -> ExitCode {
    execute(flags, command).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn execute(
    flags: Flags,
    command: impl AsyncFnOnce(Config) -> anyhow::Result<ExitCode>,
) -> anyhow::Result<ExitCode> {
    let variables =
        std::env::vars_os().filter_map(|(n, v)| n.into_string().ok().zip(v.into_string().ok()));
    let config = Config::load(&flags.into(), &variables.collect())?;
    let _log = log::start(config.logs_json);
    if config.tenants() == [TenantId::demo()] {
        tracing::info!("this is the demo; pass --catalog or --config for a store of your own");
    }
    create_private(&config.data_dir)
        .with_context(|| format!("the data folder {} cannot be used", config.data_dir.display()))?;
    // SQLite and the encoder run on threads of their own, so one core is left to them.
    let workers = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1).max(1);
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build()?;
    let outcome = runtime.block_on(command(config));
    // Whatever still runs is a job that the next start takes up again.
    runtime.shutdown_background();
    outcome
}

fn create_private(folder: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Whoever runs this process, as the audit log names them.
pub fn person() -> String {
    format!("user:{}", whoami::username().unwrap_or_else(|_| "unknown".into()))
}
