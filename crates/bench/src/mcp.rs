//! One of the two servers, called over Streamable HTTP or stdio.

use std::{
    cell::RefCell,
    ffi::OsStr,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{ChildStdin, ChildStdout, Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    generated::buyer,
    process::{Process, free_address},
};

const VERSION: &str = "2025-11-25";

/// `shopwright-shopper` or `shopwright-ops` on `data_dir`, with the rate limits off.
pub(crate) fn program(server: &str, data_dir: &Path) -> anyhow::Result<Command> {
    let mut command =
        Command::new(std::env::current_exe()?.with_file_name(format!("shopwright-{server}")));
    command.arg("--data-dir").arg(data_dir);
    command
        .env("SHOPWRIGHT_LIMITS__REQUESTS_PER_MINUTE", "0")
        .env("SHOPWRIGHT_LIMITS__CALLS_PER_MINUTE", "0");
    Ok(command)
}

/// Runs a command to its end. Returns what it printed, and how many seconds it took.
pub(crate) fn finish(
    mut command: Command,
    arguments: &[impl AsRef<OsStr>],
) -> anyhow::Result<(String, f64)> {
    let started = Instant::now();
    let output = command.args(arguments).stdin(Stdio::null()).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok((String::from_utf8(output.stdout)?.trim().into(), started.elapsed().as_secs_f64()))
}

pub(crate) struct Mcp {
    pub(crate) process: Process,
    pub(crate) bearer: Option<String>,
    channel: Channel,
}

enum Channel {
    Http { client: reqwest::Client, url: String },
    Stdio(RefCell<(ChildStdin, BufReader<ChildStdout>)>),
}

#[derive(Deserialize)]
struct Envelope<T> {
    result: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolResult<T> {
    content: [Text; 1],
    structured_content: Option<T>,
}

#[derive(Deserialize)]
struct Text {
    text: String,
}

impl Mcp {
    pub(crate) async fn start(mut command: Command) -> anyhow::Result<Self> {
        let address = free_address()?;
        let client = reqwest::Client::builder().no_proxy().build()?;
        let mut process = Process::start(command.args(["--http", &address]))?;
        process.listening(&address).await?;
        let channel = Channel::Http { client, url: format!("http://{address}/mcp") };
        Ok(Self { process, bearer: None, channel })
    }

    pub(crate) async fn on_stdio(mut command: Command) -> anyhow::Result<Self> {
        let (process, input, output) = Process::piped(&mut command)?;
        let channel = Channel::Stdio(RefCell::new((input, BufReader::new(output))));
        let server = Self { process, bearer: None, channel };
        let client = json!({ "name": "bench", "version": "0" });
        let hello = json!({ "protocolVersion": VERSION, "capabilities": {}, "clientInfo": client });
        server.request::<Value>("initialize", hello).await?;
        Ok(server)
    }

    pub(crate) async fn request<T: DeserializeOwned>(
        &self,
        method: &str,
        params: Value,
    ) -> anyhow::Result<T> {
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let Envelope { result } = match &self.channel {
            Channel::Http { client, url } => {
                let request = self
                    .bearer
                    .iter()
                    .fold(client.post(url), |request, token| request.bearer_auth(token));
                let request = request
                    .header("accept", "application/json, text/event-stream")
                    .header("mcp-protocol-version", VERSION);
                request.json(&message).send().await?.error_for_status()?.json().await?
            }
            Channel::Stdio(pipes) => {
                let ((input, output), mut line) = (&mut *pipes.borrow_mut(), String::new());
                input.write_all(format!("{message}\n").as_bytes())?;
                output.read_line(&mut line)?;
                serde_json::from_str(&line)?
            }
        };
        Ok(result)
    }

    /// The reply's structure and its text.
    pub(crate) async fn call_as<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: Value,
    ) -> anyhow::Result<(T, String)> {
        let result: ToolResult<T> =
            self.request("tools/call", json!({ "name": name, "arguments": arguments })).await?;
        let [Text { text }] = result.content;
        Ok((result.structured_content.with_context(|| format!("{name}: {text}"))?, text))
    }

    pub(crate) async fn call(&self, name: &str, arguments: Value) -> anyhow::Result<Value> {
        Ok(self.call_as(name, arguments).await?.0)
    }

    /// Previews and places an order of `item`, for the guest of `token`.
    pub(crate) async fn order(&self, token: &Value, item: Value) -> anyhow::Result<Value> {
        let mut preview = buyer();
        preview["items"] = json!([item]);
        preview["sessionToken"] = token.clone();
        let quote = self.call("order_create", preview).await?["quoteId"].take();
        self.call(
            "order_create",
            json!({ "confirmed": true, "quoteId": quote, "sessionToken": token }),
        )
        .await
    }

    /// Searches until there is a catalog to answer from.
    pub(crate) async fn first_answer(&self, query: &str) -> anyhow::Result<Value> {
        loop {
            match self.call("catalog_search_products", json!({ "query": query })).await {
                Err(error) if error.to_string().contains("catalog_unavailable") => {
                    tokio::time::sleep(Duration::from_millis(20)).await
                }
                answer => return answer,
            }
        }
    }
}
