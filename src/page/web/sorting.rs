//! Tells what a dropped file is for, by its first bytes.

use std::io::{BufRead, BufReader, Read};

use serde::Serialize;

use crate::cache::Content;
use crate::error::{Error, Result};
use crate::files::Packing;
use crate::production::{log, recording};

/// A service can print this much before the JVM's first line.
const HEAD_BYTES: u64 = 1 << 20;

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FileRole {
    Cache,
    Logs,
    Recordings,
}

impl FileRole {
    /// `None` if those bytes do not settle it.
    pub fn of(file: impl Read) -> Result<Option<Self>> {
        let (mut file, mut head) = (BufReader::new(file), Vec::new());
        let packing = Packing::of(file.fill_buf().map_err(Error::unreadable)?);
        // If the file is cut short, its own reader says so.
        let _ = packing.unpack(file)?.take(HEAD_BYTES).read_to_end(&mut head);
        Ok(match Content::of(&head) {
            _ if head.starts_with(recording::MAGIC) => Some(Self::Recordings),
            // Any JSON starts as a snapshot does.
            Ok(_) => (!head.trim_ascii_start().starts_with(b"{")).then_some(Self::Cache),
            Err(_) => (log::has_events(&head) && !is_archive(&head)).then_some(Self::Logs),
        })
    }
}

/// A jar or an image can hold the words of a log.
fn is_archive(head: &[u8]) -> bool {
    head.starts_with(b"PK") || crate::files::is_tar(head)
}
