//! Where the client can ask its user, the user has the last word.

use crate::support::*;

#[tokio::test]
async fn only_the_users_own_yes_places_the_order() {
    let refusals = [
        json!({ "action": "decline" }),
        json!({ "action": "cancel" }),
        json!({ "action": "accept", "content": { "confirm": false } }),
        Value::Null,
    ];
    let user =
        User::answering(&[&refusals[..], &[json!({ "action": "accept", "content": {} })]].concat());
    let site = Site::feed(GADGETS);
    let client = site.stdio_with(user.clone()).await;
    client.add(json!({ "productId": "l2" })).await;
    for _ in refusals {
        let preview = client.checkout(details()).await;
        assert_eq!(client.confirm(&preview).await["status"], "declined");
        let insist = json!({ "confirmed": true, "quoteId": preview["quoteId"] });
        client.refusal("catalog_checkout_submit", insist, "not_found").await;
    }
    assert_eq!(client.stock("l2").await, 5);

    let preview = client.checkout(details()).await;
    for _ in 0..2 {
        assert_eq!(column(&client.confirm(&preview).await["orders"], "confirmedBy"), ["user"]);
    }
    let questions = user.questions.lock().unwrap();
    assert_eq!(questions.len(), 5, "a repeat asks nobody");
    assert_has(&questions[0], "1 × Pellam Study 15. Total $429.00");
}

#[tokio::test]
async fn on_mcp_2026_the_question_ends_the_call_and_any_replica_takes_the_answer() {
    let site = Site::feed(GADGETS);
    let (one, other) = tokio::join!(site.http(), site.http());
    let client = one.client().await;
    let preview = client.preview_of("l2").await;
    let confirm = async |server: &HttpServer, answers: Value| {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": { "name": "test", "version": "1" },
            "io.modelcontextprotocol/clientCapabilities": { "elicitation": { "form": {} } },
        });
        let arguments = json!({ "confirmed": true, "quoteId": preview["quoteId"], "sessionToken": preview["sessionToken"] });
        let params = json!({ "name": "catalog_checkout_submit", "arguments": arguments, "inputResponses": answers, "_meta": meta });
        let request = reqwest::Client::new()
            .post(&server.url)
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", "2026-07-28")
            .header("mcp-method", "tools/call")
            .header("mcp-name", "catalog_checkout_submit")
            .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }));
        request.send().await.unwrap().json::<Value>().await.unwrap()["result"].clone()
    };
    let yes = json!({ "action": "accept", "content": {} });
    let asked = confirm(&one, json!({ "another quote": yes })).await;
    assert_eq!(
        (&asked["resultType"], client.stock("l2").await),
        (&json!("input_required"), json!(5))
    );
    let topic = asked["inputRequests"].as_object().unwrap().keys().next().unwrap();
    let placed = confirm(&other, json!({ topic: yes })).await;
    assert_eq!(column(&placed["structuredContent"]["orders"], "confirmedBy"), ["user"]);
}
