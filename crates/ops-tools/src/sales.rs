//! `daily_sales_summary` and `get_customer_history`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;
use shopwright_domain::PersonName;
use shopwright_mcp_transport::{Effect, ToolSpec};
use shopwright_operations::{Answer, Bought, Code, Days, Period, Sales};

use crate::{
    arguments::{Dates, Paged, Paging, edge, email},
    registry::{Outcome, Question},
    search::NO_SUCH_CUSTOMER,
    views::{count, time},
};

const DAYS_SHOWN: usize = 100;
const BEST_SELLERS: usize = 10;

pub(crate) const SUMMARY: ToolSpec = ToolSpec {
    name: "daily_sales_summary",
    title: "Sum up sales",
    description: "Use this for revenue, order counts or best sellers over any days, for example period: \
        \"last_month\" or date: \"2030-01-31\" (default today), in the store's time zone. Returns totals per \
        currency, the days, and best sellers. Never add up search_orders yourself. For one customer, use \
        get_customer_history.",
    effect: Effect::Reads,
};

pub(crate) const HISTORY: ToolSpec = ToolSpec {
    name: "get_customer_history",
    title: "Get a customer's purchases",
    description: "Use this for what one customer bought or spent, for example email: \"ann@example.com\", period: \
        \"last_quarter\" (default: all time). Returns the products and totals, in one call. For their order numbers \
        and statuses, use find_orders_by_customer.",
    effect: Effect::Reads,
};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct SummaryArguments {
    /// One day.
    #[schemars(length(max = 60))]
    date: Option<String>,
    #[serde(flatten)]
    dates: Dates,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct HistoryArguments {
    /// The whole address.
    #[schemars(length(max = 300))]
    email: String,
    #[serde(flatten)]
    dates: Dates,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Sums {
    date_from: Option<String>,
    date_to: Option<String>,
    /// False if orders are left out, as the notices say.
    complete: bool,
    totals: Vec<Totals>,
}

#[derive(Serialize, JsonSchema)]
struct Totals {
    currency: &'static str,
    orders: u64,
    cancelled: u64,
    gross: f64,
    refunded: f64,
    net: f64,
}

#[derive(Serialize, JsonSchema)]
struct Day {
    date: String,
    #[serde(flatten)]
    totals: Totals,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Good {
    store: String,
    sku: Option<String>,
    name: String,
    qty: Number,
    revenue: f64,
    currency: &'static str,
    last_ordered: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SummaryBody {
    #[serde(flatten)]
    sums: Sums,
    days: Vec<Day>,
    best_sellers: Vec<Good>,
    notices: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct HistoryBody {
    customer: Option<String>,
    #[serde(flatten)]
    sums: Sums,
    items: Vec<Good>,
    #[serde(flatten)]
    paged: Paged,
    message: Option<&'static str>,
    notices: Vec<String>,
}

impl Sums {
    fn of(Answer { value: sales, gaps }: &Answer<Sales>) -> Outcome<Self> {
        let [date_from, date_to] = sales.span.map(|day| day.map(|day| day.to_string()));
        let totals = sales.totals()?.into_iter().map(Into::into).collect();
        Ok(Self { date_from, date_to, complete: gaps.is_empty(), totals })
    }
}

impl From<shopwright_operations::Totals> for Totals {
    fn from(sums: shopwright_operations::Totals) -> Self {
        let [gross, refunded, net] = [sums.gross, sums.refunded, sums.net()].map(|it| it.to_f64());
        Self {
            currency: sums.gross.currency().code(),
            orders: sums.orders,
            cancelled: sums.cancelled,
            gross,
            refunded,
            net,
        }
    }
}

impl From<Bought> for Good {
    fn from(Bought { store, sku, name, quantity, revenue, last_at }: Bought) -> Self {
        let currency = revenue.currency().code();
        let revenue = revenue.to_f64();
        Self {
            store: store.to_string(),
            sku,
            name,
            qty: count(quantity),
            revenue,
            currency,
            last_ordered: time(last_at),
        }
    }
}

pub(crate) async fn summary(
    question: Question,
    arguments: SummaryArguments,
) -> Outcome<SummaryBody> {
    let days = match (edge("date", &arguments.date)?, arguments.dates.days()?) {
        (None, days) => days.unwrap_or(Days::Named(Period::Day(0))),
        (day, None) => Days::Between(day, day),
        _ => {
            return Err(Code::InvalidArguments
                .because("Give one of: date, period, or dateFrom and dateTo."));
        }
    };
    let answer = question.desk.sales(days, None, question.store()).await?;
    let (sums, Answer { value: sales, gaps: mut notices }) = (Sums::of(&answer)?, answer);
    let hidden = sales.days.len().saturating_sub(DAYS_SHOWN);
    if hidden > 0 {
        notices.push(format!(
            "days has only the last {DAYS_SHOWN} rows; totals and bestSellers cover all."
        ));
    } else if sums.complete && sales.days.is_empty() {
        notices.push("No order was placed in these days.".into());
    }
    let days = sales.days.into_iter().skip(hidden);
    Ok(SummaryBody {
        sums,
        days: days
            .map(|((date, _), totals)| Day { date: date.to_string(), totals: totals.into() })
            .collect(),
        best_sellers: sales.goods.into_iter().take(BEST_SELLERS).map(Into::into).collect(),
        notices,
    })
}

pub(crate) async fn history(
    question: Question,
    arguments: HistoryArguments,
) -> Outcome<HistoryBody> {
    let days = arguments.dates.days()?.unwrap_or(Days::ALL);
    let address = email(&arguments.email)?;
    let answer = question.desk.sales(days, Some(address), question.store()).await?;
    let (sums, Answer { value: sales, gaps: notices }) = (Sums::of(&answer)?, answer);
    let if_none = if days == Days::ALL {
        NO_SUCH_CUSTOMER
    } else {
        "This address placed no order in these days."
    };
    let (items, paged) = arguments.paging.of(sales.goods, Good::from);
    Ok(HistoryBody {
        customer: question.personal(&sales.customer, PersonName::reveal),
        message: (sums.complete && sales.days.is_empty()).then_some(if_none),
        sums,
        items,
        paged,
        notices,
    })
}
