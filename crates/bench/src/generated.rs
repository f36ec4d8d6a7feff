//! A store of any size, with made-up products and orders.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    process::Command,
    sync::atomic::{AtomicUsize, Ordering},
};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use shopwright_config::Flags;
use tempfile::TempDir;
use url::Url;

use crate::mcp::{Mcp, finish, program};

const COLORS: [&str; 7] = ["red", "blue", "green", "black", "white", "grey", "yellow"];
const MATERIALS: [&str; 5] = ["steel", "oak", "cotton", "glass", "ceramic"];
const KINDS: [&str; 11] = [
    "lamp", "chair", "mug", "shelf", "blanket", "vase", "table", "mirror", "basket", "clock",
    "bowl",
];
/// How many titles there are before they repeat.
pub(crate) const TITLES: usize = COLORS.len() * MATERIALS.len() * KINDS.len();
pub(crate) const BRANDS: usize = 400;
/// The product that by default has a variant for each hundred others, up to 500.
pub(crate) const MANY_VARIANTS: &str = "rug";
pub(crate) const STATUSES: [&str; 5] =
    ["pending", "processing", "shipped", "delivered", "cancelled"];
pub(crate) const ORDERS_PER_CUSTOMER: usize = 5;

pub(crate) struct Generated {
    folder: TempDir,
    products: usize,
    variants: usize,
    price_rise: AtomicUsize,
    /// SQLite, if none.
    pub(crate) database: Option<Url>,
}

pub(crate) fn title(n: usize) -> String {
    format!("{} {} {}", COLORS[n % 7], MATERIALS[n % 5], KINDS[n % 11])
}

/// Spreads runs over `count` things, so that a cache does not answer.
pub(crate) fn scattered(run: usize, count: usize) -> usize {
    run * 7_919 % count
}

/// The details of a checkout.
pub(crate) fn buyer() -> Value {
    json!({
        "name": "Ann Example", "email": "ann@example.com", "phone": "+1 555 010 0100",
        "address": "1 Main Street", "city": "Springfield", "postalCode": "62701", "country": "US",
    })
}

impl Generated {
    /// Vectors are off, since the encoder's time would hide everything else.
    pub(crate) fn new(products: usize) -> anyhow::Result<Self> {
        Self::with_variants(products, products.min(50_000) / 100)
    }

    /// [`MANY_VARIANTS`] has `variants`.
    pub(crate) fn with_variants(products: usize, variants: usize) -> anyhow::Result<Self> {
        let store = Self {
            folder: tempfile::tempdir()?,
            products,
            variants,
            price_rise: AtomicUsize::new(0),
            database: None,
        };
        let config = "[search]\nembeddings = 'off'\n[limits]\nguest_orders_per_hour = 1000000\n\
            [[stores]]\nid = 'shop'\nadapter = 'feed'\nsource = 'feed.xml'\n";
        fs::write(store.folder.path().join("shop.toml"), config)?;
        store.write_feed(1)?;
        Ok(store)
    }

    /// Changes the price of one product in `one_in`.
    pub(crate) fn raise_prices(&self, one_in: usize) -> anyhow::Result<()> {
        self.price_rise.fetch_add(1, Ordering::Relaxed);
        self.write_feed(one_in)
    }

    /// In Google Merchant's format.
    fn write_feed(&self, raised_one_in: usize) -> anyhow::Result<()> {
        let products = self.products;
        let rise = self.price_rise.load(Ordering::Relaxed);
        let mut feed = BufWriter::new(File::create(self.folder.path().join("feed.xml"))?);
        writeln!(feed, r#"<rss xmlns:g="http://base.google.com/ns/1.0"><channel>"#)?;
        for n in 0..products {
            let title = title(n);
            let price = 5 + n % 300 + if n % raised_one_in == 0 { rise } else { 0 };
            writeln!(
                feed,
                "<item><g:id>p{n}</g:id><title>{title} M{n}</title><g:price>{price}.99 USD</g:price><g:brand>Maker{}</g:brand>\
                 <description>A {title} from the series S{}, made to last and packed without plastic. It suits a kitchen, a study \
                 or a hall, and is easy to clean.</description><g:product_type>Home > {}</g:product_type><g:color>{}</g:color>\
                 <g:quantity>{}</g:quantity><link>https://shop.example/p/{n}</link></item>",
                n % BRANDS,
                n / 50,
                KINDS[n % 11],
                COLORS[n % 7],
                if n % 1000 == 999 { 2 } else { 100_000 },
            )?;
        }
        for size in 1..=self.variants {
            writeln!(
                feed,
                "<item><g:id>rug{size}</g:id><g:item_group_id>{MANY_VARIANTS}</g:item_group_id><title>wool rug</title>\
                 <g:price>{size}.99 USD</g:price><g:size>{size}</g:size><g:quantity>1000</g:quantity></item>"
            )?;
        }
        writeln!(feed, "</channel></rss>")?;
        Ok(feed.flush()?)
    }

    pub(crate) fn program(&self, server: &str) -> anyhow::Result<Command> {
        let mut command = program(server, &self.folder.path().join("data"))?;
        command.args(["--config", "shop.toml"]).current_dir(self.folder.path());
        command.args(self.database.iter().flat_map(|url| ["--database", url.as_str()]));
        Ok(command)
    }

    /// The flags of [`Self::program`].
    pub(crate) fn flags(&self) -> Flags {
        Flags {
            config: Some(self.folder.path().join("shop.toml")),
            data_dir: Some(self.folder.path().join("data")),
            database: self.database.as_ref().map(Url::to_string),
            ..Flags::default()
        }
    }

    pub(crate) fn ops_server(&self) -> anyhow::Result<Command> {
        let mut command = self.program("ops")?;
        command.arg("--allow-refunds");
        Ok(command)
    }

    /// Imports `count` orders from the past year, and returns how many seconds that took.
    pub(crate) fn import_orders(&self, count: usize) -> anyhow::Result<f64> {
        let mut file = BufWriter::new(File::create(self.folder.path().join("orders.jsonl"))?);
        let now = Timestamp::now();
        for n in 0..count {
            let customer = n % (count / ORDERS_PER_CUSTOMER);
            let age = SignedDuration::from_secs((365 * 86_400 * (count - n) / count) as i64);
            let item = |n: usize| json!({ "sku": format!("p{}", n % 1_000), "name": title(n % 1_000), "qty": 1, "price": 20 });
            let order = json!({
                "id": n + 1, "customer": format!("Customer Number{customer}"), "email": format!("c{customer}@example.com"),
                "status": STATUSES[n / 3 % 5], "created": (now - age).to_string(), "currency": "USD", "total": 40,
                "items": [item(n), item(n / 7)], "payment": { "status": "paid" }, "tracking": format!("1Z{n}"),
            });
            writeln!(file, "{order}")?;
        }
        file.flush()?;
        Ok(finish(self.program("ops")?, &["import", "orders.jsonl"])?.1)
    }

    /// The ops server, called with a token that has every scope.
    pub(crate) async fn staff(&self) -> anyhow::Result<Mcp> {
        let create = [
            "token",
            "create",
            "--name",
            "bench",
            "--scopes",
            "orders,shipping,inventory,sales,refunds,pii",
        ];
        let (token, _) = finish(self.program("ops")?, &create)?;
        let mut server = Mcp::start(self.ops_server()?).await?;
        server.bearer = Some(token);
        Ok(server)
    }
}
