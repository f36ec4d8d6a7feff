//! A database of the benchmark's own on someone's PostgreSQL server.

use tokio_postgres::{Client, NoTls};
use url::Url;

const NAME: &str = "shopwright_bench";

pub(crate) async fn connect(url: &Url) -> anyhow::Result<Client> {
    let (client, connection) = tokio_postgres::connect(url.as_str(), NoTls).await?;
    tokio::spawn(connection);
    Ok(client)
}

/// Makes the database anew, and returns its URL.
pub(crate) async fn empty_database(server: &Url) -> anyhow::Result<Url> {
    let client = connect(server).await?;
    client.batch_execute(&format!("DROP DATABASE IF EXISTS {NAME} WITH (FORCE)")).await?;
    client.batch_execute(&format!("CREATE DATABASE {NAME}")).await?;
    let mut url = server.clone();
    url.set_path(NAME);
    Ok(url)
}
