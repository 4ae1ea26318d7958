//! Who has claimed which bytes. No two objects overlap, and one that two classes claim is shared.

use std::ops::Range;

use crate::cache::error::{Decoded, ensure};
use crate::cache::layout::ArrayField;
use crate::cache::raw::{
    ARRAY_LENGTH, Address, Header, Object, Objects, SYMBOL_BODY, SYMBOL_LENGTH, WORD,
};
use crate::training::{MappedObject, ObjectKind, Shared};

/// In the table of words, any word of an object but its first.
const INSIDE: u32 = u32::MAX;
/// About so many bytes of the read-only region go with each object of a file.
const BYTES_PER_ENTRY: usize = 48;
/// With fewer objects of a kind, gaps after most of them prove nothing.
const TELLING_COUNT: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    /// A position in the census.
    Class(u32),
    Shared(Shared),
}

/// A value for each kind. A map would be searched for each of a million objects.
#[derive(Default)]
pub(crate) struct PerKind<T>([Option<(ObjectKind, T)>; ObjectKind::Padding as usize + 1]);

impl<T: Default> PerKind<T> {
    pub fn of(&mut self, kind: ObjectKind) -> &mut T {
        &mut self.0[kind as usize].get_or_insert_with(|| (kind, T::default())).1
    }

    pub fn into_pairs(self) -> impl Iterator<Item = (ObjectKind, T)> {
        self.0.into_iter().flatten()
    }
}

pub(crate) struct Ledger<'o, 'a> {
    pub objects: &'o Objects<'a>,
    /// Where the two regions of objects start.
    file_offsets: [u64; 2],
    /// For each word of each: 0 if it is free, or the number of the entry that starts there, from 1.
    words: [Vec<u32>; 2],
    entries: Vec<(MappedObject, Owner)>,
}

