//! How do tools reach a client? A [`Toolbox`] gives them the conventions that they all share, and
//! is served by rmcp over stdio, or over stateless Streamable HTTP behind the gate. Nothing here
//! knows about commerce.

mod arguments;
mod asking;
mod call_log;
mod caller;
mod handler;
mod http;
mod rates;
mod reply;
mod schema;
mod toolbox;

pub use asking::Asker;
pub use call_log::Observer;
pub use caller::Caller;
pub use handler::serve_stdio;
pub use http::{Endpoint, Health, HttpOptions, router, serve_http};
pub use rates::Rates;
pub use reply::{Meta, Reply, ToolError};
pub use shopwright_gate::{
    Access, Anonymous, Credentials, CredentialsUnavailable, Grant, IMPERSONATE, Identity, Issuer,
};
pub use toolbox::{App, Effect, Listing, ToolSpec, Toolbox, UnknownTool};
