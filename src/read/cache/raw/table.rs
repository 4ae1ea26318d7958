//! HotSpot's compact hash tables, read as plain lists of their values.

use std::io::Cursor;

use binrw::BinRead;

use super::memory::{Address, Memory, Offset};
use crate::error::{Decoded, ensure, misfit};

const INDEX_BITS: u32 = 30;
const PAIRS: u32 = 0;
const LONE_VALUE: u32 = 1;
const END_MARK: u32 = 3;

#[derive(Clone, BinRead)]
#[br(little)]
pub(crate) struct Table {
    #[br(pad_after = 4)]
    entry_count: u32,
    #[br(pad_after = 4)]
    bucket_count: u32,
    #[br(map = Offset)]
    buckets: Offset,
    #[br(map = Offset)]
    entries: Offset,
}

impl Table {
    pub const WORDS: usize = 4;

    pub fn from_words(words: &[u8]) -> Decoded<Self> {
        Self::read(&mut Cursor::new(words)).map_err(|_| misfit!(TableCut))
    }

    /// Where its buckets and its entries lie, and their bytes. `None` unless it has the shape of a table.
    pub fn arrays(&self, memory: &Memory<'_>) -> Option<[(Address, usize); 2]> {
        let buckets = memory.object(memory.resolve(self.buckets), "hash table's buckets").ok()?;
        let last = (self.bucket_count as usize).checked_mul(4)?;
        let end = u32::from_le_bytes(*buckets.bytes(last, 4).ok()?.first_chunk()?);
        let numbers = end & ((1 << INDEX_BITS) - 1);
        let (entries, count) = (memory.resolve(self.entries), self.entry_count);
        // The entries follow the buckets, after at most a length and some padding.
        let gap = entries.0.checked_sub(buckets.address.0 + last as u64)?;
        (end >> INDEX_BITS == END_MARK
            && (count..=count.saturating_mul(2)).contains(&numbers)
            && gap <= 16)
            .then_some([(buckets.address, last + 4), (entries, 4 * numbers as usize)])
    }

    /// In address order, in which a walk touches each page once.
    pub fn values(&self, memory: &Memory<'_>) -> Decoded<Vec<Address>> {
        if self.entry_count == 0 {
            return Ok(Vec::new());
        }
        let numbers = |offset, what, count: u32| {
            let object = memory.object(memory.resolve(offset), what)?;
            Decoded::Ok(object.bytes(0, (count as usize).saturating_mul(4))?.as_chunks::<4>().0)
        };
        let index = |bucket: &[u8; 4]| u32::from_le_bytes(*bucket) & ((1 << INDEX_BITS) - 1);
        let buckets =
            numbers(self.buckets, "hash table's buckets", self.bucket_count.saturating_add(1))?;
        let entries =
            numbers(self.entries, "hash table's entries", buckets.last().map_or(0, index))?;

        let mut values = Vec::with_capacity(entries.len());
        let value = |entry: &[u8; 4]| memory.resolve(Offset(u32::from_le_bytes(*entry).into()));
        for (bucket, next) in buckets.iter().zip(&buckets[1..]) {
            // A bucket must end where the next starts, so no entry is walked twice.
            let held = entries.get(index(bucket) as usize..index(next) as usize);
            match (u32::from_le_bytes(*bucket) >> INDEX_BITS, held) {
                (LONE_VALUE, Some([lone])) => values.push(value(lone)),
                (PAIRS, Some(pairs)) if pairs.len() % 2 == 0 => {
                    values.extend(pairs.iter().skip(1).step_by(2).map(value));
                }
                _ => {
                    return Err(misfit!(BadBucket(u32::from_le_bytes(*bucket))));
                }
            }
        }
        let (found, stated) = (values.len(), self.entry_count);
        ensure!(found == stated as usize, TableCount { found, stated });
        values.sort_unstable();
        ensure!(values.is_sorted_by(|a, b| a < b), ListedTwice);
        Ok(values)
    }
}
