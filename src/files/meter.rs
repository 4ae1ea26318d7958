//! Counts what is read of an image, for the limit on its size and for a display of progress.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Write};

use super::error::BadFile;
use super::extent::Extent;
use crate::error::{Error, Result};

const MAX_UNPACKED_BYTES: u64 = 32 << 30;
/// Real layers pack to a third or so. Zeros pack to almost nothing, and still take their time to unpack.
const MAX_PACKING_RATIO: u64 = 200;
const BYTES_AT_ANY_RATIO: u64 = 1 << 30;
pub(crate) const BUFFER_BYTES: usize = 1 << 17;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Progress {
    /// In bytes. The total of a stream is not known.
    Reading {
        done: u64,
        total: Option<u64>,
    },
    Over,
}

pub(crate) struct Meter {
    show: Option<fn(Progress)>,
    total: Option<u64>,
    done: Cell<u64>,
    unpacked: Cell<u64>,
}

impl Meter {
    pub fn new(show: Option<fn(Progress)>, total: Option<u64>) -> Self {
        Self { show, total, done: Cell::new(0), unpacked: Cell::new(0) }
    }

    /// Refuses the image if it would be past a limit with so many more unpacked bytes.
    pub(crate) fn require_room(&self, bytes: u64) -> Result<()> {
        let stored = self.total.unwrap_or(self.done.get());
        let in_proportion = BYTES_AT_ANY_RATIO + stored.saturating_mul(MAX_PACKING_RATIO);
        match self.unpacked.get().saturating_add(bytes) {
            all if all > MAX_UNPACKED_BYTES => Err(BadFile::Unpacked(MAX_UNPACKED_BYTES).into()),
            all if all > in_proportion => Err(BadFile::PackingRatio(MAX_PACKING_RATIO).into()),
            _ => Ok(()),
        }
    }

    /// Counts a stream as stored bytes.
    pub fn stored(&self, stream: impl Read) -> impl Read {
        Inspected(stream, |bytes| {
            self.done.set(self.done.get() + bytes);
            let progress = Progress::Reading { done: self.done.get(), total: self.total };
            self.show.iter().for_each(|show| show(progress));
            Ok(())
        })
    }

    /// Counts a stream as unpacked bytes. It fails once they are past a limit, which `require_room` then names.
    pub(crate) fn unpacked(&self, stream: impl Read) -> impl Read {
        Inspected(stream, |bytes| {
            self.unpacked.set(self.unpacked.get() + bytes);
            self.require_room(0).map_err(|_| io::ErrorKind::FileTooLarge.into())
        })
    }

    /// Keeps a stream in a temporary file, since an archive names its parts in no useful order.
    pub fn spool(
        &self,
        stream: impl Read,
        on_error: impl Fn(io::Error) -> Error,
    ) -> Result<Extent> {
        let mut stream = self.unpacked(stream);
        let (mut file, mut buffer) = (temporary_file()?, vec![0; BUFFER_BYTES]);
        loop {
            let read = stream.read(&mut buffer);
            self.require_room(0)?;
            match read.map_err(&on_error)? {
                0 => return Extent::of_file(file).map_err(no_temporary_file),
                bytes => file.write_all(&buffer[..bytes]).map_err(no_temporary_file)?,
            }
        }
    }
}

/// Tells a function how many bytes each read gave.
struct Inspected<R, F>(R, F);

impl<R: Read, F: FnMut(u64) -> io::Result<()>> Read for Inspected<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.0.read(buffer)?;
        self.1(bytes as u64).map(|()| bytes)
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.show.iter().for_each(|show| show(Progress::Over));
    }
}

/// The file has no name, and is gone once it is closed.
pub(crate) fn temporary_file() -> Result<File> {
    tempfile::tempfile().map_err(no_temporary_file)
}

pub(crate) fn no_temporary_file(error: io::Error) -> Error {
    Error::new(BadFile::NoTemporaryFile(error))
}
