use shopwright_domain::TenantId;

use super::*;

const STORE: &str = "[[stores]]\nid = \"shop\"\nadapter = \"feed\"\nsource = \"catalog.csv\"\n";

fn parse(text: &str, variables: &[(&str, &str)]) -> Result<Config, String> {
    let flags = Flags {
        config: Some("etc/shop.toml".into()),
        data_dir: Some("data".into()),
        ..Flags::default()
    };
    let variables = variables.iter().map(|(name, value)| ((*name).into(), (*value).into()));
    Config::parse(text, &flags, &variables.collect()).map_err(|error| error.to_string())
}

#[test]
fn with_no_store_the_demo_is_served_apart() {
    let config = parse("", &[]).unwrap();
    assert_eq!(config.stores.len(), 3);
    assert!(config.stores.iter().all(|store| store.tenant == TenantId::demo()));
    assert_eq!(config.database, Location::Sqlite("data/shopwright.db".into()));
}

#[test]
fn a_bare_store_arranges_delivery_and_payment_itself() {
    let store = parse(STORE, &[]).unwrap().stores.remove(0).connected.store;
    assert_eq!((store.delivery.len(), store.delivery[0].price, store.payment.len()), (1, None, 1));
}

#[test]
fn the_documented_example_loads() {
    let example = include_str!("../../../docs/configuration.md").split("```toml\n").nth(1).unwrap();
    let variables = [("DATABASE_URL", "postgres://db/shop"), ("API_TOKEN", "t")];
    let config = parse(example.split("```").next().unwrap(), &variables).unwrap();
    let store = &config.stores[0].connected.store;
    assert_eq!(store.delivery[0].price.unwrap().to_string(), "4.90 EUR");
    assert_eq!(config.database, Location::Postgres("postgres://db/shop".into()));
}

#[test]
fn an_error_names_its_line() {
    for (extra, expected) in [
        ("colour = 1", "line 5: unknown field `colour`"),
        ("currency = \"DOLLAR\"", "line 5: \"DOLLAR\" is not a currency"),
        ("name = \"${NOT_SET}\"", "line 5: the variable NOT_SET is not set"),
        ("sync_interval = \"often\"", "line 5: a period is written like"),
        ("url = \"http://localhost\"", "line 5: a feed's path or URL goes in `source`"),
        ("\ndelivery = [{ id = \"post\", price = 4.999 }]", "line 6: this is not an amount in USD"),
        ("tax = { percent = 20 }", "line 5: missing field `included`"),
        ("[stores.http]\nretries = 1", "line 6: unknown field `retries`"),
        (STORE, "line 6: another store has this id"),
        ("[access]\ntrusted_proxies = ['lb']", "line 6: a proxy is an address"),
        ("[access.oauth]\nissuer = 'http://id.example'", "line 6: this must be an https URL"),
        ("time_zone = 'Moscow'", "line 5: a time zone is written like"),
        ("region = 'Europe'", "line 5: this key is of another adapter"),
        (
            "payment_link = 'https://a.example/{storeOrderId}'",
            "line 5: this store gives orders no number",
        ),
        ("webhook = { url = 'https://a.example', secret = 'x' }", "line 5: the secret is whsec_"),
        ("name = ", "line 5: "),
    ] {
        let error = parse(&format!("{STORE}{extra}"), &[]).err().unwrap();
        assert!(error.starts_with(&format!("etc/shop.toml, {expected}")), "{error}");
    }
}

#[test]
fn an_error_does_not_repeat_a_secret() {
    for line in [
        "auth = { bearer = \"hunter2\", extra = 1 }",
        "auth = \"hunter2\"",
        "auth = { bearer = \"hunter2 }",
    ] {
        let error = parse(&format!("{STORE}[stores.http]\n{line}"), &[]).err().unwrap();
        assert!(error.contains("line 6") && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn variables_override_keys_and_are_named_in_errors() {
    let variables = [
        ("SHOPWRIGHT_SEARCH__EMBEDDINGS", "off"),
        ("SHOPWRIGHT_LIMITS__GUEST_ORDERS_PER_HOUR", "7"),
    ];
    let config = parse("[search]\nembeddings = \"${NOT_SET}\"", &variables).unwrap();
    assert!(matches!(config.embeddings, Embeddings::Off));
    assert_eq!(config.guest_orders_per_hour, Some(7));
    for name in [
        "SHOPWRIGHT_SEARCH__EMBEDINGS",
        "SHOPWRIGHT_LIMITS__GUEST_ORDERS_PER_HOUR",
        "SHOPWRIGHT_STORES__ID",
    ] {
        assert!(parse("", &[(name, "many")]).err().unwrap().starts_with(name));
    }
}

#[test]
fn a_variable_stays_text() {
    let config =
        parse(&format!("{STORE}name = \"${{NAME}}!\""), &[("NAME", "A\"\nid = \"b")]).unwrap();
    assert_eq!(config.stores[0].connected.store.name, "A\"\nid = \"b!");
}

#[test]
fn on_a_public_address_guests_order_only_where_allowed() {
    let public = [("SHOPWRIGHT_ACCESS__PUBLIC_URL", "https://ai.shop.example")];
    let allowed = |text: &str, variables| {
        parse(text, variables).unwrap().stores[0].connected.store.guest_orders
    };
    assert!(allowed(STORE, &[]));
    assert!(!allowed(STORE, &public));
    assert!(allowed(&format!("{STORE}guest_orders = true"), &public));
}

#[test]
fn catalogs_of_one_name_in_two_folders_are_two_stores() {
    let id = |catalog| stores::of_catalog(catalog, None, false).unwrap().connected.store.id;
    assert_eq!(id("src/products.csv"), id("./src/../src/products.csv"));
    assert_ne!(id("src/products.csv"), id("products.csv"));
    assert!(id("https://www.shop.example/s3cret.csv").as_str().starts_with("shop-"));
}
