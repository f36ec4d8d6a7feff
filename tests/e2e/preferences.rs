//! What is remembered, when it applies, and how it is forgotten.

use diesel::{Connection, SqliteConnection, connection::SimpleConnection};

use crate::{postgres::Postgres, support::*};

const SEARCH: &str = "catalog_search_products";
const SAVE: &str = "customer_preference_save";

fn applied(reply: &Value) -> Vec<Value> {
    column(&reply["appliedPreferences"], "key")
}

fn tee(size: &str) -> Value {
    json!({ "productId": "tee-everyday", "options": [format!("size={size}")] })
}

/// The size is saved through one process while another, which has the profile cached, searches.
async fn a_saved_size_applies_where_it_fits(site: Site) {
    let running = site.stdio().await;
    assert!(applied(&running.search("running shoes").await).is_empty());
    site.stdio().await.save("shoe_size", "EU 42").await;
    for client in [running, site.stdio().await] {
        let shoes = client.search("black running shoes").await;
        assert_eq!(shoes["appliedPreferences"], json!([{ "key": "shoe_size", "value": "EU 42" }]));
        assert_eq!(client.add(json!({ "choice": 1 })).await["lines"][0]["options"]["size"], "42");
        for arguments in [
            json!({ "query": "a kettle" }),
            json!({ "query": "shoe laces" }),
            json!({ "query": "running shoes size 44" }),
            json!({ "query": "running shoes, 44" }),
            json!({ "query": "running shoes", "attributes": ["size=44"] }),
            json!({ "query": "running shoes", "usePreferences": false }),
        ] {
            let reply = client.call(SEARCH, arguments.clone()).await;
            assert!(
                reply["total"] != 0 && applied(&reply).is_empty() && reply["relaxed"] == json!([]),
                "{arguments}"
            );
        }
    }
}

