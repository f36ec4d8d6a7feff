//! Shopping inside an axum service of your own: one route that calls the shop, and the MCP
//! endpoint beside it. It serves one request to itself, and ends.
#![expect(clippy::print_stdout, reason = "this is an example")]

mod demo_shop;

use std::{net::SocketAddr, sync::Arc};

use axum::{Json, extract::Path, http::StatusCode, routing::get};
use shopwright_domain::ShopperId;
use shopwright_mcp_transport::{Access, Endpoint, HttpOptions, Rates, router};
use shopwright_search::Request;
use shopwright_shopping::{Personal, ShopError};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let shop = demo_shop::open(folder.path()).await?;
    let user = ShopperId::from_bytes(rand::random());
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;

    let endpoint = Endpoint {
        prefixes: vec!["/agents".into()],
        toolbox: Arc::new(shopwright_shopper_tools::toolbox(Arc::clone(&shop), user.clone())),
        access: Access::guests_only(),
        rates: Rates { requests_per_minute: 300.try_into().ok(), calls_per_minute: None },
        page: None,
    };
    let search = async move |Path(query): Path<String>| {
        let searching = async {
            let shopper = shop.known_shopper(user).await?;
            shop.search(&shopper, &Request::new(query), Personal::WithPreferences).await
        };
        let found = searching.await.map_err(|_: ShopError| StatusCode::SERVICE_UNAVAILABLE)?;
        Ok::<_, StatusCode>(Json(Vec::from_iter(
            found.results.hits.into_iter().map(|hit| hit.title),
        )))
    };
    let service =
        router(HttpOptions::new(vec![endpoint]), address).route("/search/{query}", get(search));
    tokio::spawn(
        axum::serve(listener, service.into_make_service_with_connect_info::<SocketAddr>())
            .into_future(),
    );

    let reply = reqwest::get(format!("http://{address}/search/tent")).await?.error_for_status()?;
    println!("{}\nMCP was at http://{address}/agents/mcp", reply.text().await?);
    Ok(())
}
