//! The shopper server with its default settings, called as one guest over Streamable HTTP.

use std::{
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::Context;
use async_trait::async_trait;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::{Value, json};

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
struct Envelope<T> {
    result: ToolResult<T>,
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

    /// Gives the guest every preference that search can apply.
    pub(crate) async fn save_profile(&self, dataset: &Dataset) -> anyhow::Result<()> {
        let brand =
            dataset.products.iter().find_map(|product| product.brand.as_deref()).unwrap_or("none");
        let sizes = [("shoe_size", "EU 42"), ("apparel_size", "M")];
        let tastes =
            [("brand", brand), ("color", "black"), ("max_price", "150"), ("currency", "USD")];
        for (key, value) in sizes.into_iter().chain(tastes) {
            self.tool::<IgnoredAny>(
                "customer_preference_save",
                json!({ "key": key, "value": value }),
            )
            .await?;
        }
        Ok(())
    }

    async fn call(&mut self, query: &str) -> anyhow::Result<Reply> {
        let (reply, text): (Reply, _) =
            self.tool("catalog_search_products", json!({ "query": query })).await?;
        self.longest_reply = self.longest_reply.max(text.chars().count());
        self.token.clone_from(&reply.session_token);
        Ok(reply)
    }

    /// The reply's structure and its text.
    async fn tool<T: DeserializeOwned>(
        &self,
        name: &str,
        mut arguments: Value,
    ) -> anyhow::Result<(T, String)> {
        arguments["sessionToken"] = json!(self.token);
        let params = json!({ "name": name, "arguments": arguments });
        let request = self
            .client
            .post(&self.url)
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", "2025-11-25")
            .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }));
        let Envelope { result } = request.send().await?.error_for_status()?.json().await?;
        let [Text { text }] = result.content;
        Ok((result.structured_content.with_context(|| text.clone())?, text))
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
