//! What every adapter must do, whatever its platform.

use futures_util::{StreamExt, stream};

use crate::{platforms::*, support::*};

/// Whatever serves a catalog keeps it whole through a repeat and through an outage.
async fn catalog_survives(site: &Site, proxy: &Proxy, word: &str) {
    assert_has(site.said(&["check"]).await, "shop: ok");
    site.said(&["sync"]).await;
    let client = site.stdio().await;
    let found = client.search(word).await;
    let id = found["products"][0]["productId"].clone();
    let product = client.call("catalog_product_get", json!({ "productIds": [id] })).await;
    site.said(&["sync"]).await;
    assert_eq!(client.call("catalog_product_get", json!({ "productIds": [id] })).await, product);

    proxy.set_down(true);
    for command in ["check", "sync"] {
        assert_has(site.failure(&[command]).await, "502 Bad Gateway");
    }
    assert_has(site.said(&["status"]).await, "the last sync failed");
    eventually("search is labelled stale", async || client.search(word).await["stale"] == true)
        .await;
    assert_eq!(ids(&client.search(word).await), ids(&found));
}

/// A preview for a buyer whom no other test uses, with their e-mail address and its total.
async fn preview(store: &impl Platform, client: &Client) -> (Value, String, f64) {
    let (word, item) = store.product();
    let email = format!("{}@example.com", if word.is_ascii() { &word } else { "anna" });
    client.add(item).await;
    let preview = client.checkout(details_with(json!({ "email": email }))).await;
    let total = preview["stores"][0]["total"].as_f64().unwrap();
    (preview, email, total)
}

async fn an_outage_delays_an_export_and_does_not_stop_search(store: impl Platform) {
    let site = store.site();
    let client = site.stdio().await;
    let (preview, email, total) = preview(&store, &client).await;
    // The confirmation prices the order again, with as many writes as the preview took.
    let quoting = store.proxy().writes();
    store.proxy().fail(quoting + 1, Fault::RequestLost);
    let outage = async {
        store.proxy().struck().await;
        store.proxy().set_down(true);
    };
    let (placed, ()) = tokio::join!(client.confirm(&preview), outage);
    assert_has(&placed["message"], "safely recorded");
    assert_eq!(client.search(&store.product().0).await["total"], 1);
    assert_has(site.said(&["status"]).await, "502 Bad Gateway");
    store.proxy().set_down(false);
    client.until_exported().await;
    assert_eq!(store.totals_for(&email).await, [total]);
}

/// Returns how many writes the confirmation took.
async fn arrives_once<P: Platform>(fault: Option<(usize, Fault)>) -> usize {
    let store = P::start().await;
    let site = store.site();
    let (mut client, mut process) = site.killable_stdio().await;
    let (preview, email, total) = preview(&store, &client).await;
    let before = store.proxy().writes();
    fault.into_iter().for_each(|(step, fault)| store.proxy().fail(step, fault));
    let confirmation = json!({ "confirmed": true, "quoteId": preview["quoteId"] });
    let confirming = client.try_call("catalog_checkout_submit", confirmation);
    if let Some((_, Fault::Silence)) = fault {
        tokio::select! {
            () = store.proxy().struck() => process.kill().await.unwrap(),
            reply = confirming => panic!("{fault:?} did not strike: {reply:?}"),
        }
        client = site.stdio().await;
    } else {
        let _ = confirming.await;
    }
    // As a model does that has not heard back.
    assert_eq!(client.confirm(&preview).await["status"], "placed", "{fault:?}");
    client.until_exported().await;
    assert_eq!(store.totals_for(&email).await, [total], "{fault:?}");
    store.proxy().writes() - before
}

async fn an_order_arrives_once_whichever_step_fails<P: Platform>(steps: usize) {
    assert_eq!(arrives_once::<P>(None).await, steps);
    let faults = [Fault::RequestLost, Fault::ReplyLost, Fault::Silence];
    let cases = (1..=steps).flat_map(|step| faults.map(|fault| Some((step, fault))));
    stream::iter(cases).map(arrives_once::<P>).buffer_unordered(3).count().await;
}

macro_rules! conforms {
    ($name:ident, $platform:ty, writes: $steps:literal $(, #[$needs:meta])?) => {
        mod $name {
            use super::*;

            #[tokio::test]
            $(#[$needs])?
            async fn keeps_its_catalog() {
                let store = <$platform>::start().await;
                catalog_survives(&store.site(), store.proxy(), &store.product().0).await;
            }

            #[tokio::test]
            $(#[$needs])?
            async fn waits_out_an_outage() {
                an_outage_delays_an_export_and_does_not_stop_search(<$platform>::start().await).await;
            }

            #[tokio::test]
            $(#[$needs])?
            async fn takes_each_order_once() {
                an_order_arrives_once_whichever_step_fails::<$platform>($steps).await;
            }
        }
    };
}

conforms!(feed_and_webhook, WebhookStore, writes: 1);
conforms!(bitrix, BitrixStore, writes: 6);
conforms!(medusa, MedusaStore, writes: 7, #[ignore = "needs Medusa"]);

#[tokio::test]
async fn dummyjson_keeps_its_catalog() {
    let api = wiremock::MockServer::start().await;
    let page = json!({ "products": [{ "id": 1, "title": "Camp Mug", "price": 5 }], "total": 1 });
    let page = wiremock::ResponseTemplate::new(200).set_body_json(page);
    wiremock::Mock::given(wiremock::matchers::any()).respond_with(page).mount(&api).await;
    let proxy = Proxy::to(api.uri(), |_| false).await;
    let site = Site::configured(&format!(
        "[[stores]]\nid = 'shop'\nadapter = 'dummyjson'\nurl = '{}'\n{QUICK}",
        proxy.url
    ));
    catalog_survives(&site, &proxy, "mug").await;
}
