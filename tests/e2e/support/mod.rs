mod client;
mod proxy;
mod psql;
mod site;
mod user;

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

pub use serde_json::{Value, json};

pub use self::{
    client::Client,
    proxy::{Fault, Proxy},
    site::{HttpServer, Site},
    user::User,
};

pub const GADGETS: &str = include_str!("../../fixtures/gadgets.csv");

pub fn details() -> Value {
    json!({
        "name": "Annika Lindqvist", "email": "annika@example.com", "phone": "+1 555 010 0123",
        "address": "12 Juniper Street", "city": "Springfield", "postalCode": "62701", "country": "US",
    })
}

pub fn details_with(changes: Value) -> Value {
    let mut details = details();
    details.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    details
}

pub fn request(url: &str, tool: &str, arguments: Value) -> reqwest::RequestBuilder {
    static CLIENT: std::sync::LazyLock<reqwest::Client> = std::sync::LazyLock::new(|| {
        reqwest::Client::builder().pool_max_idle_per_host(0).build().unwrap()
    });
    let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": tool, "arguments": arguments } });
    CLIENT.post(url).header("accept", "application/json, text/event-stream").json(&call)
}

/// The tool's reply or error; null if there was neither.
pub async fn reply_to(request: reqwest::RequestBuilder) -> Value {
    let body = async { request.send().await?.json::<Value>().await }.await.unwrap_or_default();
    body["result"]["content"][0]["text"]
        .as_str()
        .map(|text| serde_json::from_str(text).unwrap())
        .unwrap_or_default()
}

/// The fields of `object` that `names` lists, with spaces between them.
pub fn pick(object: &Value, names: &str) -> Value {
    names
        .split(' ')
        .map(|name| object.get(name).unwrap_or_else(|| panic!("{object} has no {name}")).clone())
        .collect()
}

/// One field of each item of a list.
pub fn column(list: &Value, field: &str) -> Vec<Value> {
    list.as_array()
        .unwrap_or_else(|| panic!("{list} is no list"))
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

/// The store's own ids of a search's products.
pub fn ids(reply: &Value) -> Vec<Value> {
    column(&reply["products"], "sourceId")
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in {text}");
}

/// Every file under `folder`.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// Waits for what another task or process is doing.
pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds().await {
        assert!(Instant::now() < deadline, "it never happened that {what}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
