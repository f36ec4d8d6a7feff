//! `check_inventory` and `low_stock_report`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shopwright_domain::{Stock, label};
use shopwright_mcp_transport::{Effect, ToolSpec};
use shopwright_operations::{Answer, StockLevel};

use crate::{
    arguments::{Paged, Paging},
    registry::{Outcome, Question},
    views::time,
};

const DEFAULT_THRESHOLD: u32 = 5;

pub(crate) const CHECK: ToolSpec = ToolSpec {
    name: "check_inventory",
    title: "Check stock",
    description: "Use this for whether a product is in stock, by SKU or by name with any colour or size, for example \
        query: \"trail jacket red\". Returns each variant's available units, less those that orders hold. For what is \
        running out, use low_stock_report.",
    effect: Effect::Reads,
};

pub(crate) const LOW: ToolSpec = ToolSpec {
    name: "low_stock_report",
    title: "List low stock",
    description: "Use this for what is running out or needs reordering, for example threshold: 3. Returns the variants \
        with at most that many available, lowest first. For one product, use check_inventory.",
    effect: Effect::Reads,
};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct CheckArguments {
    /// A SKU, a barcode, or words of the name.
    #[schemars(length(max = 200))]
    query: String,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct LowArguments {
    /// Default 5; 0 lists the sold out.
    #[schemars(range(max = 1_000_000))]
    threshold: Option<u32>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Body {
    variants: Vec<Variant>,
    #[serde(flatten)]
    paged: Paged,
    message: Option<&'static str>,
    notices: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Variant {
    store: String,
    sku: Option<String>,
    name: String,
    in_stock: bool,
    /// Null if the store does not count it.
    available: Option<u32>,
    /// For agents' orders that the store has not counted yet. Its own reservations are not in this.
    held_by_shopwright: u32,
    as_of: String,
}

pub(crate) async fn check(question: Question, arguments: CheckArguments) -> Outcome<Body> {
    let answer = question.desk.stock(&arguments.query, question.store()).await?;
    let if_none = "No product has this SKU or most of these words. Ask the user for the SKU or the catalog's name.";
    Ok(body(answer, &arguments.paging, if_none))
}

pub(crate) async fn low(question: Question, arguments: LowArguments) -> Outcome<Body> {
    let answer = question
        .desk
        .low_stock(arguments.threshold.unwrap_or(DEFAULT_THRESHOLD), question.store())
        .await?;
    Ok(body(answer, &arguments.paging, "No variant whose stock is counted is that low."))
}

fn body(
    Answer { value, gaps: mut notices }: Answer<Vec<StockLevel>>,
    paging: &Paging,
    if_none: &'static str,
) -> Body {
    let message = value.is_empty().then_some(if_none);
    let (variants, paged) = paging.of(value, |level| Variant {
        store: level.store.to_string(),
        name: label(&level.title, &level.options),
        in_stock: level.available() != Stock::Units(0),
        available: if let Stock::Units(units) = level.available() { Some(units) } else { None },
        held_by_shopwright: level.reserved,
        as_of: time(level.as_of),
        sku: level.sku,
    });
    if variants.iter().any(|variant| variant.available.is_none()) {
        notices.push("Where available is null, the store does not count the stock.".into());
    }
    Body { variants, paged, message, notices }
}
