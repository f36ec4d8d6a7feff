//! Rules about the source that the compiler cannot keep.

use std::path::Path;

use crate::support::files_in;

/// The files of the libraries and the executables that hold `text`, outside their unit tests.
fn sources_with(text: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folders = ["bins", "crates", "crates/adapters"]
        .into_iter()
        .flat_map(|it| root.join(it).read_dir().unwrap());
    let sources = folders.map(|entry| entry.unwrap().path().join("src")).filter(|it| it.is_dir());
    let files = sources.flat_map(|folder| files_in(&folder));
    let files = files.filter(|file| {
        file.extension().is_some_and(|it| it == "rs") && !file.ends_with("tests.rs")
    });
    let holding = files.filter(|file| {
        let source = std::fs::read_to_string(file).unwrap();
        source.split("#[cfg(test)]\nmod tests {").next().unwrap().contains(text)
    });
    let mut names = Vec::from_iter(
        holding.map(|file| file.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/")),
    );
    names.sort();
    names
}

#[test]
fn only_the_order_book_writes_an_order_or_a_reservation() {
    for (writing, allowed) in [
        (".insert_order(", &["crates/orders/src/book.rs"][..]),
        (".save_orders(", &["crates/orders/src/book.rs"]),
        (".save_reservations(", &["crates/orders/src/regrouping.rs", "crates/orders/src/stock.rs"]),
        ("insert_into(orders::table)", &["crates/storage/src/orders.rs"]),
        ("orders::status.eq(excluded", &["crates/storage/src/orders.rs"]),
        ("orders::body.eq(", &["crates/storage/src/orders.rs"]),
        ("orders::export_progress.eq(", &["crates/storage/src/orders.rs"]),
        ("UPDATE orders", &[]),
    ] {
        assert_eq!(sources_with(writing), allowed, "{writing}");
    }
}

#[test]
fn use_cases_are_given_their_clock() {
    let use_cases =
        ["domain", "indexer", "jobs", "operations", "orders", "preferences", "shopping", "sync"];
    let reading = [
        sources_with("Timestamp::now()"),
        sources_with("Zoned::now()"),
        sources_with("SystemTime::now()"),
    ]
    .concat();
    assert!(reading.contains(&"crates/storage/src/database.rs".into()));
    for file in reading {
        assert!(
            !use_cases.iter().any(|name| file.starts_with(&format!("crates/{name}/"))),
            "{file}"
        );
    }
}
