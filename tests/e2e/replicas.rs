//! Several servers on one database, and moving that database.

use diesel::{Connection, SqliteConnection, connection::SimpleConnection};
use rustix::process::{Pid, Signal, kill_process};

use crate::{platforms::*, postgres::Postgres, support::*};

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_purchase_alternates_between_replicas_and_outlives_a_restart_of_the_database() {
    let postgres = Postgres::start();
    let sites = [(); 2].map(|()| Site::feed(GADGETS).with("SHOPWRIGHT_DATABASE", &postgres.url()));
    let (one, other) = tokio::join!(sites[0].http(), sites[1].http());
    let found = reply_to(one.request(
        "/mcp",
        "catalog_search_products",
        json!({ "query": "cheapest laptop" }),
    ))
    .await;
    let call = async |server: &HttpServer, tool, mut arguments: Value| {
        arguments["sessionToken"] = found["sessionToken"].clone();
        reply_to(server.request("/mcp", tool, arguments)).await
    };
    call(&other, "catalog_cart_add", json!({ "choice": 1 })).await;
    let preview = call(&one, "catalog_checkout_submit", details()).await;
    postgres.control("restart", "");
    let placed = call(
        &other,
        "catalog_checkout_submit",
        json!({ "confirmed": true, "quoteId": preview["quoteId"] }),
    )
    .await;
    assert_eq!(placed["orders"][0]["total"], 429.0, "{placed}");
    assert_eq!(call(&one, "order_list", json!({})).await["total"], 1);

    sites[0].resync(format!("{GADGETS}k1,Quiet Keyboard,59.00\n")).await;
    eventually("the other replica has the new product", async || {
        ids(&other.client().await.search("keyboard").await) == ["k1"]
    })
    .await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn sqlite_is_copied_whole_into_postgres() {
    let (postgres, site) = (Postgres::start(), Site::feed(GADGETS));
    let token = site.token("staff", "orders", "default").await;
    let shopper = site.stdio().await;
    shopper.buy(json!({ "productId": "l3" }), details()).await;
    shopper.add(json!({ "productId": "a1" })).await;
    let state = async |shopper: Client| {
        json!([shopper.last_order().await, shopper.cart().await, shopper.stock("l3").await])
    };
    let before = state(shopper).await;
    site.ops().said(&["copy-database", &postgres.url()]).await;
    assert_has(site.ops().failure(&["copy-database", &postgres.url()]).await, "has been used");

    let site = site.with("SHOPWRIGHT_DATABASE", &postgres.url());
    assert_eq!(state(site.stdio().await).await, before);
    assert_eq!(
        site.stdio().await.buy(json!({ "productId": "a1" }), details()).await["orders"][0]["orderId"],
        "ORD-002"
    );
    let server = site.ops().http().await;
    assert_eq!(
        server.client_with("/mcp", &token).await.call("search_orders", json!({ "limit": 1 })).await
            ["total"],
        2
    );
}

/// Restarts it on `port` of localhost, and returns the path of its self-signed certificate.
fn listen_with_tls(postgres: &Postgres, port: u16) -> std::path::PathBuf {
    let data = postgres.folder.path().join("data");
    let script = "openssl req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.crt -subj /CN=localhost \
                  -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE \
                  && chmod 600 server.key && chown --reference=. server.key";
    crate::postgres::run(std::process::Command::new("sh").args(["-c", script]).current_dir(&data));
    postgres.control("restart", &format!("-c listen_addresses=127.0.0.1 -c ssl=on -p {port}"));
    data.join("server.crt")
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn tls_to_postgres_checks_the_certificate() {
    let (postgres, site) = (Postgres::start(), Site::feed(GADGETS));
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let certificate = listen_with_tls(&postgres, port);
    let url = format!("postgres://shop@localhost:{port}/postgres?sslmode=verify-full");
    site.said(&["status", "--database", &format!("{url}&sslrootcert={}", certificate.display())])
        .await;
    assert_has(site.failure(&["status", "--database", &url]).await, "certificate");
}

#[tokio::test]
async fn a_database_from_a_newer_version_is_refused() {
    let site = Site::feed(GADGETS);
    site.said(&["status"]).await;
    let mut database =
        SqliteConnection::establish(site.path("data/shopwright.db").to_str().unwrap()).unwrap();
    database
        .batch_execute("INSERT INTO __diesel_schema_migrations (version) VALUES ('9999')")
        .unwrap();
    assert_has(site.failure(&["sync"]).await, "newer version");
}

#[tokio::test]
async fn sigterm_lets_a_checkout_finish() {
    let store = WebhookStore::start().await;
    let site = store.site();
    let mut server = site.http().await;
    let client = server.client().await;
    let preview = client.preview_of("mug").await;
    store.proxy().fail(1, Fault::Silence);
    let stop = async {
        store.proxy().struck().await;
        kill_process(Pid::from_raw(server.process.id().unwrap() as i32).unwrap(), Signal::TERM)
            .unwrap();
    };
    assert_eq!(tokio::join!(client.confirm(&preview), stop).0["status"], "placed");
    assert!(server.process.wait().await.unwrap().success());
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_replica_that_freezes_in_a_transaction_stops_neither_search_nor_sales() {
    let postgres = Postgres::start();
    let catalog = "id,title,price,stock\nmug,Mug,10,1000000\n";
    let sites = [(); 2].map(|()| Site::feed(catalog).with("SHOPWRIGHT_DATABASE", &postgres.url()));
    let (running, frozen) = tokio::join!(sites[0].http(), sites[1].http());
    let url = frozen.url.clone();
    let ordering = tokio::spawn(async move {
        loop {
            let arguments = details_with(json!({ "items": [{ "productId": "mug" }] }));
            let preview = reply_to(request(&url, "order_create", arguments)).await;
            let yes = json!({ "confirmed": true, "quoteId": preview["quoteId"], "sessionToken": preview["sessionToken"] });
            reply_to(request(&url, "order_create", yes)).await;
        }
    });
    let client = running.client().await;
    let preview = client.preview_of("mug").await;
    let process = Pid::from_raw(frozen.process.id().unwrap() as i32).unwrap();
    eventually("it is frozen with the lock", async || {
        kill_process(process, Signal::STOP).unwrap();
        let holds_lock = !postgres.execute("SELECT 1 FROM tenants FOR NO KEY UPDATE NOWAIT");
        if !holds_lock {
            kill_process(process, Signal::CONT).unwrap();
        }
        holds_lock
    })
    .await;

    assert_eq!(ids(&client.search("mug").await), ["mug"]);
    let yes = json!({ "confirmed": true, "quoteId": preview["quoteId"] });
    eventually("the other sells", async || {
        client.try_call("catalog_checkout_submit", yes.clone()).await.is_ok()
    })
    .await;
    assert_eq!(client.last_order().await["total"], 10.0);
    ordering.abort();
}
