//! The one way to get at an object's bytes: by address, within bounds.

use super::header::Header;
use crate::cache::error::{Decoded, Misfit, ObjectId, ensure, misfit};
use crate::cache::layout::Field;

pub(crate) const WORD: usize = 8;
/// That of a hash table's arrays. Other objects start on a word.
const MIN_ALIGNMENT: u64 = 4;

/// A pointer, valid as if the file were mapped at the base address that it asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Address(pub u64);

/// A distance from the base address, in the layout's unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Offset(pub u64);

/// The regions that hold objects, in the order of their addresses.
#[derive(Clone)]
pub(crate) struct Memory<'a> {
    pub base: Address,
    pub offset_unit: u8,
    pub regions: [(Address, &'a [u8]); 2],
}

impl<'a> Memory<'a> {
    pub fn new(file: &'a [u8], header: &Header, base: Address, offset_unit: u8) -> Decoded<Self> {
        let region = |index: usize| {
            let region = header.regions.get(index)?;
            Some((Address(base.0.checked_add(region.mapping_offset)?), region.bytes(file)?))
        };
        let (Some(writable), Some(read_only)) = (region(0), region(1)) else {
            return Err(misfit!(NoPlaceForRegions(base.0)));
        };
        Ok(Self { base, offset_unit, regions: [writable, read_only] })
    }

    pub fn resolve(&self, offset: Offset) -> Address {
        Address(self.base.0.saturating_add(offset.0.saturating_mul(self.offset_unit.into())))
    }

    pub fn holds(&self, address: Address) -> bool {
        let (bytes, distance) = self.nearest_region(address);
        distance < bytes.len()
    }

    /// The word at an address, or any word if there is none. Clamping, unlike a test, lets the
    /// CPU run ahead to the next load.
    #[inline]
    pub fn peek(&self, address: Address) -> u64 {
        let (bytes, distance) = self.nearest_region(address);
        let word = bytes[distance.min(bytes.len().saturating_sub(WORD))..].first_chunk();
        word.map_or(0, |&word| u64::from_le_bytes(word))
    }

    /// The only region that could hold an address, and how far into it that would be.
    #[inline]
    fn nearest_region(&self, address: Address) -> (&'a [u8], usize) {
        let (start, bytes) = self.regions[usize::from(address >= self.regions[1].0)];
        (bytes, address.0.wrapping_sub(start.0).try_into().unwrap_or(usize::MAX))
    }

    /// `what` names the object in errors.
    #[inline]
    pub fn object(&self, address: Address, what: &'static str) -> Decoded<Object<'a>> {
        let (bytes, distance) = self.nearest_region(address);
        let rest = bytes.get(distance..).unwrap_or_default();
        ensure!(
            !rest.is_empty() && address.0.is_multiple_of(MIN_ALIGNMENT),
            NoObject(ObjectId { what, address: address.0 })
        );
        Ok(Object { address, what, rest })
    }
}

/// An object whose size is not known: reads are bounded by the end of its region.
#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    pub address: Address,
    what: &'static str,
    rest: &'a [u8],
}

impl<'a> Object<'a> {
    /// An entry of the array at an address. Reads are bounded by the entry's end.
    pub fn within(address: Address, what: &'static str, entry: &'a [u8]) -> Self {
        Self { address, what, rest: entry }
    }

    #[inline]
    pub fn bytes(&self, start: usize, length: usize) -> Decoded<&'a [u8]> {
        let bytes = self.rest.get(start..).and_then(|rest| rest.get(..length));
        let bytes = bytes.ok_or_else(|| self.overrun(start, length))?;
        #[cfg(any(test, fuzzing))]
        super::trace::note(self.what, start, bytes);
        Ok(bytes)
    }

    #[cold]
    fn overrun(&self, start: usize, length: usize) -> Box<Misfit> {
        misfit!(Overrun { object: self.id(), start, length })
    }

    pub fn id(&self) -> ObjectId {
        ObjectId { what: self.what, address: self.address.0 }
    }

    /// Whether one of its first words points at an address.
    pub fn points_at(&self, target: Address) -> bool {
        self.rest.as_chunks().0.iter().take(8).any(|word| *word == target.0.to_le_bytes())
    }

    /// For searching a sequence that ends with a mark.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[inline]
    fn fixed<const N: usize>(&self, field: Field) -> Decoded<[u8; N]> {
        // An open field is odd too.
        ensure!(
            usize::from(field).is_multiple_of(N),
            Unaligned { object: self.id(), field: field.0, size: N }
        );
        let mut value = [0; N];
        value.copy_from_slice(self.bytes(field.0.into(), N)?);
        Ok(value)
    }

    #[inline]
    pub fn u16(&self, field: Field) -> Decoded<u16> {
        self.fixed(field).map(u16::from_le_bytes)
    }

    #[inline]
    pub fn u32(&self, field: Field) -> Decoded<u32> {
        self.fixed(field).map(u32::from_le_bytes)
    }

    pub fn word(&self, field: Field) -> Decoded<u64> {
        self.fixed(field).map(u64::from_le_bytes)
    }

    #[inline]
    pub fn nullable(&self, field: Field) -> Decoded<Option<Address>> {
        self.fixed(field).map(non_null)
    }

    #[inline]
    pub fn pointer(&self, field: Field) -> Decoded<Address> {
        self.nullable(field)?.ok_or_else(|| misfit!(Null { object: self.id(), field: field.0 }))
    }
}

pub(crate) fn non_null(word: [u8; WORD]) -> Option<Address> {
    Some(Address(u64::from_le_bytes(word))).filter(|address| address.0 != 0)
}
