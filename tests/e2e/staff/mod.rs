//! The ops server.

mod access;
mod imports;
mod platforms;
mod questions;
mod refunds;

use jiff::{SignedDuration, Timestamp};

use crate::support::*;

/// Runs each scenario, which takes a `Site`, on SQLite and on PostgreSQL.
macro_rules! on_both_databases {
    ($($scenario:ident),* $(,)?) => {
        mod on_sqlite {
            $(#[tokio::test]
            async fn $scenario() {
                super::$scenario(crate::staff::shop()).await;
            })*
        }

        mod on_postgres {
            $(#[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn $scenario() {
                let postgres = crate::postgres::Postgres::start();
                super::$scenario(crate::staff::shop().with("SHOPWRIGHT_DATABASE", &postgres.url())).await;
            })*
        }
    };
}
use on_both_databases;

const CATALOG: &str = "id,parent_id,title,price,stock,sku,color\njacket,,Trail Jacket,90,,,\n\
    j1,jacket,,90,5,TJ-R,Red\nj2,jacket,,90,9,TJ-B,Blue\nmug,,Camp Mug,12.5,1,MUG,\nmap,,Map,3,,MAP,\n";

fn shop() -> Site {
    Site::feed(CATALOG)
}

fn days_ago(days: i64) -> String {
    (Timestamp::now() - SignedDuration::from_hours(24 * days)).to_string()
}

/// An order that the policy refunds by itself, but for `changes`.
fn order(id: &str, changes: Value) -> Value {
    let total = changes.get("total").cloned().unwrap_or(json!(40));
    let mut order = json!({
        "id": id, "store": "shop", "customer": "Ann Whitlock", "email": format!("{id}@example.com"),
        "status": "shipped", "created": days_ago(2), "currency": "USD", "total": total,
        "items": [{ "sku": "MUG", "name": "Camp Mug", "qty": 1, "price": total }],
        "payment": { "status": "paid", "amount": total }, "riskScore": 10, "carrierStatus": "exception",
    });
    order.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    order
}

async fn import(site: &Site, orders: impl IntoIterator<Item = Value>) -> String {
    site.write(
        "orders.jsonl",
        String::from_iter(orders.into_iter().map(|order| format!("{order}\n"))),
    );
    site.ops().said(&["import", "orders.jsonl"]).await
}

impl Client {
    async fn about(&self, tool: &str, order: &str) -> Value {
        self.call(tool, json!({ "orderId": order })).await
    }

    async fn found(&self, filters: Value) -> Vec<Value> {
        column(&self.call("search_orders", filters).await["orders"], "id")
    }

    async fn refund(&self, order: &str, amount: Option<f64>) -> Value {
        self.call(
            "refund_order",
            json!({ "orderId": order, "reason": "lost in transit", "amount": amount }),
        )
        .await
    }
}
