//! Meilisearch with its default settings, and its request log turned off.

use std::{path::Path, process::Command, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::process::{Process, free_address};

const HITS: usize = 10;

pub(crate) struct Meilisearch {
    pub(crate) process: Process,
    client: reqwest::Client,
    url: String,
}

#[derive(Deserialize)]
struct Reply {
    hits: Vec<Hit>,
}

#[derive(Deserialize)]
pub(crate) struct Hit {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) price: Option<f64>,
}

impl Meilisearch {
    /// As for Shopwright, the process that serves `products` is not the one that indexed them.
    pub(crate) async fn serving(
        executable: &Path,
        products: &[impl Serialize],
        scratch: &Path,
    ) -> anyhow::Result<Self> {
        let indexing = Self::start(executable, scratch).await?;
        for batch in products.chunks(20_000) {
            indexing.wait_for(indexing.update(batch).await?).await?;
        }
        drop(indexing);
        Self::start(executable, scratch).await
    }

    /// Hands `products` over, and returns the number of the task that will index them.
    pub(crate) async fn update(&self, products: &[impl Serialize]) -> anyhow::Result<Value> {
        let url = format!("{}/indexes/products/documents?primaryKey=id", self.url);
        let response = self.client.put(url).json(products).send().await?.error_for_status()?;
        Ok(response.json::<Value>().await?["taskUid"].take())
    }

    pub(crate) async fn find(&self, query: &str) -> anyhow::Result<Vec<Hit>> {
        let body = json!({ "q": query, "limit": HITS, "attributesToRetrieve": ["id", "title", "brand", "price"] });
        let request = self.client.post(format!("{}/indexes/products/search", self.url));
        let Reply { hits } = request.json(&body).send().await?.error_for_status()?.json().await?;
        Ok(hits)
    }

    pub(crate) async fn version(&self) -> anyhow::Result<String> {
        Ok(self.get("version").await?["pkgVersion"].as_str().unwrap_or_default().to_owned())
    }

    async fn start(executable: &Path, scratch: &Path) -> anyhow::Result<Self> {
        let address = free_address()?;
        let mut command = Command::new(executable);
        command.args(["--no-analytics", "--log-level", "ERROR", "--http-addr", &address]);
        command.arg("--db-path").arg(scratch.join("meilisearch"));
        command.arg("--dump-dir").arg(scratch.join("dumps"));
        let mut process = Process::start(&mut command)?;
        process.listening(&address).await?;
        let client = reqwest::Client::builder().no_proxy().no_gzip().build()?;
        Ok(Self { process, client, url: format!("http://{address}") })
    }

    async fn wait_for(&self, task: Value) -> anyhow::Result<()> {
        loop {
            let state = self.get(&format!("tasks/{task}")).await?;
            match state["status"].as_str() {
                Some("succeeded") => return Ok(()),
                Some("enqueued" | "processing") => {
                    tokio::time::sleep(Duration::from_millis(100)).await
                }
                _ => anyhow::bail!("Meilisearch did not index the products: {state}"),
            }
        }
    }

    async fn get(&self, path: &str) -> reqwest::Result<Value> {
        self.client.get(format!("{}/{path}", self.url)).send().await?.json().await
    }
}
