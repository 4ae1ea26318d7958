//! HotSpot's compact hash tables, read as plain lists of their values or searched by a hash.

use std::io::Cursor;

use binrw::BinRead;

use super::budget::Budget;
use super::memory::{Address, Memory, Offset};
use crate::cache::error::{Decoded, ensure, misfit};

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

    pub fn is_empty(&self) -> bool {
        self.entry_count == 0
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

    pub fn index<'a>(&self, memory: &Memory<'a>) -> Decoded<Index<'a>> {
        let numbers = |offset, what, count: u32| {
            let object = memory.object(memory.resolve(offset), what)?;
            Decoded::Ok(object.bytes(0, (count as usize).saturating_mul(4))?.as_chunks::<4>().0)
        };
        let buckets =
            numbers(self.buckets, "hash table's buckets", self.bucket_count.saturating_add(1))?;
        let count = buckets.last().map_or(0, first_entry);
        Ok(Index { buckets, entries: numbers(self.entries, "hash table's entries", count)? })
    }

    /// In address order, in which a walk touches each page once.
    pub fn values(&self, memory: &Memory<'_>) -> Decoded<Vec<Address>> {
        if self.entry_count == 0 {
            return Ok(Vec::new());
        }
        let index = self.index(memory)?;
        let mut values = Vec::with_capacity(index.entries.len());
        for bucket in 0..index.bucket_count() {
            values.extend(index.bucket(bucket)?.map(|(_, value)| memory.resolve(value)));
        }
        let (found, stated) = (values.len(), self.entry_count);
        ensure!(found == stated as usize, TableCount { found, stated });
        values.sort_unstable();
        ensure!(values.is_sorted_by(|a, b| a < b), ListedTwice);
        Ok(values)
    }
}

type Number = [u8; 4];

/// The two arrays of a table. The last bucket only marks where the entries end.
pub(crate) struct Index<'a> {
    buckets: &'a [Number],
    entries: &'a [Number],
}

impl Index<'_> {
    fn bucket_count(&self) -> usize {
        self.buckets.len() - 1
    }

    /// Its values, each with its hash. A value that is alone in its bucket has none.
    fn bucket(&self, at: usize) -> Decoded<impl ExactSizeIterator<Item = (Option<u32>, Offset)>> {
        let [bucket, next] = [&self.buckets[at], &self.buckets[at + 1]];
        // A bucket must end where the next starts, so no entry is walked twice.
        let held = self.entries.get(first_entry(bucket) as usize..first_entry(next) as usize);
        let entries = match (u32::from_le_bytes(*bucket) >> INDEX_BITS, held) {
            (LONE_VALUE, Some(lone @ [_])) => lone.chunks_exact(1),
            (PAIRS, Some(pairs)) if pairs.len() % 2 == 0 => pairs.chunks_exact(2),
            _ => return Err(misfit!(BadBucket(u32::from_le_bytes(*bucket)))),
        };
        Ok(entries.map(|entry| {
            let hash = (entry.len() == 2).then(|| u32::from_le_bytes(entry[0]));
            (hash, Offset(u32::from_le_bytes(entry[entry.len() - 1]).into()))
        }))
    }

    /// The values that may have this hash.
    pub fn candidates(
        &self,
        hash: u32,
        memory: &Memory<'_>,
        budget: &Budget,
    ) -> Decoded<impl Iterator<Item = Address>> {
        let at = (hash as usize).checked_rem(self.bucket_count());
        let bucket = self.bucket(at.ok_or_else(|| misfit!(TableCut))?)?;
        budget.decode(bucket.len())?;
        let matching = bucket.filter(move |(stored, _)| stored.is_none_or(|it| it == hash));
        Ok(matching.map(|(_, value)| memory.resolve(value)))
    }
}

fn first_entry(bucket: &Number) -> u32 {
    u32::from_le_bytes(*bucket) & ((1 << INDEX_BITS) - 1)
}