impl<'o, 'a> Ledger<'o, 'a> {
    pub fn new(objects: &'o Objects<'a>, header: &Header) -> Self {
        Self {
            objects,
            file_offsets: [0, 1].map(|region| header.regions[region].file_offset),
            words: objects.memory.regions.map(|(_, bytes)| vec![0; bytes.len() / WORD]),
            entries: Vec::with_capacity(objects.memory.regions[1].1.len() / BYTES_PER_ENTRY),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (MappedObject, Owner)> {
        self.entries.iter().copied()
    }

    /// For what lies outside the two regions.
    pub fn push(&mut self, object: MappedObject, owner: Owner) {
        self.entries.push((object, owner));
    }

    /// The region that could hold an address, and the word in it.
    #[inline]
    fn place(&self, address: Address) -> (usize, usize) {
        let regions = &self.objects.memory.regions;
        let region = usize::from(address >= regions[1].0);
        (
            region,
            (address.0.wrapping_sub(regions[region].0.0) / WORD as u64)
                .try_into()
                .unwrap_or(usize::MAX),
        )
    }

    #[inline]
    fn entry_at(&self, address: Address) -> Option<usize> {
        let (region, word) = self.place(address);
        let number = *self.words[region].get(word)?;
        (number != 0 && number != INSIDE).then(|| number as usize - 1)
    }

    pub fn is_claimed(&self, address: Address) -> bool {
        self.entry_at(address).is_some()
    }

    /// The owner of the object at an address, if one of this kind was claimed there.
    pub fn owner_of(&self, address: Address, kind: ObjectKind) -> Option<Owner> {
        let (object, owner) = self.entries[self.entry_at(address)?];
        (object.kind == kind).then_some(owner)
    }

    /// Returns whether the object is new. `bytes` is asked only then, and is rounded up to words.
    #[inline]
    pub fn claim(
        &mut self,
        address: Address,
        kind: ObjectKind,
        owner: Owner,
        bytes: impl FnOnce() -> Decoded<usize>,
    ) -> Decoded<bool> {
        if let Some(entry) = self.entry_at(address) {
            let (object, earlier) = &mut self.entries[entry];
            ensure!(
                object.kind == kind,
                TwoKinds(address.0, object.kind.to_string(), kind.to_string())
            );
            if *earlier != owner && matches!(earlier, Owner::Class(_)) {
                *earlier = Owner::Shared(if kind == ObjectKind::Symbol {
                    Shared::Symbols
                } else {
                    Shared::Arrays
                });
            }
            return Ok(false);
        }
        let (region, first) = self.place(address);
        let words = first..first.saturating_add(bytes()?.div_ceil(WORD).max(1));
        let is_free = self.words[region]
            .get(words.clone())
            .is_some_and(|it| it.iter().all(|&word| word == 0));
        ensure!(
            is_free && address.0.is_multiple_of(WORD as u64),
            Overlap(address.0, kind.to_string())
        );
        self.take(region, words, kind, owner);
        Ok(true)
    }

    fn take(&mut self, region: usize, words: Range<usize>, kind: ObjectKind, owner: Owner) {
        let file_offset = self.file_offsets[region] + (words.start * WORD) as u64;
        self.push(MappedObject { file_offset, bytes: (words.len() * WORD) as u64, kind }, owner);
        self.words[region][words.clone()].fill(INSIDE);
        self.words[region][words.start] = self.entries.len() as u32;
    }

    /// Claims the free words from an address on, up to `most` bytes.
    pub fn claim_free(&mut self, address: Address, most: usize, kind: ObjectKind, owner: Owner) {
        let (region, first) = self.place(address);
        let rest = self.words[region].get(first..).unwrap_or_default();
        let count = rest.iter().take(most.div_ceil(WORD)).take_while(|&&word| word == 0).count();
        if count > 0 {
            self.take(region, first..first + count, kind, owner);
        }
    }

    /// Claims the gap before an address, if it is all zeros and under `alignment` bytes.
    pub fn claim_padding(&mut self, address: Address, alignment: usize) {
        let (region, end) = self.place(address);
        let before = self.words[region].get(..end).unwrap_or_default();
        let count =
            before.iter().rev().take(alignment / WORD).take_while(|&&word| word == 0).count();
        let (_, bytes) = self.objects.memory.regions[region];
        if (1..alignment / WORD).contains(&count)
            && bytes[(end - count) * WORD..end * WORD].iter().all(|&byte| byte == 0)
        {
            self.take(
                region,
                end - count..end,
                ObjectKind::Padding,
                Owner::Shared(Shared::Padding),
            );
        }
    }

    #[inline]
    pub fn claim_symbol(&mut self, address: Address, owner: Owner) -> Decoded<()> {
        let memory = &self.objects.memory;
        let bytes =
            || Ok(SYMBOL_BODY + usize::from(memory.object(address, "Symbol")?.u16(SYMBOL_LENGTH)?));
        self.claim(address, ObjectKind::Symbol, owner, bytes).map(drop)
    }

    /// Claims the array that a field points to, if any. Returns whether it is new.
    pub fn claim_array(
        &mut self,
        holder: Object<'_>,
        ArrayField(field, element): ArrayField,
        owner: Owner,
    ) -> Decoded<bool> {
        holder
            .nullable(field)?
            .map_or(Ok(false), |address| self.claim_array_at(address, element, owner))
    }

    pub fn claim_array_at(&mut self, address: Address, element: u8, owner: Owner) -> Decoded<bool> {
        let kind = match element {
            1 => ObjectKind::TypeArrayU1,
            2 => ObjectKind::TypeArrayU2,
            4 => ObjectKind::TypeArrayU4,
            8 => ObjectKind::TypeArrayU8,
            _ => ObjectKind::TypeArrayOther,
        };
        let (memory, element) = (&self.objects.memory, usize::from(element));
        // The struct has room for one element, even if the array is empty.
        let head = if element < WORD { WORD } else { WORD + element };
        let bytes = || {
            let length = memory.object(address, "Array")?.u32(ARRAY_LENGTH)? as usize;
            Ok(length.saturating_sub(1).saturating_mul(element).saturating_add(head))
        };
        self.claim(address, kind, owner, bytes)
    }

    /// Objects lie end to end, so a size that is too small shows as a gap after most of a kind.
    pub fn require_no_gaps(&self) -> Decoded<()> {
        let mut gaps_and_counts = PerKind::<(usize, usize)>::default();
        for (object, _) in self.entries.iter().filter(|(object, _)| object.kind.is_metadata()) {
            let (gaps, count) = gaps_and_counts.of(object.kind);
            *gaps += usize::from(self.is_free(object.file_offset + object.bytes));
            *count += 1;
        }
        for (kind, (gaps, count)) in gaps_and_counts.into_pairs() {
            ensure!(count < TELLING_COUNT || 4 * gaps <= 3 * count, Gaps(kind.to_string()));
        }
        Ok(())
    }

    fn is_free(&self, file_offset: u64) -> bool {
        let mut regions = self.file_offsets.iter().zip(&self.words);
        regions.any(|(start, words)| {
            words.get(file_offset.wrapping_sub(*start) as usize / WORD) == Some(&0)
        })
    }
}
