//! The one way to get at an object's bytes: by address, within bounds.

use std::fmt;

use super::error::{Misfit, Result, ensure, misfit};
use super::header::Header;
use super::layout::Field;

pub(super) const WORD: usize = 8;
/// That of a hash table's arrays. Other objects start on a word.
const MIN_ALIGNMENT: u64 = 4;

/// A pointer, valid as if the file were mapped at the base address that it asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Address(pub u64);

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

/// A distance from the base address, in the layout's unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Offset(pub u64);

/// The regions that hold objects, in the order of their addresses.
#[derive(Clone)]
pub(super) struct Memory<'a> {
    pub base: Address,
    pub offset_unit: u8,
    pub regions: [(Address, &'a [u8]); 2],
}

impl<'a> Memory<'a> {
    pub fn new(file: &'a [u8], header: &Header, base: Address, offset_unit: u8) -> Result<Self> {
        let region = |index: usize| {
            let region = header.regions.get(index)?;
            Some((Address(base.0.checked_add(region.mapping_offset)?), region.bytes(file)?))
        };
        let (Some(writable), Some(read_only)) = (region(0), region(1)) else {
            return Err(misfit!("the first two regions have no place at the base address {base}"));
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
    pub fn object(&self, address: Address, what: &'static str) -> Result<Object<'a>> {
        let (bytes, distance) = self.nearest_region(address);
        let rest = bytes.get(distance..).unwrap_or_default();
        ensure!(
            !rest.is_empty() && address.0.is_multiple_of(MIN_ALIGNMENT),
            "{address} should lead to a {what}, and is no address of an object"
        );
        Ok(Object { address, what, rest })
    }
}

/// An object whose size is not known: reads are bounded by the end of its region.
#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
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
    pub fn bytes(&self, start: usize, length: usize) -> Result<&'a [u8]> {
        let bytes = self.rest.get(start..).and_then(|rest| rest.get(..length));
        let bytes = bytes.ok_or_else(|| self.overrun(start, length))?;
        #[cfg(any(test, fuzzing))]
        super::trace::note(self.what, start, bytes);
        Ok(bytes)
    }

    #[cold]
    fn overrun(&self, start: usize, length: usize) -> Misfit {
        misfit!("{length} bytes at {start} in {self} run past the end of the region")
    }

    /// For searching a sequence that ends with a mark.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[inline]
    fn fixed<const N: usize>(&self, field: Field) -> Result<[u8; N]> {
        // An open field is odd too.
        ensure!(
            usize::from(field).is_multiple_of(N),
            "{self} can have no field of {N} bytes at {}",
            field.0
        );
        let mut value = [0; N];
        value.copy_from_slice(self.bytes(field.0.into(), N)?);
        Ok(value)
    }

    #[inline]
    pub fn u16(&self, field: Field) -> Result<u16> {
        self.fixed(field).map(u16::from_le_bytes)
    }

    #[inline]
    pub fn u32(&self, field: Field) -> Result<u32> {
        self.fixed(field).map(u32::from_le_bytes)
    }

    pub fn word(&self, field: Field) -> Result<u64> {
        self.fixed(field).map(u64::from_le_bytes)
    }

    #[inline]
    pub fn nullable(&self, field: Field) -> Result<Option<Address>> {
        self.fixed(field).map(pointer)
    }

    #[inline]
    pub fn pointer(&self, field: Field) -> Result<Address> {
        self.nullable(field)?.ok_or_else(|| misfit!("the pointer at {} in {self} is null", field.0))
    }
}

impl fmt::Display for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} at {}", self.what, self.address)
    }
}

pub(super) fn pointer(word: [u8; WORD]) -> Option<Address> {
    Some(Address(u64::from_le_bytes(word))).filter(|address| address.0 != 0)
}