#[tokio::test]
async fn a_saved_size_applies_to_shoes_after_a_restart_and_never_over_the_query() {
    a_saved_size_applies_where_it_fits(Site::demo()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_saved_size_applies_on_postgres() {
    let postgres = Postgres::start();
    a_saved_size_applies_where_it_fits(Site::demo().with("SHOPWRIGHT_DATABASE", &postgres.url()))
        .await;
}

#[tokio::test]
async fn a_size_that_nothing_has_is_relaxed_and_another_system_is_not_taken_for_it() {
    let site = Site::demo();
    let client = site.stdio().await;
    let all = ids(&client.search("trail shoes").await);
    for size in ["EU 49", "US 42"] {
        client.save("shoe_size", size).await;
        let reply = client.search("trail shoes").await;
        assert_eq!(
            (ids(&reply), applied(&reply), &reply["relaxed"]),
            (all.clone(), vec![], &json!(["shoe_size"]))
        );
    }
    assert_eq!(client.search("trail shoes US 42").await["total"], 0);
}

#[tokio::test]
async fn profile_filters_go_first_and_a_stated_limit_is_never_dropped() {
    let site = Site::demo();
    let client = site.stdio().await;
    client.save("apparel_size", "M").await;
    client.save("currency", "usd").await;
    let reply = client.search("jacket under 1").await;
    assert_eq!(
        json!([reply["products"], reply["relaxed"]]),
        json!([[], ["apparel_size", "price"]])
    );
    assert_eq!(column(&reply["nearMisses"], "breaks"), vec![json!(["price"]); 3]);
    let cheap = client.call(SEARCH, json!({ "query": "under 25", "limit": 50 })).await;
    assert!(
        applied(&cheap) == ["currency"]
            && column(&cheap["products"], "currency").iter().all(|c| c == "USD")
    );
    let in_euros = client.search("hervidor de menos de 30").await;
    assert_eq!(
        json!([in_euros["total"], in_euros["nearMisses"][0]["currency"]]),
        json!([0, "EUR"])
    );
}

#[tokio::test]
async fn taste_raises_and_hides_nothing() {
    let site = Site::feed(GADGETS);
    let client = site.stdio().await;
    for (key, value, first) in
        [("brand", "pellam", "h2"), ("brand", "Corvid", "h1"), ("max_price", "60", "h2")]
    {
        client.call("customer_forget", json!({ "everything": true })).await;
        client.save(key, value).await;
        let reply = client.search("headphones").await;
        assert_eq!(
            (applied(&reply), &ids(&reply)[0], &reply["total"]),
            (vec![json!(key)], &json!(first), &json!(2))
        );
    }
    assert!(applied(&client.search("monitor").await).is_empty(), "it raised nothing");
}

#[tokio::test]
async fn a_guess_is_capped_applies_from_0_7_and_replaces_nothing_surer() {
    let site = Site::demo();
    let client = site.stdio().await;
    let guess = async |value: &str, confidence: f64| {
        let reply = client.call(SAVE, json!({ "key": "shoe_size", "value": value, "source": "inferred", "confidence": confidence })).await;
        json!([
            reply["saved"],
            reply["preference"]["value"],
            reply["preference"]["confidence"],
            applied(&client.search("sneakers").await)
        ])
    };
    assert_eq!(guess("41", 0.69).await, json!([true, "41", 0.69, []]));
    assert_eq!(guess("42", 0.99).await, json!([true, "42", 0.7, ["shoe_size"]]));
    client.save("shoe_size", "43").await;
    assert_eq!(guess("44", 0.7).await, json!([false, "43", 1.0, ["shoe_size"]]));
    for (key, value) in
        [("max_price", "a lot"), ("language", "Klingon"), ("payment_method", "4111 1111 1111 1111")]
    {
        client.refusal(SAVE, json!({ "key": key, "value": value }), "invalid_arguments").await;
    }
}

#[tokio::test]
async fn what_is_for_someone_else_uses_and_teaches_nothing() {
    let site = Site::demo();
    let client = site.stdio().await;
    client.save("shoe_size", "42").await;
    for query in [
        "Кроссовки сыну",
        "sneakers for my wife",
        "zapatillas para mi hija",
        "kids shoes",
        "my son's sneakers",
    ] {
        let reply = client.search(query).await;
        assert!(
            reply["total"] != 0
                && applied(&reply).is_empty()
                && reply["intent"]["forSomeoneElse"] == true,
            "{query}"
        );
    }
    let gift = json!({ "gift": true, "name": "Gus Gift", "email": "gus@example.com", "address": "1 Elm Road", "city": "Shelbyville" });
    client.buy(tee("S"), gift).await;
    assert_eq!(
        column(&client.call("customer_profile_get", json!({})).await["preferences"], "key"),
        ["shoe_size"]
    );

    client.search("everyday t-shirt size S for my son").await;
    client.buy(json!({ "choice": 1 }), details()).await;
    client.buy(tee("S"), details()).await;
    client.search("tent").await;
    let for_bob = json!({ "name": "Bob Lindqvist", "email": "bob@example.com", "address": "9 Elm Road", "city": "Paris" });
    client.buy(tee("L"), for_bob).await;
    assert_eq!(client.preference("email").await[0], "a***@example.com");
    assert_eq!(client.preference("apparel_size").await, Value::Null);
    client.add(tee("S")).await;
    for other in [json!({ "gift": true }), json!({ "gift": false, "name": "Gus Gift" })] {
        assert_eq!(client.checkout(other).await["status"], "needs_details");
    }
}

#[tokio::test]
async fn orders_teach_sizes_but_a_stated_one_stays() {
    let site = Site::demo();
    let client = site.stdio().await;
    client.save("apparel_size", "M").await;
    for confidence in [0.72, 0.78] {
        client.add(tee("L")).await;
        client
            .buy(
                json!({ "productId": "trail-ridgeline", "options": ["color=Black", "size=43"] }),
                details(),
            )
            .await;
        assert_eq!(
            client.preference("shoe_size").await.as_array().unwrap()[..3],
            [json!("EU 43"), json!("purchase"), json!(confidence)]
        );
    }
    assert_eq!(client.preference("apparel_size").await, json!(["M", "explicit", 1.0, 0]));
    assert_eq!(
        client.preference("favorite_store").await,
        json!(["outfitters", "purchase", 0.78, 2])
    );
}

#[tokio::test]
async fn a_second_purchase_is_filled_in_and_says_so() {
    let site = Site::demo();
    let client = site.stdio().await;
    let mut first = details();
    (first["deliveryMethods"], first["paymentMethods"]) = (json!(["express"]), json!(["invoice"]));
    let placed = client.buy(tee("M"), first).await;
    client.add(tee("L")).await;
    let preview = client.checkout(json!({})).await;
    assert_eq!(preview["recipient"], placed["recipient"]);
    assert_eq!(
        json!([
            preview["stores"][0]["deliveryMethod"]["id"],
            preview["stores"][0]["paymentMethod"]["id"]
        ]),
        json!(["express", "invoice"])
    );
    assert_eq!(
        preview["fromProfile"],
        json!(["name", "email", "phone", "delivery_address", "delivery_method", "payment_method"])
    );

    client.save("delivery_address", "7 Quay Lane, Portside").await;
    assert_eq!(client.checkout(json!({})).await["recipient"]["address"], "7*** Q*** L*** P***");
    assert_eq!(
        client.checkout(json!({ "address": "3 Hill Top" })).await["missing"],
        json!(["city"])
    );
}

#[tokio::test]
async fn forget_me_leaves_personal_data_in_the_orders_alone() {
    let site = Site::demo();
    let server = site.http().await;
    let client = server.client().await;
    client.buy(tee("M"), details()).await;
    client.save("delivery_address", "7 Quayside Mews, Portside").await;
    client.save("favourite tea", "Lapsang").await;
    client.add(tee("L")).await;
    client
        .checkout(json!({ "email": "annika.work@example.com", "note": "behind the hydrangea" }))
        .await;
    client
        .call("order_create", json!({ "repeatOrderId": "last", "name": "Bartholomew Lindqvist" }))
        .await;
    for (key, value) in
        [("work_address", "Quayside Mews"), ("notes", "write to annika.work@example.com")]
    {
        assert_has(&client.save(key, value).await["preference"]["value"], "***");
    }
    let shown = client.call("customer_profile_get", json!({})).await;
    assert!(shown.to_string().contains("Lapsang") && !shown.to_string().contains("Juniper"));

    let forgotten = client.call("customer_forget", json!({ "everything": true })).await;
    let mut keys = column(&shown["preferences"], "key");
    keys.dedup();
    assert_eq!(json!([forgotten["forgotten"], forgotten["ordersDetached"]]), json!([keys, 1]));
    assert_eq!(client.call("customer_profile_get", json!({})).await["preferences"], json!([]));
    assert_eq!(
        json!([client.call("order_list", json!({})).await["total"], client.cart().await["lines"]]),
        json!([0, []])
    );
    // A vacuumed copy holds every row of every table, and nothing else.
    let mut database =
        SqliteConnection::establish(site.path("data/shopwright.db").to_str().unwrap()).unwrap();
    database.batch_execute(&format!("VACUUM INTO '{}'", site.path("rows.db").display())).unwrap();
    let stored = std::fs::read(site.path("rows.db")).unwrap();
    let stored = String::from_utf8_lossy(&stored);
    for (personal, in_the_order) in [
        // Once in the order, and once in the staff's record, whose e-mail is also indexed.
        ("Annika", 2),
        ("annika@", 4),
        ("010 0123", 2),
        ("Juniper Street", 2),
        ("Quayside Mews", 0),
        ("Lapsang", 0),
        ("annika.work", 0),
        ("hydrangea", 0),
        ("Bartholomew", 0),
    ] {
        assert_eq!(stored.matches(personal).count(), in_the_order, "{personal}");
    }
}
