//! The numbers and strings of a chunk, read in order.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

/// A class file's limit on a name, as UTF-8 can spell it.
const MAX_TEXT_BYTES: u64 = 3 * 0xffff;

/// Why a chunk was not read to its end.
#[derive(Debug)]
pub(super) enum Fault {
    Damaged,
    TooManyNames,
    RepeatedNames,
    Unreadable(io::Error),
}

pub(super) type Parsed<T> = Result<T, Fault>;

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error)
    }
}

/// No read goes past the end of the current event.
pub(super) struct Values<R> {
    chunk: BufReader<R>,
    position: u64,
    end: u64,
}

impl<R: Read + Seek> Values<R> {
    pub fn new(mut chunk: R) -> Parsed<Self> {
        chunk.seek(SeekFrom::Start(0))?;
        Ok(Self { chunk: BufReader::new(chunk), position: 0, end: 0 })
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn end(&self) -> u64 {
        self.end
    }

    /// Goes on with the bytes from `start` to `end`, which lie inside the chunk.
    pub fn enter(&mut self, start: u64, end: u64) -> Parsed<()> {
        self.chunk.seek_relative(start.wrapping_sub(self.position).cast_signed())?;
        (self.position, self.end) = (start, end);
        Ok(())
    }

    /// Enters the event at `start`, and returns its type.
    pub fn enter_event(&mut self, start: u64, chunk_size: u64) -> Parsed<u64> {
        self.enter(start, chunk_size)?;
        let size = self.number()?;
        self.end =
            start.checked_add(size).filter(|&end| end <= chunk_size).ok_or(Fault::Damaged)?;
        self.number()
    }

    pub fn skip(&mut self, bytes: u64) -> Parsed<()> {
        let next = self.position.checked_add(bytes).filter(|&next| next <= self.end);
        self.enter(next.ok_or(Fault::Damaged)?, self.end)
    }

    #[inline]
    pub fn byte(&mut self) -> Parsed<u8> {
        let byte = self.chunk.fill_buf()?.first().copied().filter(|_| self.position < self.end);
        self.chunk.consume(1);
        self.position += 1;
        byte.ok_or(Fault::Damaged)
    }

    /// Seven bits a byte, the lowest first. A ninth byte has eight.
    #[inline]
    pub fn number(&mut self) -> Parsed<u64> {
        let mut number = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Ok(number | u64::from(self.byte()?) << 56)
    }

    /// `None` for a null, and for a string that is kept elsewhere or is longer than any name.
    pub fn text(&mut self) -> Parsed<Option<String>> {
        const NULL: u8 = 0;
        const EMPTY: u8 = 1;
        const IN_POOL: u8 = 2;
        const UTF_8: u8 = 3;
        const UTF_16: u8 = 4;
        const LATIN_1: u8 = 5;
        let encoding = match self.byte()? {
            NULL => return Ok(None),
            EMPTY => return Ok(Some(String::new())),
            IN_POOL => return self.number().map(|_| None),
            encoding @ (UTF_8 | UTF_16 | LATIN_1) => encoding,
            _ => return Err(Fault::Damaged),
        };
        let length = self.number()?;
        Ok(match (encoding, length <= MAX_TEXT_BYTES) {
            (UTF_16, false) => {
                (0..length).try_for_each(|_| self.number().map(drop)).map(|()| None)?
            }
            (_, false) => self.skip(length).map(|()| None)?,
            (UTF_16, true) => {
                let units = (0..length).map(|_| Ok(self.number()? as u16));
                Some(String::from_utf16_lossy(&units.collect::<Parsed<Vec<_>>>()?))
            }
            (_, true) => {
                let bytes = (0..length).map(|_| self.byte()).collect::<Parsed<Vec<_>>>()?;
                Some(match encoding {
                    UTF_8 => simd_cesu8::mutf8::decode_lossy(&bytes).into(),
                    _ => encoding_rs::mem::decode_latin1(&bytes).into(),
                })
            }
        })
    }
}
