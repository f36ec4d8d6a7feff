//! Data that release 0.1 wrote opens whole. The fixtures' README says what is in them.

use std::path::{Path, PathBuf};

use diesel::{Connection, SqliteConnection, connection::SimpleConnection};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::method};

use crate::{postgres::Postgres, support::*};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/release-0.1").join(name)
}

fn read(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// Moves what expires to the present, so that the test passes on any day.
fn renewal() -> String {
    let now = jiff::Timestamp::now().as_microsecond();
    let yesterday = (jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24)).strftime("%F");
    format!(
        "UPDATE shoppers SET seen_at = {now}; UPDATE idempotency_keys SET used_at = {now};
         UPDATE quotes SET expires_at = {now} + 3600000000;
         UPDATE export_jobs SET body = replace(body, '2027-01-02', '{yesterday}') WHERE state = 'unknown';"
    )
}

fn install(site: &Site, files: &[(&str, &str)]) {
    std::fs::create_dir(site.path("data")).unwrap();
    for (from, to) in files {
        std::fs::copy(fixture(from), site.path(to)).unwrap();
    }
}

fn renew_sqlite(site: &Site) {
    let mut database =
        SqliteConnection::establish(site.path("data/shopwright.db").to_str().unwrap()).unwrap();
    database.batch_execute(&renewal()).unwrap();
}

fn released_site(webhook: &MockServer) -> Site {
    let site = Site::configured(&read("shop.toml")).with("WEBHOOK_URL", &webhook.uri());
    install(
        &site,
        &[
            ("catalog.csv", "catalog.csv"),
            ("lamps.csv", "lamps.csv"),
            ("shopper-id", "data/shopper-id"),
        ],
    );
    site
}

/// The paths at which `now` lacks, or differs from, what the release said.
fn differences(path: String, released: &Value, now: &Value) -> Vec<String> {
    match (released, now) {
        (Value::Object(fields), Value::Object(_)) => fields
            .iter()
            .flat_map(|(name, value)| differences(format!("{path}.{name}"), value, &now[name]))
            .collect(),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => (0..old.len())
            .flat_map(|row| differences(format!("{path}.{row}"), &old[row], &new[row]))
            .collect(),
        _ if released == now => Vec::new(),
        _ => vec![format!("{path}: {released} is now {now}")],
    }
}

async fn everything_is_whole(site: Site, webhook: MockServer, released: Value) {
    let answer = |status| Mock::given(method("POST")).respond_with(ResponseTemplate::new(status));
    let outage = answer(503).mount_as_scoped(&webhook).await;
    let mut changed = Vec::new();
    for call in released["replies"].as_array().unwrap() {
        let server = if call["server"] == "ops" { site.ops() } else { site.clone() };
        let (tool, arguments) = (call["tool"].as_str().unwrap(), call["arguments"].to_string());
        let reply =
            serde_json::from_slice(&server.run(&["call", tool, &arguments]).await.stdout).unwrap();
        changed.extend(differences(format!("{tool} {arguments} "), &call["reply"], &reply));
    }
    // An untracked variant holds nothing, and the shopper sees the order that the staff changed.
    insta::allow_duplicates! { insta::assert_snapshot!("changed_since_the_release", changed.join("\n")) };

    let staff = site.refunding().http().await;
    let support = staff.client_with("/mcp", released["tokens"]["support"].as_str().unwrap()).await;
    assert_eq!(support.call("search_orders", json!({})).await["total"], 10);
    let server = site.http().await;
    let as_guest = json!({ "sessionToken": released["guestToken"] });
    let guest = server.client().await;
    assert_eq!(
        column(&guest.call("catalog_cart_get", as_guest.clone()).await["lines"], "quantity"),
        [2]
    );
    assert_eq!(column(&guest.call("order_list", as_guest).await["orders"], "orderId"), ["ORD-009"]);

    let shopper = site.stdio().await;
    for (tool, quote, order) in
        [("catalog_checkout_submit", "cart", "ORD-010"), ("order_create", "direct", "ORD-011")]
    {
        let placed = shopper
            .call(tool, json!({ "confirmed": true, "quoteId": released["quotes"][quote] }))
            .await;
        assert_eq!(column(&placed["orders"], "orderId"), [order], "{placed}");
    }
    site.said(&["exports", "cancel", "ORD-005"]).await;
    assert_eq!(shopper.stock("mug").await, 40);

    drop(outage);
    answer(204).mount(&webhook).await;
    site.said(&["exports", "retry", "ORD-007"]).await;
    site.said(&["sync"]).await;
    for order in ["ORD-007", "ORD-008", "ORD-009", "ORD-011"] {
        eventually("it is exported", async || {
            support
                .call("get_order", json!({ "orderId": order }))
                .await
                .to_string()
                .contains("\"exported\"")
        })
        .await;
    }
    eventually("the refund is announced", async || {
        support.call("get_refund_status", json!({ "orderId": "ORD-006" })).await["refunds"][0]["state"] == "owed"
    })
    .await;
}

#[tokio::test]
async fn a_released_sqlite_database_is_whole() {
    let webhook = MockServer::start().await;
    let site = released_site(&webhook);
    std::fs::copy(fixture("sqlite.db"), site.path("data/shopwright.db")).unwrap();
    renew_sqlite(&site);
    everything_is_whole(site, webhook, read("sqlite.json").parse().unwrap()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_released_postgres_dump_is_whole() {
    let (webhook, postgres) = (MockServer::start().await, Postgres::start());
    assert!(postgres.execute(&(read("postgres.sql") + &renewal())));
    let site = released_site(&webhook).with("SHOPWRIGHT_DATABASE", &postgres.url());
    everything_is_whole(site, webhook, read("postgres.json").parse().unwrap()).await;
}

#[tokio::test]
async fn a_released_catalog_flag_finds_its_store() {
    let site = Site::demo().flagged(&["--catalog", "tuesday.csv"]);
    install(
        &site,
        &[
            ("catalog-flag/monday.csv", "tuesday.csv"),
            ("catalog-flag/shopper-id", "data/shopper-id"),
            ("catalog-flag/sqlite.db", "data/shopwright.db"),
        ],
    );
    renew_sqlite(&site);
    let client = site.stdio().await;
    assert_eq!(
        pick(&client.last_order().await, "orderId store"),
        json!(["ORD-001", "monday-fccda"])
    );
    assert_eq!(client.stock("kettle").await, 3);
}
