//! Who gets in over HTTP? Every route stands behind one [`Gate`], whose tower layers check the
//! host and origin, the size, the load, the credential and the rate, in that order. A route behind
//! it finds the [`Visitor`] among the request's extensions. Nothing here knows MCP or commerce.

mod access;
mod address;
mod connections;
mod identity;
mod layers;
mod oauth;
mod origins;
mod rates;
mod refusal;

pub use self::{
    access::{Access, Anonymous, IMPERSONATE},
    address::network_of,
    connections::serve,
    identity::{Credentials, CredentialsUnavailable, Grant, Identity},
    layers::{Gate, GateOptions, Rules, Visitor},
    oauth::{Issuer, METADATA_PATH},
    rates::Limiter,
};
