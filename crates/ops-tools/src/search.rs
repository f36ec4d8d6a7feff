//! `search_orders` and `find_orders_by_customer`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shopwright_domain::{OrderQuery, OrderStatus, text};
use shopwright_mcp_transport::{Effect, ToolSpec};
use shopwright_operations::{Answer, Days};

use crate::{
    arguments::{Dates, Paged, Paging, email},
    registry::{Outcome, Question},
    views::OrderSummary,
};

pub(crate) const SEARCH: ToolSpec = ToolSpec {
    name: "search_orders",
    title: "Search orders",
    description: "Use this to list orders by status, customer name, tracking number or days, for example status: \
        \"pending\". All filters must hold. Returns summaries, newest first, and their total. For one order's items \
        use get_order; for a delivery question, track_shipment; for sums, daily_sales_summary.",
    effect: Effect::Reads,
};

pub(crate) const BY_CUSTOMER: ToolSpec = ToolSpec {
    name: "find_orders_by_customer",
    title: "Find a customer's orders",
    description: "Use this when the user gives a customer's e-mail address, for example email: \"ann@example.com\". \
        Returns the orders of exactly that address, newest first. For what they bought use get_customer_history; \
        with only a name, search_orders.",
    effect: Effect::Reads,
};

pub(crate) const NO_SUCH_CUSTOMER: &str = "No order has this address. Check it with the user instead of guessing: variations will not help.";
const NONE_FITS: &str = "No order fits all of these filters. Letter case, accents and word order are already \
    allowed for, so other spellings will not help.";

#[derive(Deserialize, JsonSchema)]
pub(crate) struct SearchArguments {
    /// How far the order has got.
    status: Option<Status>,
    /// A name or part of one.
    #[schemars(length(max = 200))]
    customer: Option<String>,
    /// A whole address.
    #[schemars(length(max = 300))]
    email: Option<String>,
    /// A whole tracking number.
    #[schemars(length(max = 100))]
    tracking: Option<String>,
    #[serde(flatten)]
    dates: Dates,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Pending,
    Processing,
    Shipped,
    Delivered,
    Cancelled,
}

impl From<Status> for OrderStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Pending => Self::Pending,
            Status::Processing => Self::Processing,
            Status::Shipped => Self::Shipped,
            Status::Delivered => Self::Delivered,
            Status::Cancelled => Self::Cancelled,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct CustomerArguments {
    /// The whole address.
    #[schemars(length(max = 300))]
    email: String,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Body {
    orders: Vec<OrderSummary>,
    #[serde(flatten)]
    paged: Paged,
    message: Option<&'static str>,
    notices: Vec<String>,
}

pub(crate) async fn search(question: Question, arguments: SearchArguments) -> Outcome<Body> {
    let SearchArguments { status, mut customer, email: address, tracking, dates, paging } =
        arguments;
    // An address that is given as the customer is still an address.
    let address = address.or_else(|| customer.take_if(|it| email(it).is_ok()));
    let name = text::folded(&customer.unwrap_or_default());
    let query = OrderQuery {
        status: status.map(Into::into),
        name_words: name
            .split([' ', ','])
            .filter(|word| !word.is_empty())
            .map(String::from)
            .collect(),
        email: address.as_deref().map(email).transpose()?,
        tracking,
        ..OrderQuery::default()
    };
    list(&question, &query, dates.days()?.unwrap_or(Days::ALL), &paging, NONE_FITS).await
}

pub(crate) async fn by_customer(question: Question, arguments: CustomerArguments) -> Outcome<Body> {
    let query = OrderQuery { email: Some(email(&arguments.email)?), ..OrderQuery::default() };
    list(&question, &query, Days::ALL, &arguments.paging, NO_SUCH_CUSTOMER).await
}

async fn list(
    question: &Question,
    query: &OrderQuery,
    days: Days,
    paging: &Paging,
    if_none: &'static str,
) -> Outcome<Body> {
    let Answer { value, gaps } =
        question.desk.search(query, days, question.store(), paging.page()).await?;
    let total = gaps.is_empty().then_some(value.found);
    Ok(Body {
        orders: value.orders.iter().map(|order| OrderSummary::new(order, question)).collect(),
        paged: paging.within(total),
        message: (total == Some(0)).then_some(if_none),
        notices: gaps,
    })
}
