//! The commands and flags.

use std::path::PathBuf;

use clap::{Parser, Subcommand, builder::PossibleValuesParser};
use shopwright_command::{Call, Flags, Listen};
use shopwright_mcp_transport::IMPERSONATE;

/// The shopper server's scope.
const SHOP: &str = "shop";

/// An MCP server that answers a store's staff about orders, stock and sales.
///
/// With no store given, it serves a built-in demo.
#[derive(Parser)]
#[command(name = "shopwright-ops", version)]
pub(crate) struct Cli {
    #[command(flatten)]
    pub(crate) flags: Flags,
    #[command(flatten)]
    pub(crate) serve: Listen,
    /// Offer the tool refund_order; without this, no tool can change anything
    #[arg(long, global = true)]
    pub(crate) allow_refunds: bool,
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Serve MCP over stdio, or with --http over HTTP, on port 8081 (the default command)
    Serve(Listen),
    /// Call one tool and print its reply as JSON
    Call(Call),
    /// Add or update orders from JSON Lines
    Import { file: PathBuf },
    /// Decide on the refunds that the policy did not allow
    #[command(subcommand)]
    Escalations(Escalations),
    /// Manage the bearer tokens of both servers
    #[command(subcommand)]
    Token(Token),
    /// Copy the SQLite database into an empty PostgreSQL one; stop the servers first
    CopyDatabase {
        /// A postgres:// URL
        url: String,
    },
}

#[derive(Subcommand)]
pub(crate) enum Escalations {
    /// Show those that wait, oldest first
    List,
    /// Make the refund
    Approve { id: String },
    /// Refuse the refund
    Reject { id: String },
}

#[derive(Subcommand)]
pub(crate) enum Token {
    /// Make a token and print it, this once
    Create {
        /// What the logs call its holder
        #[arg(long, value_parser = name)]
        name: String,
        /// What it allows, with commas between
        #[arg(long, required = true, value_delimiter = ',', value_parser = scopes())]
        scopes: Vec<String>,
    },
    /// Show the tokens' names and scopes
    List,
    /// End a token at once
    Revoke { name: String },
}

fn scopes() -> PossibleValuesParser {
    PossibleValuesParser::new(shopwright_ops_tools::SCOPES.into_iter().chain([SHOP, IMPERSONATE]))
}

fn name(text: &str) -> Result<String, &'static str> {
    let is_plain = !text.is_empty() && shopwright_domain::text::line(text, 60) == text;
    is_plain.then(|| text.into()).ok_or("a name is one line of at most 60 characters")
}
