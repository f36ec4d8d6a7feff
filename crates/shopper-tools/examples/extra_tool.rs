//! Adds a tool of your own to the shopper's, and calls it. `serve_stdio` would serve them all.
#![expect(clippy::print_stdout, reason = "this is an example")]

mod demo_shop;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Map;
use shopwright_domain::ShopperId;
use shopwright_mcp_transport::{Caller, Effect, ToolSpec};

const SPEC: ToolSpec = ToolSpec {
    name: "sleeping_bag_length",
    title: "Choose a sleeping bag's length",
    description: "Use this when the shopper asks which length fits, for example height: 180. Returns it in cm.",
    effect: Effect::Reads,
};

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// In centimetres.
    #[schemars(range(min = 50, max = 250))]
    height: u32,
}

#[derive(Serialize, JsonSchema)]
struct Advice {
    length: u32,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let shop = demo_shop::open(folder.path()).await?;
    let mut toolbox =
        shopwright_shopper_tools::toolbox(shop, ShopperId::from_bytes(rand::random()));
    toolbox.add(SPEC, async |_, Arguments { height }| Ok(Advice { length: height + 25 }.into()));

    let arguments = Map::from_iter([("height".into(), 180.into())]);
    println!(
        "{}",
        toolbox.call(SPEC.name, Caller::local("example".into()), arguments).await??.body
    );
    Ok(())
}
