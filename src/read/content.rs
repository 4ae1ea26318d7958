use crate::error::{Error, ErrorKind, Result};
use crate::model::file::Untrained;
use crate::read::cache::{self, ArchiveError};

/// Enough for any header, and for blank lines before a snapshot.
pub(super) const HEAD_BYTES: usize = 1 << 16;

pub(super) enum Content {
    Archive,
    Snapshot,
}

impl Content {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        if cache::kind_of(bytes).is_some() {
            return Ok(Self::Archive);
        }
        if cache::is_big_endian(bytes) {
            return Err(ArchiveError::BigEndian(cache::find_jvm(bytes)).into());
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(HEAD_BYTES)]);
        if text.trim_start().starts_with('{') {
            Ok(Self::Snapshot)
        } else if bytes.is_empty() {
            Err(Error::new(
                ErrorKind::NotACache,
                "it is empty. Check that the JVM exited normally: it writes the cache last",
            ))
        } else if text.lines().any(|line| line.split(' ').next() == Some("java/lang/Object")) {
            Err(ArchiveError::Untrained(Untrained::ClassList).into())
        } else {
            Err(Error::new(
                ErrorKind::NotACache,
                "this is not an AOT cache, an AOT configuration or a snapshot. Give the file that \
                 -XX:AOTCacheOutput or -XX:AOTConfiguration named, plain or gzipped, and not inside a tar or zip file. \
                 A snapshot is JSON that starts with `{`",
            ))
        }
    }
}
