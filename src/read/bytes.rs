//! The bytes of an input: mapped if it is a plain file, else read and unpacked within limits.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;

use flate2::read::MultiGzDecoder;
use memmap2::Mmap;

use super::source::Source;
use super::text;
use crate::error::{Damage, Error, Result};

pub(super) const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
/// Enough for any header, and for blank lines before a snapshot.
pub(super) const HEAD_BYTES: usize = 1 << 16;

/// Given the start of a stream: how many bytes it may have, and the error for one that has more.
pub(super) trait StreamLimit: FnOnce(&[u8]) -> Result<(u64, Error)> {}
impl<F: FnOnce(&[u8]) -> Result<(u64, Error)>> StreamLimit for F {}

pub(crate) enum Bytes {
    Mapped(Mmap),
    Owned(Vec<u8>),
    /// A test or the fuzzer damages one buffer again and again, too often to copy it.
    #[cfg(any(test, fuzzing))]
    Shared(std::sync::Arc<Vec<u8>>),
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Owned(bytes) => bytes,
            #[cfg(any(test, fuzzing))]
            Self::Shared(bytes) => bytes,
        }
    }
}

impl Bytes {
    pub(super) fn from_vec(bytes: Vec<u8>, limit: impl StreamLimit) -> Result<Self> {
        if bytes.starts_with(GZIP_MAGIC) {
            stream(&bytes[..], limit)
        } else {
            Ok(Self::Owned(bytes))
        }
    }

    pub(super) fn open(source: &Source, limit: impl StreamLimit) -> Result<Self> {
        let Source::File(path) = source else {
            return stream(io::stdin().lock(), limit);
        };
        let file = text::open(path)?;
        let metadata = file.metadata().map_err(Error::unreadable)?;
        if !metadata.is_file() || metadata.len() == 0 {
            return stream(file, limit);
        }
        let map = map(&file).map_err(Error::unreadable)?;
        if map.starts_with(GZIP_MAGIC) { stream(file, limit) } else { Ok(Self::Mapped(map)) }
    }
}

#[expect(unsafe_code)]
fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: mapping is what lets a command touch only the pages that it needs. It is sound while
    // no other process changes the file, which no portable call can ensure: if one truncates it, this
    // process can die of SIGBUS. The JVM replaces a cache with a new file, which is harmless.
    unsafe { Mmap::map(file) }
}

fn stream(mut reader: impl Read, limit: impl StreamLimit) -> Result<Bytes> {
    let head = read_head(&mut reader).map_err(Error::unreadable)?;
    if !head.starts_with(GZIP_MAGIC) {
        return read_rest(head, reader, limit, Error::unreadable);
    }
    let bad_gzip = |error: io::Error| match error.kind() {
        io::ErrorKind::OutOfMemory => Error::unreadable(error),
        _ => Error::new(Damage::Gzip).caused_by(error),
    };
    let mut unpacked = MultiGzDecoder::new(head.as_slice().chain(reader));
    read_rest(read_head(&mut unpacked).map_err(bad_gzip)?, unpacked, limit, bad_gzip)
}

fn read_head(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    reader.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok(head)
}

/// The head says how much may follow, so a stream that is no cache or too large is refused unread.
fn read_rest(
    mut bytes: Vec<u8>,
    reader: impl Read,
    limit: impl StreamLimit,
    on_error: impl Fn(io::Error) -> Error,
) -> Result<Bytes> {
    let (limit, past_limit) = limit(&bytes)?;
    reader.take(limit).read_to_end(&mut bytes).map_err(on_error)?;
    if bytes.len() as u64 > limit { Err(past_limit) } else { Ok(Bytes::Owned(bytes)) }
}
