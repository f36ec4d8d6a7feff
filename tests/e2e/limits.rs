//! What is past a limit is refused.

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::support::*;

#[tokio::test]
async fn requests_are_counted_by_an_address_that_cannot_be_forged() {
    let site = Site::feed(GADGETS).with("SHOPWRIGHT_LIMITS__REQUESTS_PER_MINUTE", "2");
    let proxied = Site::feed_with(GADGETS, "[access]\ntrusted_proxies = ['127.0.0.1']")
        .with("SHOPWRIGHT_LIMITS__REQUESTS_PER_MINUTE", "2");
    for (site, for_another) in [(site, 429), (proxied, 200)] {
        let server = site.http().await;
        let send = async |from| {
            server
                .request("/mcp", "catalog_store_info", json!({}))
                .header("x-forwarded-for", from)
                .send()
                .await
                .unwrap()
        };
        for _ in 0..2 {
            assert_eq!(send("192.0.2.1").await.status(), 200);
        }
        let refusal = send("198.51.100.7, 192.0.2.1").await;
        assert!(refusal.status() == 429 && refusal.headers().contains_key("retry-after"));
        assert!(refusal.json::<Value>().await.unwrap()["error"]["code"].is_number());
        assert_eq!(send("192.0.2.2").await.status(), for_another);
        assert_ne!(reqwest::get(server.at("/health")).await.unwrap().status(), 429);
    }
}

#[tokio::test]
async fn a_huge_deep_or_stalled_request_is_refused() {
    let site = Site::feed(GADGETS);
    let server = site.http().await;
    let answer = async |length: usize, body: String| {
        let mut socket =
            TcpStream::connect(&server.at("/")["http://".len()..].trim_end_matches('/'))
                .await
                .unwrap();
        let head = format!(
            "POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n\
             accept: application/json, text/event-stream\r\ncontent-length: {length}\r\n\r\n"
        );
        socket.write_all((head + &body).as_bytes()).await.unwrap();
        let mut start = [0; 12];
        socket.read_exact(&mut start).await.unwrap();
        String::from_utf8_lossy(&start[9..]).into_owned()
    };
    let (huge, deep, stalled) = tokio::join!(
        answer(1 << 30, String::new()),
        answer(50_000, "[".repeat(50_000)),
        answer(10, "{".into())
    );
    assert!(huge == "413" && deep.starts_with('4') && stalled == "408", "{huge} {deep} {stalled}");
    server
        .client()
        .await
        .refusal(
            "catalog_search_products",
            json!({ "query": "a ".repeat(20_000) }),
            "invalid_arguments",
        )
        .await;
}

#[tokio::test]
async fn metrics_are_served_apart_and_the_log_can_be_json() {
    let address =
        std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let site = Site::feed(GADGETS)
        .with("SHOPWRIGHT_LOG__FORMAT", "json")
        .flagged(&["--metrics", &address]);
    let server = site.http().await;
    server.client().await.search("laptop").await;
    assert_has(
        reqwest::get(format!("http://{address}/metrics")).await.unwrap().text().await.unwrap(),
        "catalog_search_products",
    );
    assert_eq!(reqwest::get(server.at("/metrics")).await.unwrap().status(), 404);
    assert_eq!(reqwest::get(server.at("/live")).await.unwrap().status(), 200);
    server.logs("catalog_search_products").await;
    assert!(server.log().lines().all(|line| serde_json::from_str::<Value>(line).is_ok()));
}

#[tokio::test]
async fn a_client_that_never_reads_is_dropped() {
    let site = Site::feed(GADGETS);
    let server = site.http().await;
    let mut socket =
        TcpStream::connect(server.at("/")["http://".len()..].trim_end_matches('/')).await.unwrap();
    let request = "GET / HTTP/1.1\r\nhost: localhost\r\n\r\n";
    socket.write_all(request.repeat(400).as_bytes()).await.unwrap();
    eventually("the server hangs up", async || socket.write_all(request.as_bytes()).await.is_err())
        .await;
}
