//! Plain BM25 over stemmed words, as tantivy scores it: the floor for relevance.

use async_trait::async_trait;
use frostem::Stemmer;
use tantivy::{
    Index, Searcher, TantivyDocument, Term,
    collector::TopDocs,
    doc,
    query::BooleanQuery,
    schema::{Field, STORED, Schema, TEXT, Value},
};

use super::{
    dataset::{DEPTH, Dataset},
    measure::Server,
};
use crate::process::Process;

pub(super) struct Bm25 {
    searcher: Searcher,
    stemmer: Stemmer,
    id: Field,
    words: Field,
}

fn stems(stemmer: Stemmer, text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| stemmer.stem(&word.to_lowercase()).into_owned()).collect()
}

impl Bm25 {
    pub(super) fn new(dataset: &Dataset) -> anyhow::Result<Self> {
        let mut schema = Schema::builder();
        let id = schema.add_text_field("id", STORED);
        let words = schema.add_text_field("words", TEXT);
        let index = Index::create_in_ram(schema.build());
        let stemmer = Stemmer::try_from_name(dataset.language())?;
        let mut writer = index.writer_with_num_threads(1, 256 << 20)?;
        for product in &dataset.products {
            let text = stems(stemmer, &product.text()).join(" ");
            writer.add_document(doc!(id => product.id.as_str(), words => text))?;
        }
        writer.commit()?;
        Ok(Self { searcher: index.reader()?.searcher(), stemmer, id, words })
    }
}

#[async_trait(?Send)]
impl Server for Bm25 {
    async fn search(&mut self, query: &str) -> anyhow::Result<Vec<String>> {
        let stems = stems(self.stemmer, query);
        let terms = stems.iter().map(|stem| Term::from_field_text(self.words, stem));
        let query = BooleanQuery::new_multiterms_query(terms.collect());
        let best = self.searcher.search(&query, &TopDocs::with_limit(DEPTH).order_by_score())?;
        let id_of = |(_, address)| {
            let document: TantivyDocument = self.searcher.doc(address)?;
            Ok(document.get_first(self.id).and_then(|id| id.as_str()).unwrap_or_default().into())
        };
        best.into_iter().map(id_of).collect()
    }

    fn process(&self) -> Option<&Process> {
        None
    }
}
