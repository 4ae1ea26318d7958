//! Tells a pointer from numbers that only look like one, by the file's own bitmap.
//!
//! Two counters side by side, of which the second is 8, can equal the address of a vtable.

use super::header::{BITMAP_REGION, Header};
use super::memory::{Address, Memory, WORD};

/// So few words look like a vtable's address by chance that a bitmap which rules out more was misread.
const MAX_LOOK_ALIKES_ONE_IN: usize = 100;

/// One bit for each word of the writable region, from its first pointer on.
#[derive(Clone, Copy)]
pub(super) struct PointerMap<'a>(&'a [u8]);

impl<'a> PointerMap<'a> {
    pub fn of(file: &'a [u8], header: &Header) -> Self {
        let bits = || {
            let (writable, bitmaps) = (header.regions.first()?, header.regions.get(BITMAP_REGION)?);
            let rest = bitmaps.bytes(file)?.get(writable.pointer_map_offset.try_into().ok()?..)?;
            rest.get(..writable.pointer_map_bits.div_ceil(8).try_into().ok()?)
        };
        Self(bits().unwrap_or_default())
    }

    /// Takes the words that are no pointers out of lists of addresses in the writable region.
    pub fn remove_look_alikes(self, memory: &Memory<'_>, lists: &mut [Vec<Address>]) {
        let (start, writable) = memory.regions[0];
        let mut words = writable.as_chunks::<WORD>().0.iter();
        let first_pointer = words.position(|&word| memory.holds(Address(u64::from_le_bytes(word))));
        let first_byte = self.0.iter().position(|&byte| byte != 0);
        let (Some(first_pointer), Some(first_byte)) = (first_pointer, first_byte) else { return };
        let first_bit = 8 * first_byte + self.0[first_byte].trailing_zeros() as usize;
        let is_pointer = |address: &Address| {
            let word = address.0.wrapping_sub(start.0) as usize / WORD;
            let bit = (word + first_bit).wrapping_sub(first_pointer);
            self.0.get(bit / 8).is_some_and(|byte| byte >> (bit % 8) & 1 == 1)
        };
        let all = || lists.iter().flatten();
        if all().filter(|it| !is_pointer(it)).count() * MAX_LOOK_ALIKES_ONE_IN <= all().count() {
            lists.iter_mut().for_each(|list| list.retain(is_pointer));
        }
    }
}
