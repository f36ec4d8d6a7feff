//! The shopper server as its users meet it: the real binary, through a real MCP client.

mod cart;
mod catalog_files;
mod checkout;
mod conventions;
mod dummyjson;
mod durability;
mod http;
#[path = "../postgres.rs"]
mod postgres;
mod search;
mod support;
mod vectors;
