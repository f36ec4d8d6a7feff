//! Puts labelled requests to a model, with a server's real tool list and no hints, and scores the
//! call that it makes.

use anyhow::Context;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::mcp::{Mcp, program};

const REQUESTS: &str = include_str!("../data/routing.jsonl");
const KEY_VARIABLE: &str = "OPENAI_API_KEY";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The base URL of an OpenAI-compatible API; its key is read from OPENAI_API_KEY
    #[arg(long)]
    url: String,
    /// The model to ask for
    #[arg(long)]
    model: String,
}

#[derive(Deserialize)]
struct Case {
    server: String,
    language: String,
    request: String,
    tool: String,
    /// What the call must have. A list holds alternatives, and a text need only be contained.
    arguments: Map<String, Value>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Score {
    WrongTool,
    WrongArguments,
    Right,
}

fn cases() -> anyhow::Result<Vec<Case>> {
    Ok(REQUESTS.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

pub(crate) async fn run(options: Options) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let client = reqwest::Client::new();
    let cases = cases()?;
    println!(
        "| Server | Language | Requests | Right tool | And right arguments |\n|---|---|---|---|---|"
    );
    for (server, flags) in [("shopper", &[][..]), ("ops", &["--allow-refunds"])] {
        let mut command = program(server, folder.path())?;
        command.args(flags).env("SHOPWRIGHT_SEARCH__EMBEDDINGS", "off");
        let tools = functions(&Mcp::start(command).await?.request("tools/list", json!({})).await?);
        for language in ["en", "ru", "es"] {
            let mut scores = Vec::new();
            for case in
                cases.iter().filter(|case| case.server == server && case.language == language)
            {
                let score = score(&client, &options, &tools, case).await?;
                if score != Score::Right {
                    eprintln!("{score:?}: {}", case.request);
                }
                scores.push(score);
            }
            let [tool, all] = [Score::WrongArguments, Score::Right]
                .map(|least| scores.iter().filter(|it| **it >= least).count());
            println!("| {server} | {language} | {} | {tool} | {all} |", scores.len());
        }
    }
    Ok(())
}

/// The tools that a host shows to its model.
fn functions(list: &Value) -> Value {
    let tools = list["tools"].as_array().into_iter().flatten();
    let shown = tools.filter(|tool| tool["_meta"]["ui"]["visibility"] != json!(["app"]));
    let function = |tool: &Value| json!({ "name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"] });
    shown.map(|tool| json!({ "type": "function", "function": function(tool) })).collect()
}

/// A provider's failure is an error, since it says nothing about the model.
async fn score(
    client: &reqwest::Client,
    options: &Options,
    tools: &Value,
    case: &Case,
) -> anyhow::Result<Score> {
    let body = json!({ "model": options.model, "tools": tools, "messages": [{ "role": "user", "content": case.request }] });
    let request =
        client.post(format!("{}/chat/completions", options.url.trim_end_matches('/'))).json(&body);
    let request =
        std::env::var(KEY_VARIABLE).iter().fold(request, |request, key| request.bearer_auth(key));
    let reply: Value = request.send().await?.error_for_status()?.json().await?;
    let message = reply["choices"][0]
        .get("message")
        .with_context(|| format!("the provider gave no message: {reply}"))?;
    let call = &message["tool_calls"][0]["function"];
    let given: Value =
        serde_json::from_str(call["arguments"].as_str().unwrap_or_default()).unwrap_or_default();
    Ok(match call["name"] == *case.tool {
        false => Score::WrongTool,
        true if case.arguments.iter().all(|(name, wanted)| fits(wanted, &given[name])) => {
            Score::Right
        }
        true => Score::WrongArguments,
    })
}

fn fits(wanted: &Value, given: &Value) -> bool {
    match wanted {
        Value::Array(alternatives) => alternatives.iter().any(|wanted| fits(wanted, given)),
        Value::String(text) => given.to_string().to_lowercase().contains(&text.to_lowercase()),
        Value::Number(number) => {
            given.to_string().trim_matches('"').parse().ok() == number.as_f64()
        }
        other => other == given,
    }
}

#[cfg(test)]
mod tests {
    use wiremock::{Mock, MockServer, ResponseTemplate, matchers::path};

    use super::*;

    async fn scored(status: u16, reply: Value) -> Option<Score> {
        let server = MockServer::start().await;
        Mock::given(path("/chat/completions"))
            .respond_with(ResponseTemplate::new(status).set_body_json(reply))
            .mount(&server)
            .await;
        let case = json!({ "server": "ops", "language": "en", "request": "", "tool": "refund_order", "arguments": { "orderId": "1087", "amount": 10 } });
        let options = Options { url: server.uri(), model: "any".into() };
        score(&reqwest::Client::new(), &options, &json!([]), &serde_json::from_value(case).unwrap())
            .await
            .ok()
    }

    fn calling(name: &str, arguments: &str) -> Value {
        json!({ "choices": [{ "message": { "tool_calls": [{ "function": { "name": name, "arguments": arguments } }] } }] })
    }

    #[tokio::test]
    async fn a_call_is_scored_and_a_failure_is_not() {
        assert_eq!(
            scored(200, calling("refund_order", r##"{"orderId": "#1087", "amount": 10.0}"##)).await,
            Some(Score::Right)
        );
        assert_eq!(
            scored(200, calling("refund_order", r#"{"orderId": "1087"}"#)).await,
            Some(Score::WrongArguments)
        );
        assert_eq!(scored(200, calling("get_order", "{}")).await, Some(Score::WrongTool));
        assert_eq!(
            scored(200, json!({ "choices": [{ "message": { "content": "Sure." } }] })).await,
            Some(Score::WrongTool)
        );
        assert_eq!(scored(429, json!({})).await, None);
        assert_eq!(scored(200, json!({ "error": "no credit" })).await, None);
    }

    #[test]
    fn every_request_can_be_read() {
        assert!(cases().unwrap().len() >= 100);
    }
}
