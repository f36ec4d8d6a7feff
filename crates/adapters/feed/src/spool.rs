//! Groups a file's records by product, wherever in the file they stand. They wait in a temporary
//! file, and memory holds 24 bytes for each.

use std::{
    collections::HashMap,
    io::{self, BufReader, BufWriter, Read, Seek, Write},
    marker::PhantomData,
};

use serde::{Serialize, de::DeserializeOwned};
use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::xxh3_64;

const BYTES_IN_MEMORY: usize = 4 << 20;
const MAX_RECORDS: usize = 10_000_000;
/// One product's records are in memory together.
const MAX_GROUP_BYTES: u64 = 64 << 20;

pub(crate) struct Spool<T> {
    file: BufWriter<SpooledTempFile>,
    slots: Vec<Slot>,
    aliases: HashMap<u64, u64>,
    buffer: Vec<u8>,
    records: PhantomData<T>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    group: u64,
    offset: u64,
    size: u64,
}

impl<T: Serialize + DeserializeOwned> Spool<T> {
    pub(crate) fn new() -> Self {
        Self {
            file: BufWriter::with_capacity(64 << 10, SpooledTempFile::new(BYTES_IN_MEMORY)),
            slots: Vec::new(),
            aliases: HashMap::new(),
            buffer: Vec::new(),
            records: PhantomData,
        }
    }

    /// A record with an empty key is a group by itself.
    pub(crate) fn push(&mut self, key: &str, record: &T) -> io::Result<()> {
        if self.slots.len() == MAX_RECORDS {
            return Err(io::Error::other(format!("it is over the limit of {MAX_RECORDS} rows")));
        }
        self.buffer.clear();
        postcard::to_io(record, &mut self.buffer).map_err(io::Error::other)?;
        self.file.write_all(&self.buffer)?;
        let offset = self.slots.last().map_or(0, |last| last.offset + last.size);
        let group = if key.is_empty() { offset } else { xxh3_64(key.as_bytes()) };
        self.slots.push(Slot { group, offset, size: self.buffer.len() as u64 });
        Ok(())
    }

    /// Makes the records under `alias` part of the group `key`.
    pub(crate) fn alias(&mut self, alias: &str, key: &str) {
        self.aliases.entry(xxh3_64(alias.as_bytes())).or_insert(xxh3_64(key.as_bytes()));
    }

    /// Gives `each` the records of one group after another, all in the file's order.
    pub(crate) fn drain(self, mut each: impl FnMut(Vec<T>) -> io::Result<()>) -> io::Result<()> {
        let Self { file, mut slots, aliases, mut buffer, .. } = self;
        for slot in &mut slots {
            slot.group = aliases.get(&slot.group).copied().unwrap_or(slot.group);
        }
        slots.sort_unstable();
        for group in slots.chunk_by_mut(|a, b| a.group == b.group) {
            let first = group[0].offset;
            for slot in group.iter_mut() {
                slot.group = first;
            }
        }
        slots.sort_unstable();

        let mut file = BufReader::new(file.into_inner().map_err(io::IntoInnerError::into_error)?);
        file.rewind()?;
        let mut position = 0;
        for group in slots.chunk_by(|a, b| a.group == b.group) {
            if group.iter().map(|slot| slot.size).sum::<u64>() > MAX_GROUP_BYTES {
                let limit = MAX_GROUP_BYTES >> 20;
                return Err(io::Error::other(format!("one product's rows are over {limit} MiB")));
            }
            let records = group.iter().map(|slot| {
                file.seek_relative(slot.offset.cast_signed() - position)?;
                position = (slot.offset + slot.size).cast_signed();
                buffer.resize(slot.size as usize, 0);
                file.read_exact(&mut buffer)?;
                postcard::from_bytes(&buffer).map_err(io::Error::other)
            });
            each(records.collect::<io::Result<_>>()?)?;
        }
        Ok(())
    }
}
