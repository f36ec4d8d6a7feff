//! The shopper server as its users meet it: the real binary, through a real MCP client.

mod cart;
mod catalog_files;
mod checkout;
mod conventions;
mod dummyjson;
mod durability;
mod elicitation;
mod http;
mod languages;
mod orders;
#[path = "../postgres.rs"]
mod postgres;
mod preferences;
mod relevance;
mod search;
mod support;
mod vectors;
