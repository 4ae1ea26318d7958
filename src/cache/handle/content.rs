//! Tells a cache from a snapshot and from anything else, by the first bytes.

use super::fit::likeliest_header;
use crate::cache::error::{Damage, NotACache, TooLarge, UnknownBuild};
use crate::cache::layout::Layout;
use crate::cache::raw::{find_jvm, is_big_endian, kind_of};
use crate::error::{Error, Result};
use crate::files::{BadFile, HEAD_BYTES};
use crate::training::Untrained;

const MAX_STREAMED_CACHE_BYTES: u64 = 8 << 30;
/// WebAssembly has 4 GiB in all, for the cache, a baseline and the report.
const MAX_CACHE_BYTES_IN_BROWSER: u64 = 1 << 30;
/// The JVM pads the last region to its alignment, which is 2 MiB at most.
const MAX_PADDING_BYTES: u64 = 16 << 20;

pub(crate) enum Content {
    Archive,
    Snapshot,
}

impl Content {
    pub const MAX_SNAPSHOT_BYTES: u64 = 1 << 30;

    pub fn of(bytes: &[u8]) -> Result<Self> {
        if kind_of(bytes).is_some() {
            return Ok(Self::Archive);
        }
        if is_big_endian(bytes) {
            return Err(UnknownBuild::BigEndian { jvm: find_jvm(bytes) }.into());
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(HEAD_BYTES)]);
        if text.trim_start().starts_with('{') {
            Ok(Self::Snapshot)
        } else if bytes.is_empty() {
            Err(NotACache::Empty.into())
        } else if text.lines().any(|line| line.split(' ').next() == Some("java/lang/Object")) {
            Err(Untrained::ClassList.into())
        } else {
            Err(NotACache::Unknown.into())
        }
    }

    /// How many bytes a stream with this head may have, and the error for one that has more.
    pub fn stream_limit(head: &[u8], layout: Option<&Layout>) -> Result<(u64, Error)> {
        if let Self::Snapshot = Self::of(head)? {
            return Ok((
                Self::MAX_SNAPSHOT_BYTES,
                BadFile::TooLarge(Self::MAX_SNAPSHOT_BYTES).into(),
            ));
        }
        let (stated, most) =
            (likeliest_header(head, layout)?.stated_file_size(), MAX_STREAMED_CACHE_BYTES);
        if stated > most {
            return Err(TooLarge::Stream { stated, most }.into());
        }
        if cfg!(target_family = "wasm") && stated > MAX_CACHE_BYTES_IN_BROWSER {
            return Err(TooLarge::Browser { stated, most: MAX_CACHE_BYTES_IN_BROWSER }.into());
        }
        Ok((stated + MAX_PADDING_BYTES, Damage::PastStatedSize(stated).into()))
    }
}
