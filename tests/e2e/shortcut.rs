//! A plain read-only call over HTTP does not pass through rmcp, and must not differ for it.

use crate::support::*;

type Headers<'a> = &'a [(&'a str, &'a str)];

const SEARCH: &str = "catalog_search_products";
const USUAL: Headers = &[
    ("accept", "application/json, text/event-stream"),
    ("content-type", "application/json"),
    ("mcp-protocol-version", "2025-11-25"),
];
const CURRENT: Headers =
    &[("mcp-protocol-version", "2026-07-28"), ("mcp-method", "tools/call"), ("mcp-name", SEARCH)];

/// The status and the body, without what differs from one call to the next.
async fn post(server: &HttpServer, headers: &[Headers<'_>], body: &Value) -> (u16, String) {
    let headers = std::collections::HashMap::<_, _>::from_iter(headers.concat());
    let request = reqwest::Client::new().post(&server.url).body(body.to_string());
    let request = headers.iter().fold(request, |all, (name, value)| all.header(*name, *value));
    let response = request.send().await.unwrap();
    let (status, text) = (response.status().as_u16(), response.text().await.unwrap());
    let Ok(mut reply) = serde_json::from_str::<Value>(&text) else { return (status, text) };
    reply.sort_all_objects();
    let id = reply["result"]["structuredContent"]["searchId"].as_str().unwrap_or("no search id");
    (status, reply.to_string().replace(id, ""))
}

#[tokio::test]
async fn a_call_is_answered_and_refused_as_rmcp_does_it() {
    let site = Site::feed(GADGETS);
    let server = site.http().await;
    let token = server.client().await.search("laptop").await["sessionToken"].clone();
    let call = |id: Value, query: Value, meta: &Value| {
        let arguments = json!({ "query": query, "sessionToken": token, "stray": 1 });
        let params = json!({ "name": SEARCH, "arguments": arguments, "_meta": meta });
        json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params })
    };
    let version = "io.modelcontextprotocol/protocolVersion";
    let (old, partial) = (json!({ "progressToken": 1 }), json!({ version: "2026-07-28" }));
    let new = json!({ version: "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} });
    let laptop = |meta| call(json!(1), json!("laptop"), meta);
    let cases: [(Headers, Value, u16); 14] = [
        (&[], laptop(&old), 200),
        (&[], call(json!("a \"b\""), json!("ноутбук \"15\""), &old), 200),
        (&[], call(json!(1), json!(["not", "text"]), &old), 200),
        (&[("mcp-protocol-version", "2024-11-05")], laptop(&old), 200),
        (CURRENT, laptop(&new), 200),
        (CURRENT, call(json!(1), json!({}), &new), 200),
        (CURRENT, laptop(&old), 400),
        (CURRENT, laptop(&partial), 400),
        (&CURRENT[..2], laptop(&new), 400),
        (&[], laptop(&new), 400),
        (&[("mcp-protocol-version", "2020-01-01")], laptop(&old), 400),
        (&[("host", "other.example")], laptop(&old), 403),
        (&[("accept", "application/json")], laptop(&old), 406),
        (&[("content-type", "text/plain")], laptop(&old), 415),
    ];
    for (headers, body, status) in cases {
        let plain = post(&server, &[USUAL, headers], &body).await;
        // A request with an origin always goes to rmcp.
        let by_rmcp =
            post(&server, &[USUAL, headers, &[("origin", "http://localhost:1")]], &body).await;
        assert_eq!((plain.0, &plain), (status, &by_rmcp), "{headers:?} {body}");
    }
    let foreign =
        post(&server, &[USUAL, &[("origin", "https://other.example")]], &laptop(&old)).await;
    assert_eq!(foreign.0, 403);
}
