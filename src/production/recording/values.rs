//! The numbers and strings of a chunk, read in order.

use std::borrow::Cow;

/// A class file's limit on a name, as UTF-8 can spell it.
const MAX_TEXT_BYTES: u64 = 3 * 0xffff;

// The first byte of a string.
const NULL: u8 = 0;
const EMPTY: u8 = 1;
const IN_POOL: u8 = 2;
const UTF_8: u8 = 3;
const UTF_16: u8 = 4;
const LATIN_1: u8 = 5;

/// Why a chunk was not read to its end.
#[derive(Debug, Clone, Copy)]
pub(super) enum Fault {
    Damaged,
    TooManyNames,
    RepeatedNames,
}

pub(super) type Parsed<T> = Result<T, Fault>;

/// The bytes of an event that are still to be read.
#[derive(Clone, Copy)]
pub(super) struct Values<'a>(pub &'a [u8]);

impl<'a> Values<'a> {
    /// Reads one whole event, and returns its type and its fields.
    #[inline]
    pub fn event(&mut self) -> Parsed<(u64, Self)> {
        let size = { *self }.number()?;
        let mut fields = Self(self.bytes(size)?);
        fields.number()?;
        Ok((fields.number()?, fields))
    }

    #[inline]
    pub fn bytes(&mut self, count: u64) -> Parsed<&'a [u8]> {
        let count = usize::try_from(count).map_err(|_| Fault::Damaged)?;
        self.0.split_off(..count).ok_or(Fault::Damaged)
    }

    #[inline]
    pub fn byte(&mut self) -> Parsed<u8> {
        self.0.split_off_first().copied().ok_or(Fault::Damaged)
    }

    /// Seven bits a byte, the lowest first. A ninth byte has eight.
    #[inline]
    pub fn number(&mut self) -> Parsed<u64> {
        let mut number = 0;
        for group in 0..8 {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << (7 * group);
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Ok(number | u64::from(self.byte()?) << 56)
    }

    /// Most of a recording is the frames of stacks, which are skipped here without a branch for each number.
    #[inline]
    pub fn skip_numbers(&mut self, mut count: u64) -> Parsed<()> {
        const TOP_BITS: u64 = 0x8080_8080_8080_8080;
        // Eight bytes end eight numbers at most.
        while count >= 8
            && let Some(&word) = self.0.first_chunk()
        {
            let last_bytes = !u64::from_le_bytes(word) & TOP_BITS;
            if last_bytes == 0 {
                self.number()?;
                count -= 1;
            } else {
                self.0 = &self.0[8 - last_bytes.leading_zeros() as usize / 8..];
                count -= u64::from(last_bytes.count_ones());
            }
        }
        (0..count).try_for_each(|_| self.number().map(drop))
    }

    pub fn skip_text(&mut self) -> Parsed<()> {
        match self.0.first() {
            Some(&(UTF_8 | LATIN_1)) => {
                let (_, length) = (self.byte()?, self.number()?);
                self.bytes(length).map(drop)
            }
            _ => self.text().map(drop),
        }
    }

    /// `None` for a null, and for a string that is kept elsewhere or is longer than any name.
    pub fn text(&mut self) -> Parsed<Option<Cow<'a, str>>> {
        let encoding = match self.byte()? {
            NULL => return Ok(None),
            EMPTY => return Ok(Some("".into())),
            IN_POOL => return self.number().map(|_| None),
            encoding @ (UTF_8 | UTF_16 | LATIN_1) => encoding,
            _ => return Err(Fault::Damaged),
        };
        let length = self.number()?;
        Ok(match (encoding, length <= MAX_TEXT_BYTES) {
            (UTF_16, false) => self.skip_numbers(length).map(|()| None)?,
            (_, false) => self.bytes(length).map(|_| None)?,
            (UTF_16, true) => {
                let units = (0..length).map(|_| Ok(self.number()? as u16));
                Some(String::from_utf16_lossy(&units.collect::<Parsed<Vec<_>>>()?).into())
            }
            (UTF_8, true) => Some(simd_cesu8::mutf8::decode_lossy(self.bytes(length)?)),
            (_, true) => Some(encoding_rs::mem::decode_latin1(self.bytes(length)?)),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn skipping_numbers_ends_where_reading_them_does(
            bytes in prop::collection::vec(prop_oneof![0..128u8, 128..=255u8, Just(255)], 0..200),
            count in 0..60u64,
        ) {
            let (mut skipped, mut read) = (Values(&bytes), Values(&bytes));
            let by_skipping = skipped.skip_numbers(count).ok().map(|()| skipped.0);
            let by_reading = (0..count).all(|_| read.number().is_ok()).then_some(read.0);
            prop_assert_eq!(by_skipping, by_reading);
        }
    }
}
