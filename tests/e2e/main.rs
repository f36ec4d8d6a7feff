//! The shopper server as its users meet it: the real binary, through a real MCP client.

mod bitrix;
mod bitrix_fake;
mod cart;
mod catalog_files;
mod checkout;
mod conformance;
mod conventions;
mod dummyjson;
mod durability;
mod elicitation;
mod exports;
mod http;
mod languages;
mod medusa;
mod orders;
mod platforms;
#[path = "../postgres.rs"]
mod postgres;
mod preferences;
mod relevance;
mod search;
mod support;
mod vectors;
