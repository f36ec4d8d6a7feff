//! How do tools reach a client? A [`Toolbox`] gives them the conventions that they all share, and
//! is served over stdio or stateless Streamable HTTP. Nothing here knows about commerce.

mod arguments;
mod asking;
mod handler;
mod http;
mod schema;
mod toolbox;

pub use asking::Asker;
pub use handler::serve_stdio;
pub use http::{HttpOptions, serve_http};
pub use toolbox::{Caller, Effect, Origin, Reply, ToolError, ToolSpec, Toolbox, UnknownTool};
