//! Turns products into an index.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use shopwright_domain::Product;
use tantivy::{IndexWriter, TantivyDocument, merge_policy::NoMergePolicy};

use super::{
    Field, Index, IndexError, Listings, TABLES_FILE, Tables,
    analysis::{analyse, reading_for},
    keywords,
    vocabulary::WordCounts,
};
use crate::files;

const WRITER_MEMORY: usize = 128 << 20;

/// Builds an [`Index`] from products that arrive in batches.
pub struct IndexBuilder {
    postings: tantivy::Index,
    writer: IndexWriter,
    folder: Option<PathBuf>,
    listings: Listings,
    words: WordCounts,
}

impl IndexBuilder {
    /// For an index that lives as long as the process.
    pub fn in_memory() -> Result<Self, IndexError> {
        Self::new(tantivy::Index::create_in_ram(keywords::schema()), None)
    }

    /// For an index that [`Index::open`] can read later. `folder` must exist and be empty.
    pub fn in_folder(folder: &Path) -> Result<Self, IndexError> {
        Self::new(tantivy::Index::create_in_dir(folder, keywords::schema())?, Some(folder.into()))
    }

    fn new(postings: tantivy::Index, folder: Option<PathBuf>) -> Result<Self, IndexError> {
        // One thread and no merges keep the documents in the order of the listings.
        let writer = postings.writer_with_num_threads(1, WRITER_MEMORY)?;
        writer.set_merge_policy(Box::new(NoMergePolicy));
        Ok(Self {
            postings,
            writer,
            folder,
            listings: Listings::default(),
            words: WordCounts::default(),
        })
    }

    /// Adds `products`. A store's language is told from the first batch that has any of its own.
    pub fn add(&mut self, products: &[Product]) -> Result<(), IndexError> {
        let row_field = self.postings.schema().get_field(keywords::ROW)?;
        for product in products {
            let reading = reading_for(product, products, &mut self.listings);
            let mut document = TantivyDocument::new();
            document.add_u64(row_field, self.listings.rows.len() as u64);
            let terms = analyse(product, reading, &mut self.listings, &mut self.words)?;
            for (field, terms) in Field::ALL.into_iter().zip(terms.0) {
                document.add_text(field.in_schema(), terms);
            }
            self.writer.add_document(document)?;
        }
        Ok(())
    }

    /// Completes the index, on disk too if it has a folder.
    pub fn finish(mut self) -> Result<Index, IndexError> {
        self.writer.commit()?;
        self.writer.wait_merging_threads()?;
        self.listings.sort_ids();
        let mut tables =
            Tables { listings: self.listings, vocabulary: self.words.into_vocabulary() };
        if let Some(folder) = &self.folder {
            fs::write(
                folder.join(TABLES_FILE),
                postcard::to_stdvec(&tables).map_err(io::Error::other)?,
            )?;
            tables.listings.save_rows(folder)?;
            files::seal(folder)?;
            tables.listings.map_texts(folder)?;
        }
        Index::new(&self.postings, tables)
    }
}
