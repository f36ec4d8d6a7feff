//! What does a text mean, as a vector? Two [`Embedder`](shopwright_domain::ports::Embedder)s
//! answer: a multilingual model run in this process, and any OpenAI-compatible endpoint.

mod endpoint;
mod local;

pub use endpoint::EndpointEmbedder;
pub use local::{DownloadProgress, LocalEmbedder, ModelSource};
