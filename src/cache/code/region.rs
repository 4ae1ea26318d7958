//! The directory at the start of the region, and the header that follows it.

use crate::cache::error::{Decoded, ensure, misfit};
use crate::cache::layout::Field;
use crate::cache::raw::{Address, CODE_REGION, Header, Object};
use crate::training::jvm;

const DIRECTORY_BYTES: usize = 16;
/// What the region starts with before JEP 544, in place of the directory.
const OLD_VERSION: u32 = 1;
/// The header's counts and offsets lie among so many words.
const HEAD_WORDS: usize = 24;
/// With the flags of assembly and the CPU features. The known ones have up to 336 bytes.
pub(super) const MAX_HEADER_BYTES: usize = 512;

/// The region after its directory. Every offset in it counts from there.
#[derive(Clone, Copy)]
pub(crate) struct CodeRegion<'a> {
    data: Object<'a>,
    pub file_offset: u64,
}

fn bytes_of<'a>(file: &'a [u8], header: &Header) -> &'a [u8] {
    header.regions.get(CODE_REGION).and_then(|it| it.bytes(file)).unwrap_or_default()
}

fn word_at(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// Whether the region has the form of JEP 544, intact or not.
pub(crate) fn has_directory(file: &[u8], header: &Header) -> bool {
    let bytes = bytes_of(file, header);
    word_at(bytes, 0).is_some_and(|first| {
        let is_repeated = word_at(bytes, DIRECTORY_BYTES + 4) == Some(first);
        first != OLD_VERSION && (is_repeated || jvm::is_past_last_without_precompiler(&header.jvm))
    })
}

/// A file without any code, such as a configuration, has only the JVM's name to go by.
pub(crate) fn has_precompiler(file: &[u8], header: &Header) -> bool {
    match bytes_of(file, header) {
        [] => jvm::is_past_last_without_precompiler(&header.jvm),
        _ => has_directory(file, header),
    }
}

impl<'a> CodeRegion<'a> {
    /// `None` if the region is empty, or has the form from before JEP 544.
    pub fn of(file: &'a [u8], header: &Header) -> Option<Decoded<Self>> {
        let read = || {
            let whole = Object::within(Address(0), "code directory", bytes_of(file, header));
            let size = whole.u32(Field(0))?;
            let bytes = whole.rest().get(DIRECTORY_BYTES..).and_then(|it| it.get(..size as usize));
            let data = Object::within(Address(0), "code", bytes.ok_or(misfit!(CodeDirectory))?);
            ensure!(data.u32(Field(4))? == size, CodeDirectory);
            let file_offset = header.regions[CODE_REGION].file_offset + DIRECTORY_BYTES as u64;
            Ok(Self { data, file_offset })
        };
        has_directory(file, header).then(read)
    }

    pub fn bytes(&self, start: usize, length: usize) -> Option<&'a [u8]> {
        self.data.bytes(start, length).ok()
    }

    pub(super) fn number(&self, at: usize) -> Option<usize> {
        word_at(self.bytes(at, 4)?, 0).map(|it| it as usize)
    }

    /// The first words of the header, from its version on.
    pub fn head(&self) -> Vec<usize> {
        (0..HEAD_WORDS).map_while(|word| self.number(4 * word)).collect()
    }
}
