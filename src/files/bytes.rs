//! The bytes of an input: mapped if it is a plain file, else read and unpacked within limits.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Deref;

use memmap2::{Mmap, MmapOptions};

use super::error::BadFile;
use super::extent::Extent;
use super::meter::{Meter, Progress};
use super::packing::{Packing, is_tar};
use super::source::Source;
use super::typed;
use crate::error::{Error, Result};

/// Enough for any header, and for blank lines before a snapshot.
pub(crate) const HEAD_BYTES: usize = 1 << 16;

/// Given the start of a stream: how many bytes it may have, and the error for one that has more.
pub(crate) trait StreamLimit: FnOnce(&[u8]) -> Result<(u64, Error)> {}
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

/// What a file or a stream holds, once it is unpacked.
pub(crate) enum Opened {
    Bytes(Bytes),
    /// A tar file, which can be far too large for memory.
    Archive(Extent),
}

impl Opened {
    pub fn of(
        source: &Source,
        show: Option<fn(Progress)>,
        limit: impl StreamLimit,
    ) -> Result<Self> {
        let Source::File(path) = source else {
            return Self::of_stream(io::stdin().lock(), show, limit);
        };
        let file = typed::open(path)?;
        let metadata = file.metadata().map_err(Error::unreadable)?;
        if !metadata.is_file() || metadata.len() == 0 {
            return Self::of_stream(file, show, limit);
        }
        Self::of_extent(Extent::of_file(file).map_err(Error::unreadable)?, show, limit)
    }

    pub fn of_extent(
        extent: Extent,
        show: Option<fn(Progress)>,
        limit: impl StreamLimit,
    ) -> Result<Self> {
        let head = extent.head(512).map_err(Error::unreadable)?;
        match Packing::of(&head) {
            Packing::Plain if is_tar(&head) => Ok(Self::Archive(extent)),
            Packing::Plain => Bytes::of(extent).map(Self::Bytes),
            _ => Self::of_stream(extent, show, limit),
        }
    }

    pub fn of_stream(
        reader: impl Read,
        show: Option<fn(Progress)>,
        limit: impl StreamLimit,
    ) -> Result<Self> {
        let meter = Meter::new(show, None);
        let mut reader = meter.stored(reader);
        let head = read_head(&mut reader).map_err(Error::unreadable)?;
        let packing = Packing::of(&head);
        let on_error = |error| packing.error(error);
        let mut plain =
            packing.unpack(BufReader::with_capacity(HEAD_BYTES, head.as_slice().chain(reader)))?;
        let head = read_head(&mut plain).map_err(on_error)?;
        if is_tar(&head) {
            // Such a file is unpacked into a temporary one, and a browser has none.
            if cfg!(target_family = "wasm") {
                return Err(BadFile::ImageInBrowser.into());
            }
            return meter.spool(head.as_slice().chain(plain), on_error).map(Self::Archive);
        }
        read_rest(head, plain, limit, on_error).map(Self::Bytes)
    }
}

impl Bytes {
    /// As they are, even if they are packed.
    pub(crate) fn of(extent: Extent) -> Result<Self> {
        let size = extent.size();
        match extent.in_file(|file, offset| map(file, offset, size)) {
            Some(map) => map.map(Self::Mapped),
            None => extent.into_bytes().map(Self::Owned),
        }
        .map_err(Error::unreadable)
    }
}

#[expect(unsafe_code)]
fn map(file: &File, offset: u64, size: u64) -> io::Result<Mmap> {
    let size = usize::try_from(size).map_err(|_| io::ErrorKind::OutOfMemory)?;
    // SAFETY: mapping is what lets a command touch only the pages that it needs. It is sound while
    // no other process changes the file, which no portable call can ensure: if one truncates it, this
    // process can die of SIGBUS. The JVM replaces a cache with a new file, which is harmless.
    unsafe { MmapOptions::new().offset(offset).len(size).map(file) }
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
