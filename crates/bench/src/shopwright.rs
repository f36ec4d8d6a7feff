//! The shopper server with its default settings, called as one guest over Streamable HTTP.

use std::{
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::Context;
use async_trait::async_trait;
use serde::Deserialize;
use serde_json::json;

use crate::{
    dataset::Dataset,
    measure::Server,
    process::{Process, free_address},
};

pub(crate) struct Shopwright {
    process: Process,
    client: reqwest::Client,
    url: String,
    token: Option<String>,
    started: Instant,
    first_query: String,
    pub(crate) first_answer: Duration,
    pub(crate) longest_reply: usize,
}

#[derive(Deserialize)]
struct Envelope {
    result: ToolResult,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolResult {
    content: [Text; 1],
    structured_content: Option<Reply>,
}

#[derive(Deserialize)]
struct Text {
    text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    session_token: Option<String>,
    mode: String,
    notices: Vec<String>,
    products: Vec<Found>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    source_id: String,
}

impl Shopwright {
    pub(crate) async fn start(
        executable: &Path,
        dataset: &Dataset,
        data_dir: &Path,
    ) -> anyhow::Result<Self> {
        let (address, client) = (free_address()?, reqwest::Client::builder().no_proxy().build()?);
        let mut command = Command::new(executable);
        command
            .arg("--catalog")
            .arg(&dataset.catalog)
            .arg("--data-dir")
            .arg(data_dir)
            .args(["--http", &address]);
        let started = Instant::now();
        let mut process = Process::start(&mut command)?;
        process.listening(&address).await?;
        let (url, first_query) = (format!("http://{address}/mcp"), dataset.queries[0].text.clone());
        let mut server = Self {
            process,
            client,
            url,
            token: None,
            started,
            first_query,
            first_answer: Duration::ZERO,
            longest_reply: 0,
        };
        server.call(&server.first_query.clone()).await?;
        server.first_answer = started.elapsed();
        // The sync that runs at start must not be counted as searching.
        server.wait_until_idle().await?;
        Ok(server)
    }

    async fn wait_until_idle(&self) -> anyhow::Result<()> {
        loop {
            let before = self.process.cpu_seconds()?;
            tokio::time::sleep(Duration::from_millis(250)).await;
            if self.process.cpu_seconds()? - before < 0.02 {
                return Ok(());
            }
        }
    }

    /// How long after its start the server searched by meaning.
    pub(crate) async fn wait_for_vectors(&mut self) -> anyhow::Result<Duration> {
        loop {
            let reply = self.call(&self.first_query.clone()).await?;
            if reply.mode == "hybrid" {
                return Ok(self.started.elapsed());
            }
            let is_preparing = reply.notices.iter().any(|notice| notice.contains("being prepared"));
            anyhow::ensure!(is_preparing, "vectors are not being made: {:?}", reply.notices);
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }

    async fn call(&mut self, query: &str) -> anyhow::Result<Reply> {
        let arguments = json!({ "query": query, "sessionToken": self.token });
        let params = json!({ "name": "catalog_search_products", "arguments": arguments });
        let request = self
            .client
            .post(&self.url)
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", "2025-11-25")
            .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }));
        let Envelope { result } = request.send().await?.error_for_status()?.json().await?;
        let [Text { text }] = result.content;
        self.longest_reply = self.longest_reply.max(text.chars().count());
        let reply = result.structured_content.context(text)?;
        self.token.clone_from(&reply.session_token);
        Ok(reply)
    }
}

#[async_trait(?Send)]
impl Server for Shopwright {
    async fn search(&mut self, query: &str) -> anyhow::Result<Vec<String>> {
        let reply = self.call(query).await?;
        anyhow::ensure!(
            reply.mode == "hybrid",
            "a search went by keywords only: {:?}",
            reply.notices
        );
        Ok(reply.products.into_iter().map(|found| found.source_id).collect())
    }

    fn process(&self) -> &Process {
        &self.process
    }
}
