//! What is wrong with a configuration.

/// The configuration is wrong. The message names the line or the variable, and no secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(pub(crate) String);
