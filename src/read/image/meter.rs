//! Counts what is read of an image, for the limit on its size and for a display of progress.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Write};

use crate::error::{BadImage, Error, Limit, Result};
use crate::read::system::Extent;

const MAX_UNPACKED_BYTES: u64 = 32 << 30;
pub(super) const BUFFER_BYTES: usize = 1 << 17;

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

    pub(super) fn advance(&self, bytes: usize) {
        self.done.set(self.done.get() + bytes as u64);
        let progress = Progress::Reading { done: self.done.get(), total: self.total };
        self.show.iter().for_each(|show| show(progress));
    }

    pub(super) fn count_unpacked(&self, bytes: u64) -> Result<()> {
        self.unpacked.set(self.unpacked.get().saturating_add(bytes));
        match self.unpacked.get() {
            0..=MAX_UNPACKED_BYTES => Ok(()),
            _ => Err(Limit::Unpacked(MAX_UNPACKED_BYTES).into()),
        }
    }

    /// Keeps a stream in a temporary file, since an archive names its parts in no useful order.
    pub fn spool(
        &self,
        mut stream: impl Read,
        on_error: impl Fn(io::Error) -> Error,
    ) -> Result<Extent> {
        let (mut file, mut buffer) = (temporary_file()?, vec![0; BUFFER_BYTES]);
        loop {
            let bytes = stream.read(&mut buffer).map_err(&on_error)?;
            if bytes == 0 {
                return Extent::of_file(file).map_err(no_temporary_file);
            }
            self.count_unpacked(bytes as u64)?;
            self.advance(bytes);
            file.write_all(&buffer[..bytes]).map_err(no_temporary_file)?;
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.show.iter().for_each(|show| show(Progress::Over));
    }
}

/// It has no name, and is gone once it is closed.
pub(super) fn temporary_file() -> Result<File> {
    tempfile::tempfile().map_err(no_temporary_file)
}

pub(super) fn no_temporary_file(error: io::Error) -> Error {
    Error::new(BadImage::NoTemporaryFile).caused_by(error)
}
