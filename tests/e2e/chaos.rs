//! Buyers race for too little stock while replicas are killed. `CHAOS_KILLS` and `CHAOS_SEED` make
//! another run.

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use tokio::time::sleep;

use crate::{platforms::*, postgres::Postgres, support::*};

const BUYERS: usize = 32;
const SCARCE_UNITS: usize = 20;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

struct Fleet {
    urls: RefCell<[String; 2]>,
    turn: Cell<usize>,
    is_over: Cell<bool>,
}

impl Fleet {
    /// Asks one replica after the other until there is an answer, as a patient client would.
    async fn call(&self, tool: &str, arguments: Value) -> Value {
        for _ in 0..2_000 {
            let url = self.urls.borrow()[self.turn.replace(self.turn.get() + 1) % 2].clone();
            let reply = reply_to(request(&url, tool, arguments.clone())).await;
            if !reply.is_null()
                && reply["code"] != "try_again"
                && reply["code"] != "catalog_unavailable"
            {
                return reply;
            }
            sleep(Duration::from_millis(100)).await;
        }
        panic!("{tool} was never answered");
    }

    /// The orders that were acknowledged, each with its product.
    async fn buyer(&self) -> Vec<(Value, &'static str)> {
        let mut placed = Vec::new();
        for product in ["scarce", "plenty"].into_iter().cycle() {
            let preview = self
                .call("order_create", details_with(json!({ "items": [{ "productId": product }] })))
                .await;
            let mut reply = preview.clone();
            while reply["status"] == "preview" || reply["status"] == "changed" {
                let confirmation = json!({ "confirmed": true, "quoteId": reply["quoteId"], "sessionToken": preview["sessionToken"] });
                reply = self.call("order_create", confirmation).await;
            }
            match reply["status"] == "placed" {
                true => placed.push((reply["orders"][0]["orderId"].clone(), product)),
                false => {
                    assert!(product == "scarce" && reply.to_string().contains("stock"), "{reply}")
                }
            }
            if self.is_over.get() {
                break;
            }
            sleep(Duration::from_millis(500)).await;
        }
        placed
    }
}

async fn run(postgres: Option<Postgres>) {
    let store = WebhookStore::start().await;
    let catalog =
        format!("id,title,price,stock\nscarce,Last Lamp,9,{SCARCE_UNITS}\nplenty,Mug,5,1000000\n");
    let site = Site::feed_with(
        catalog,
        &format!("{}{QUICK}[limits]\nguest_orders_per_hour = 1000000", store.webhook()),
    );
    let site = postgres
        .iter()
        .fold(site, |site, postgres| site.with("SHOPWRIGHT_DATABASE", &postgres.url()));
    let mut servers = [site.http().await, site.http().await];
    let fleet = Fleet {
        urls: servers.each_ref().map(|it| it.url.clone()).into(),
        turn: 0.into(),
        is_over: false.into(),
    };
    let killing = async {
        let (mut random, kills) =
            (StdRng::seed_from_u64(setting("CHAOS_SEED", 1)), setting("CHAOS_KILLS", 8));
        for kill in 0..kills {
            sleep(Duration::from_millis(random.random_range(50..900))).await;
            let victim = random.random_range(0..2);
            servers[victim].process.kill().await.unwrap();
            postgres
                .iter()
                .filter(|_| kill == kills / 2)
                .for_each(|postgres| postgres.control("restart", ""));
            servers[victim] = site.http().await;
            fleet.urls.borrow_mut()[victim] = servers[victim].url.clone();
        }
        fleet.is_over.set(true);
    };
    let placed = tokio::join!(join_all((0..BUYERS).map(|_| fleet.buyer())), killing).0.concat();

    assert_eq!(placed.iter().filter(|(_, product)| *product == "scarce").count(), SCARCE_UNITS);
    eventually("all are exported", async || {
        site.said(&["status"])
            .await
            .contains(&format!("0 waiting, 0 stuck, {} exported", placed.len()))
    })
    .await;
    let mut acknowledged = Vec::from_iter(placed.iter().map(|(id, _)| id.to_string()));
    let mut received =
        Vec::from_iter(store.messages().await.iter().map(|it| it["data"]["orderId"].to_string()));
    acknowledged.sort();
    received.sort();
    assert_eq!(acknowledged, received);
    assert!(acknowledged.windows(2).all(|pair| pair[0] != pair[1]));
    println!("{} orders", placed.len());
}

#[tokio::test]
async fn on_a_shared_sqlite_folder() {
    run(None).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn on_postgres() {
    run(Some(Postgres::start())).await;
}
