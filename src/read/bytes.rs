//! The bytes of an input: mapped if it is a plain file, else read and unpacked within limits.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;

use flate2::read::MultiGzDecoder;
use memmap2::Mmap;

use super::Source;
use super::content::{Content, HEAD_BYTES};
use crate::error::{Error, ErrorKind, Result};
use crate::read::cache::{Header, Layout};
use crate::read::text::{self, unreadable};

pub(super) const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
const MAX_STREAMED_CACHE_BYTES: u64 = 8 << 30;
/// The JVM pads the last region to its alignment, which is 2 MiB at most.
const MAX_PADDING_BYTES: u64 = 16 << 20;
pub(super) const MAX_SNAPSHOT_BYTES: u64 = 1 << 30;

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
    pub fn from_vec(bytes: Vec<u8>, layout: Option<&Layout>) -> Result<Self> {
        if bytes.starts_with(GZIP_MAGIC) {
            stream(&bytes[..], layout)
        } else {
            Ok(Self::Owned(bytes))
        }
    }

    pub fn open(source: &Source, layout: Option<&Layout>) -> Result<Self> {
        let Source::File(path) = source else {
            return stream(io::stdin().lock(), layout);
        };
        let file = text::open(path)?;
        let metadata = file.metadata().map_err(unreadable)?;
        if !metadata.is_file() || metadata.len() == 0 {
            return stream(file, layout);
        }
        let map = map(&file).map_err(unreadable)?;
        if map.starts_with(GZIP_MAGIC) { stream(file, layout) } else { Ok(Self::Mapped(map)) }
    }
}

#[expect(unsafe_code)]
fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: mapping is what lets a command touch only the pages that it needs. It is sound while
    // no other process changes the file, which no portable call can ensure: if one truncates it, this
    // process can die of SIGBUS. The JVM replaces a cache with a new file, which is harmless.
    unsafe { Mmap::map(file) }
}

fn stream(mut reader: impl Read, layout: Option<&Layout>) -> Result<Bytes> {
    let head = read_head(&mut reader).map_err(unreadable)?;
    if !head.starts_with(GZIP_MAGIC) {
        return read_rest(head, reader, layout, unreadable);
    }
    let bad_gzip = |error: io::Error| {
        Error::new(
            ErrorKind::Damaged,
            format!("the gzip data is cut short or damaged ({error}). Copy the file again"),
        )
        .caused_by(error)
    };
    let mut unpacked = MultiGzDecoder::new(head.as_slice().chain(reader));
    read_rest(read_head(&mut unpacked).map_err(bad_gzip)?, unpacked, layout, bad_gzip)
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
    layout: Option<&Layout>,
    on_error: impl Fn(io::Error) -> Error,
) -> Result<Bytes> {
    let (limit, past_limit) = match Content::of(&bytes)? {
        Content::Snapshot => (MAX_SNAPSHOT_BYTES, text::too_large(MAX_SNAPSHOT_BYTES)),
        Content::Archive => {
            let stated = Header::parse(&bytes, layout)?.stated_file_size();
            if stated > MAX_STREAMED_CACHE_BYTES {
                return Err(Error::new(
                    ErrorKind::TooLarge,
                    format!(
                        "its header states {stated} bytes, over the limit of {} GiB for gzip and standard input. \
                     Unpack it to a file, which has no limit",
                        MAX_STREAMED_CACHE_BYTES >> 30
                    ),
                ));
            }
            let past = format!(
                "it goes on far past the {stated} bytes that its header states. Give the cache alone"
            );
            (stated + MAX_PADDING_BYTES, Error::new(ErrorKind::Damaged, past))
        }
    };
    reader.take(limit).read_to_end(&mut bytes).map_err(on_error)?;
    if bytes.len() as u64 > limit { Err(past_limit) } else { Ok(Bytes::Owned(bytes)) }
}
