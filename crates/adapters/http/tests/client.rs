//! The client against a store that misbehaves.
#![cfg(test)]

use std::time::Duration;

use shopwright_http::{Auth, Cause, HttpClient, HttpSettings, Request};
use url::Url;
use wiremock::{
    Mock, MockServer, ResponseTemplate,
    matchers::{any, header},
};

fn quick() -> HttpSettings {
    HttpSettings { base_backoff_ms: 1, cache_ttl_ms: 0, ..HttpSettings::default() }
}

fn number(value: u32) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(value)
}

/// A store that gives `replies` in turn, and the last one from then on.
async fn store(replies: Vec<ResponseTemplate>) -> (MockServer, Url) {
    let server = MockServer::start().await;
    let last = replies.len() - 1;
    for (position, reply) in replies.into_iter().enumerate() {
        let times = if position == last { u64::MAX } else { 1 };
        Mock::given(any()).respond_with(reply).up_to_n_times(times).mount(&server).await;
    }
    let url = format!("{}/items?key=hunter2", server.uri()).parse().unwrap();
    (server, url)
}

async fn requests(server: &MockServer) -> usize {
    server.received_requests().await.unwrap().len()
}

#[tokio::test]
async fn throttling_server_errors_and_time_outs_are_retried() {
    let slow = number(0).set_delay(Duration::from_secs(30));
    let replies = vec![ResponseTemplate::new(429), ResponseTemplate::new(503), slow, number(7)];
    let (server, url) = store(replies).await;
    let client = HttpClient::new(HttpSettings { timeout_ms: 1000, ..quick() }).unwrap();
    assert_eq!(client.json::<u32>(&Request::get(url.clone())).await, Ok(7));
    assert_eq!(requests(&server).await, 4);
}

#[tokio::test]
async fn a_refusal_is_not_retried_and_its_message_holds_no_secret() {
    let (server, url) = store(vec![ResponseTemplate::new(401)]).await;
    let error = HttpClient::new(quick()).unwrap().get::<u32>(&url).await.unwrap_err().to_string();
    assert!(error.contains("401") && error.contains("auth") && !error.contains("hunter2"));
    assert_eq!(requests(&server).await, 1);
}

#[tokio::test]
async fn an_etag_saves_the_body() {
    let replies = vec![number(7).insert_header("etag", "W/\"a\""), ResponseTemplate::new(304)];
    let (server, url) = store(replies).await;
    let client = HttpClient::new(quick()).unwrap();
    client.get::<u32>(&url).await.unwrap();
    let again = client.get::<u32>(&url).await.unwrap();
    assert_eq!((again.value, again.stale), (7, None));
    assert_eq!(server.received_requests().await.unwrap()[1].headers["if-none-match"], "W/\"a\"");
}

#[tokio::test]
async fn the_last_good_reply_is_browsed_as_stale_and_never_sold() {
    let page = ResponseTemplate::new(200).set_body_string("<html>maintenance</html>");
    let (_server, url) = store(vec![number(7), page, ResponseTemplate::new(500)]).await;
    let client = HttpClient::new(quick()).unwrap();
    client.get::<u32>(&url).await.unwrap();
    let invalid = client.get::<u32>(&url).await.unwrap_err();
    assert!(matches!(invalid.cause, Cause::Invalid(cause) if cause.contains("web page")));
    let fallback = client.get::<u32>(&url).await.unwrap();
    assert!(fallback.value == 7 && fallback.stale.is_some());
    assert!(client.json::<u32>(&Request::get(url.clone())).await.is_err());
}

#[tokio::test]
async fn the_cache_answers_while_fresh_and_holds_no_more_than_it_may() {
    let (server, url) = store(vec![number(7)]).await;
    let settings = HttpSettings { cache_ttl_ms: 600_000, cache_max_entries: 2, ..quick() };
    let client = HttpClient::new(settings).unwrap();
    for (path, asked) in [("a", 1), ("a", 1), ("b", 2), ("c", 3), ("c", 3), ("a", 4)] {
        client.get::<u32>(&url.join(path).unwrap()).await.unwrap();
        assert_eq!(requests(&server).await, asked);
    }
}

#[tokio::test]
async fn a_credential_is_sent_but_does_not_follow_a_redirect_elsewhere() {
    for (auth, name, value) in [
        (Auth::bearer("t0k"), "authorization", "Bearer t0k"),
        (Auth::header("X-Api-Key", "k3y"), "x-api-key", "k3y"),
    ] {
        let (elsewhere, target) = store(vec![number(7)]).await;
        let server = MockServer::start().await;
        let redirect = ResponseTemplate::new(302).insert_header("location", target.as_str());
        Mock::given(header(name, value)).respond_with(redirect).expect(1).mount(&server).await;
        let client = HttpClient::new(HttpSettings { auth: auth.unwrap(), ..quick() }).unwrap();
        assert!(client.get::<u32>(&server.uri().parse().unwrap()).await.is_err());
        assert_eq!(requests(&elsewhere).await, 0);
    }
}

#[tokio::test]
async fn a_download_stops_at_its_limit() {
    let (_server, url) = store(vec![ResponseTemplate::new(200).set_body_bytes([0; 11])]).await;
    let client = HttpClient::new(quick()).unwrap();
    assert_eq!(client.download(&url, 11).await.unwrap().metadata().unwrap().len(), 11);
    assert_eq!(client.download(&url, 10).await.unwrap_err().cause, Cause::TooLarge(10));
}
