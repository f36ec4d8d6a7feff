//! How do tools reach a client? A [`Toolbox`] gives them the conventions that they all share, and
//! is served over stdio or stateless Streamable HTTP, where credentials are checked and rates
//! limited. Nothing here knows about commerce.

mod arguments;
mod asking;
mod call_log;
mod caller;
mod handler;
mod http;
mod reply;
mod schema;
mod toolbox;

pub use asking::Asker;
pub use call_log::Observer;
pub use caller::{Caller, Grant, Identity};
pub use handler::serve_stdio;
pub use http::{
    Access, Anonymous, Credentials, CredentialsUnavailable, Endpoint, HttpOptions, IMPERSONATE,
    Issuer, Rates, router, serve_http,
};
pub use reply::{Meta, Object, Reply, ToolError};
pub use toolbox::{App, Effect, Listing, ToolSpec, Toolbox, UnknownTool};
