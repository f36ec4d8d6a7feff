//! Search by keywords and meaning in a very large catalog.

use std::{sync::Arc, time::Instant};

use async_trait::async_trait;
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use serde_json::{Value, json};
use shopwright_domain::ports::{EmbedError, Embedder};
use shopwright_embeddings::LocalEmbedder;

use crate::{
    generated::{BRANDS, Generated, TITLES, scattered, title},
    library,
    mcp::{Mcp, finish},
    timing::{percentile, timed},
};

const SEARCHES: usize = 400;
/// Per dimension. It leaves a cosine of about 0.85 to the vector that it is added to.
const NOISE: f32 = 0.055;
/// No product has these words, so the encoder runs.
const PARAPHRASES: [&str; 5] =
    ["illumination", "somewhere to sit", "chronometer", "crockery", "flower holder"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The catalogs' numbers of products
    #[arg(default_values_t = [100_000, 1_000_000])]
    products: Vec<usize>,
}

/// Stands in for the model, which would take hours: a product gets the real vector of the three
/// words that its title starts with, plus noise.
struct Generator {
    model: LocalEmbedder,
    titles: Vec<(String, Vec<f32>)>,
}

#[async_trait]
impl Embedder for Generator {
    fn model(&self) -> &str {
        self.model.model()
    }

    async fn prepare(&self) -> Result<(), EmbedError> {
        Ok(())
    }

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>, EmbedError> {
        self.model.embed_query(text).await
    }

    async fn embed_all(&self, texts: Vec<String>) -> Result<Vec<Vec<f32>>, EmbedError> {
        let mut vectors = Vec::new();
        for text in texts {
            let name = text.split_once(' ').map_or("", |(_brand, name)| name);
            vectors.push(match self.titles.iter().find(|(title, _)| name.starts_with(title)) {
                Some((_, vector)) => {
                    let mut random =
                        SmallRng::seed_from_u64(xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
                    vector.iter().map(|it| it + random.random_range(-NOISE..NOISE)).collect()
                }
                None => self.model.embed_query(&text).await?,
            });
        }
        Ok(vectors)
    }
}

async fn generate_vectors(store: &Generated) -> anyhow::Result<()> {
    let model = library::local_model().await?;
    let titles = Vec::from_iter((0..TITLES).map(title));
    let vectors = model.embed_all(titles.clone()).await?;
    let generator = Generator { model, titles: titles.into_iter().zip(vectors).collect() };
    let shop = library::open(&store.flags(), Some(Arc::new(generator))).await?;
    shop.search_copy().embed_missing(&drop).await?;
    Ok(())
}

pub(crate) async fn run(options: Options) -> anyhow::Result<()> {
    println!(
        "| Products | Common words | One brand in {BRANDS} | By meaning | By meaning, one brand | Browsing by price | Memory, MB | Restart, ms |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for products in options.products {
        let store = Generated::new(products)?;
        finish(store.program("shopper")?, &["sync"])?;
        library::on_own_runtime(async || generate_vectors(&store).await)?;
        let mut command = store.program("shopper")?;
        let started = Instant::now();
        command.env("SHOPWRIGHT_SEARCH__EMBEDDINGS", "local");
        let server = Mcp::start(command).await?;
        let token = server.first_answer("oak table").await?["sessionToken"].clone();
        let restart = started.elapsed().as_millis();
        server.process.wait_until_idle().await?;

        let words = |run| title(scattered(run, TITLES));
        let brand = |run| format!("Maker{}", run % BRANDS);
        let paraphrase = |run| PARAPHRASES[run % 5];
        let kinds: [&dyn Fn(usize) -> Value; 5] = [
            &|run| json!({ "query": words(run) }),
            &|run| json!({ "query": words(run), "brand": brand(run) }),
            &|run| json!({ "query": paraphrase(run) }),
            &|run| json!({ "query": paraphrase(run), "brand": brand(run) }),
            &|run| json!({ "sort": "price_asc", "offset": run }),
        ];
        let mut cells = String::new();
        for arguments in kinds {
            let search = async |run| {
                let mut arguments = arguments(run);
                arguments["sessionToken"] = token.clone();
                let reply = server.call("catalog_search_products", arguments).await?;
                anyhow::ensure!(reply["mode"] == "hybrid", "a search went by keywords only");
                Ok(())
            };
            let latencies = timed(SEARCHES, search).await?;
            cells += &format!(
                "{:.1} / {:.1} | ",
                percentile(&latencies, 50),
                percentile(&latencies, 99)
            );
        }
        println!("| {products} | {cells}{:.0} | {restart} |", server.process.resident_mb()?);
    }
    Ok(())
}
