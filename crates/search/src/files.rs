//! The files of an index: read without copying where they are large, and checked for damage.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufReader, BufWriter, Read, Write},
    ops::Range,
    path::Path,
};

use tantivy::directory::{Directory, MmapDirectory, OwnedBytes};
use xxhash_rust::xxh3::Xxh3Default;

const CHECKSUMS_FILE: &str = "checksums";
/// Small enough to stay in the CPU's cache between reading and hashing.
const BUFFER_BYTES: usize = 256 << 10;

/// Bytes that start with a part of a mapped file, and grow in memory.
#[derive(Debug, Clone)]
pub(crate) struct Blob {
    mapped: OwnedBytes,
    appended: Vec<u8>,
}

impl Default for Blob {
    fn default() -> Self {
        Self { mapped: OwnedBytes::empty(), appended: Vec::new() }
    }
}

impl Blob {
    pub(crate) fn map(folder: &Path, name: &str) -> io::Result<Self> {
        let directory = MmapDirectory::open(folder).map_err(io::Error::other)?;
        let file = directory.open_read(Path::new(name)).map_err(io::Error::other)?;
        Ok(Self { mapped: file.read_bytes()?, appended: Vec::new() })
    }

    pub(crate) fn len(&self) -> usize {
        self.mapped.len() + self.appended.len()
    }

    pub(crate) fn append(&mut self, bytes: &[u8]) {
        self.appended.extend_from_slice(bytes);
    }

    pub(crate) fn grow_to(&mut self, len: usize) {
        self.appended.resize(len.max(self.len()) - self.mapped.len(), 0);
    }

    /// Empty if `range` is not all in the one part or all in the other.
    #[inline(always)]
    pub(crate) fn get(&self, range: Range<usize>) -> &[u8] {
        let part = match range.start.checked_sub(self.mapped.len()) {
            None => self.mapped.get(range),
            Some(start) => self.appended.get(start..start + range.len()),
        };
        part.unwrap_or_default()
    }

    /// `None` for bytes of the file, which never change.
    pub(crate) fn get_mut(&mut self, range: Range<usize>) -> Option<&mut [u8]> {
        let start = range.start.checked_sub(self.mapped.len())?;
        self.appended.get_mut(start..start + range.len())
    }

    /// Writes the first `len` bytes.
    pub(crate) fn save(&self, path: &Path, len: usize) -> io::Result<()> {
        let mut bytes = self.mapped.as_slice().chain(self.appended.as_slice()).take(len as u64);
        let mut file = BufWriter::with_capacity(BUFFER_BYTES, File::create(path)?);
        io::copy(&mut bytes, &mut file)?;
        file.flush()
    }
}

pub(crate) fn save_array<T: bytemuck::Pod>(path: &Path, items: &[T]) -> io::Result<()> {
    fs::write(path, bytemuck::cast_slice(items))
}

/// The array is for this machine alone, in its byte order.
pub(crate) fn read_array<T: bytemuck::Pod>(path: &Path) -> io::Result<Vec<T>> {
    let mut file = File::open(path)?;
    let count = file.metadata()?.len() as usize / size_of::<T>();
    let mut items = bytemuck::zeroed_vec(count);
    file.read_exact(bytemuck::cast_slice_mut(&mut items))?;
    Ok(items)
}

/// Records the checksum of every file in `folder`, once all are written.
pub(crate) fn seal(folder: &Path) -> io::Result<()> {
    let mut checksums = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // tantivy's lock files come and go.
        if !name.ends_with(".lock") {
            checksums.insert(name, checksum(&entry.path())?);
        }
    }
    fs::write(
        folder.join(CHECKSUMS_FILE),
        postcard::to_stdvec(&checksums).map_err(io::Error::other)?,
    )
}

/// Fails unless every file is as [`seal`] found it.
pub(crate) fn verify(folder: &Path) -> io::Result<()> {
    let recorded = fs::read(folder.join(CHECKSUMS_FILE))?;
    let recorded: BTreeMap<String, u64> =
        postcard::from_bytes(&recorded).map_err(|_| damaged(CHECKSUMS_FILE))?;
    if recorded.is_empty() {
        return Err(damaged(CHECKSUMS_FILE));
    }
    for (name, expected) in recorded {
        if checksum(&folder.join(&name))? != expected {
            return Err(damaged(&name));
        }
    }
    Ok(())
}

fn damaged(name: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("{name} is damaged"))
}

fn checksum(path: &Path) -> io::Result<u64> {
    let mut hasher = Xxh3Default::new();
    io::copy(&mut BufReader::with_capacity(BUFFER_BYTES, File::open(path)?), &mut hasher)?;
    Ok(hasher.digest())
}
