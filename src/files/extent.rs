//! A range of a file's bytes, which reads as a file of its own.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

/// Each file in an image is one: a range of the archive, or of the file that its layer was unpacked to.
#[derive(Debug, Clone)]
pub(crate) struct Extent {
    store: Arc<Store>,
    start: u64,
    size: u64,
    position: u64,
}

#[derive(Debug)]
enum Store {
    /// All extents of a file share its position, so a read holds the lock while it seeks.
    File(Mutex<File>),
    Memory(Vec<u8>),
}

impl Extent {
    pub fn of_file(file: File) -> io::Result<Self> {
        let size = file.metadata()?.len();
        Ok(Self { store: Arc::new(Store::File(Mutex::new(file))), start: 0, size, position: 0 })
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// The `size` bytes from `offset` on. The caller sees to it that they exist.
    pub fn part(&self, offset: u64, size: u64) -> Self {
        Self { store: self.store.clone(), start: self.start + offset, size, position: 0 }
    }

    /// Its first bytes, or all of them if it has fewer.
    pub fn head(&self, bytes: u64) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        self.part(0, self.size.min(bytes)).read_to_end(&mut head)?;
        Ok(head)
    }

    /// Bytes in memory are not copied, if they are all of it and nothing else has them.
    pub fn into_bytes(mut self) -> io::Result<Vec<u8>> {
        match Arc::get_mut(&mut self.store) {
            Some(Store::Memory(bytes)) if bytes.len() as u64 == self.size => {
                Ok(std::mem::take(bytes))
            }
            _ => self.head(self.size),
        }
    }

    /// Calls `work` with the file and the offset in it. `None` if the bytes are in memory.
    pub fn in_file<T>(&self, work: impl FnOnce(&File, u64) -> T) -> Option<T> {
        let Store::File(file) = &*self.store else { return None };
        Some(work(&file.lock().unwrap_or_else(PoisonError::into_inner), self.start))
    }
}

impl From<Vec<u8>> for Extent {
    fn from(bytes: Vec<u8>) -> Self {
        let size = bytes.len() as u64;
        Self { store: Arc::new(Store::Memory(bytes)), start: 0, size, position: 0 }
    }
}

impl Read for Extent {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.size.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        let (buffer, at) = (&mut buffer[..wanted], self.start + self.position);
        let read = match &*self.store {
            Store::Memory(bytes) => bytes.get(at as usize..).unwrap_or_default().read(buffer)?,
            Store::File(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(at))?;
                file.read(buffer)?
            }
        };
        self.position += read as u64;
        Ok(read)
    }
}

impl Seek for Extent {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
