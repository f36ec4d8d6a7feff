//! The commands and flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use shopwright_domain::Currency;

/// An MCP server that lets AI agents search a store's catalog and order from it.
///
/// With no store given, it serves a built-in demo.
#[derive(Parser)]
#[command(name = "shopwright-shopper", version)]
pub(crate) struct Cli {
    #[command(flatten)]
    pub(crate) flags: Flags,
    #[command(flatten)]
    pub(crate) serve: Serve,
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Serve MCP over stdio, or over HTTP with --http (the default command)
    Serve(Serve),
    /// Read every store's catalog once, and make its vectors
    Sync {
        /// Hide missing products even if they are much of the catalog
        #[arg(long)]
        accept_removals: bool,
    },
    /// Call one tool and print its reply as JSON
    Call {
        /// The tool's name, such as catalog_search_products
        tool: String,
        /// Its arguments, such as '{"query": "tent"}'
        #[arg(value_name = "JSON")]
        arguments: Option<String>,
    },
}

#[derive(Args)]
pub(crate) struct Serve {
    /// Serve Streamable HTTP instead of stdio [default address: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "127.0.0.1:8080")]
    pub(crate) http: Option<String>,
}

#[derive(Args)]
pub(crate) struct Flags {
    /// A TOML config file
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where the database and the search index are kept [default: the user's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// A postgres:// URL or a SQLite file [default: SQLite in the data folder]
    #[arg(long, global = true, value_name = "URL")]
    database: Option<String>,
    /// Serve this CSV or JSON Lines catalog as the only store
    #[arg(long, global = true, value_name = "FILE|URL")]
    catalog: Option<String>,
    /// The currency of that catalog's prices [default: USD]
    #[arg(long, global = true, value_name = "CODE")]
    currency: Option<Currency>,
}

impl From<Flags> for shopwright_config::Flags {
    fn from(Flags { config, data_dir, database, catalog, currency }: Flags) -> Self {
        Self { config, data_dir, database, catalog, currency }
    }
}
