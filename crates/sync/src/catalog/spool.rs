//! Sets the changed products of a pass aside until all of the catalog has been read.

use std::{
    collections::VecDeque,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
};

use shopwright_storage::ChangedProduct;
use tempfile::SpooledTempFile;

const BYTES_IN_MEMORY: usize = 8 << 20;
const RUN_BYTES: usize = 32 << 20;

pub(super) struct Spool {
    file: BufWriter<SpooledTempFile>,
    /// The size of each batch that has not been taken out yet, and where the first starts.
    batch_sizes: VecDeque<usize>,
    first_batch: u64,
}

impl Spool {
    pub(super) fn new() -> Self {
        let file = BufWriter::new(SpooledTempFile::new(BYTES_IN_MEMORY));
        Self { file, batch_sizes: VecDeque::new(), first_batch: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.batch_sizes.is_empty()
    }

    pub(super) fn add(&mut self, batch: &[ChangedProduct]) -> io::Result<()> {
        if !batch.is_empty() {
            let bytes = postcard::to_stdvec(batch).map_err(io::Error::other)?;
            self.file.write_all(&bytes)?;
            self.batch_sizes.push_back(bytes.len());
        }
        Ok(())
    }

    /// Takes out the next products, by id. Ids are hashes, so in the order of the catalog each
    /// transaction would rewrite pages all over the database's indexes.
    pub(super) fn sorted_run(&mut self) -> io::Result<Vec<ChangedProduct>> {
        self.file.seek(SeekFrom::Start(self.first_batch))?;
        let mut run = Vec::new();
        let mut taken = 0;
        while taken < RUN_BYTES
            && let Some(size) = self.batch_sizes.pop_front()
        {
            let mut bytes = vec![0; size];
            self.file.get_mut().read_exact(&mut bytes)?;
            run.extend(postcard::from_bytes::<Vec<_>>(&bytes).map_err(io::Error::other)?);
            taken += size;
        }
        self.first_batch += taken as u64;
        run.sort_unstable_by_key(ChangedProduct::id);
        Ok(run)
    }
}
