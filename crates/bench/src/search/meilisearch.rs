//! Meilisearch with its default settings, and its request log turned off.

use std::{path::Path, process::Command, time::Duration};

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    dataset::{DEPTH, Dataset},
    measure::Server,
};
use crate::process::{Process, free_address};

pub(crate) struct Meilisearch {
    process: Process,
    client: reqwest::Client,
    search_url: String,
    pub(crate) version: String,
}

#[derive(Deserialize)]
struct Reply {
    hits: Vec<Found>,
}

#[derive(Deserialize)]
struct Found {
    id: String,
}

impl Meilisearch {
    pub(crate) async fn start(
        executable: &Path,
        dataset: &Dataset,
        scratch: &Path,
    ) -> anyhow::Result<Self> {
        let (address, client) =
            (free_address()?, reqwest::Client::builder().no_proxy().no_gzip().build()?);
        let mut command = Command::new(executable);
        command.args(["--no-analytics", "--log-level", "ERROR", "--http-addr", &address]);
        command
            .arg("--db-path")
            .arg(scratch.join("meilisearch"))
            .arg("--dump-dir")
            .arg(scratch.join("dumps"));
        let mut process = Process::start(&mut command)?;
        process.listening(&address).await?;
        let get = async |path: &str| {
            client.get(format!("http://{address}/{path}")).send().await?.json::<Value>().await
        };
        for batch in dataset.products.chunks(20_000) {
            let url = format!("http://{address}/indexes/products/documents?primaryKey=id");
            let task: Value =
                client.post(url).json(batch).send().await?.error_for_status()?.json().await?;
            loop {
                let state = get(&format!("tasks/{}", task["taskUid"])).await?;
                match state["status"].as_str() {
                    Some("succeeded") => break,
                    Some("enqueued" | "processing") => {
                        tokio::time::sleep(Duration::from_millis(100)).await
                    }
                    _ => anyhow::bail!("Meilisearch did not index the products: {state}"),
                }
            }
        }
        let version = get("version").await?["pkgVersion"].as_str().unwrap_or_default().to_owned();
        // As for Shopwright, serving is measured in a process that has not also done the indexing.
        drop(process);
        let mut process = Process::start(&mut command)?;
        process.listening(&address).await?;
        let client = reqwest::Client::builder().no_proxy().no_gzip().build()?;
        Ok(Self {
            process,
            client,
            search_url: format!("http://{address}/indexes/products/search"),
            version,
        })
    }
}

#[async_trait(?Send)]
impl Server for Meilisearch {
    async fn search(&mut self, query: &str) -> anyhow::Result<Vec<String>> {
        let body = json!({ "q": query, "limit": DEPTH, "attributesToRetrieve": ["id", "title", "brand", "price"] });
        let response = self.client.post(&self.search_url).json(&body).send().await?;
        let Reply { hits } = response.error_for_status()?.json().await?;
        Ok(hits.into_iter().map(|found| found.id).collect())
    }

    fn process(&self) -> Option<&Process> {
        Some(&self.process)
    }
}
