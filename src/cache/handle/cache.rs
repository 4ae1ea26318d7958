//! An opened file, and what its header says.

use std::fmt;

use super::content::Content;
use super::fit::Candidates;
use crate::cache::error::{Damage, Decoded, NotACache};
use crate::cache::layout::Layout;
use crate::cache::model::file::{FileKind, Region};
use crate::cache::raw::{Header, Objects};
use crate::error::{Error, Result};
use crate::files::{Bytes, Source};
use crate::training::Untrained;

/// An AOT cache, an AOT configuration or a CDS archive.
///
/// Opening it reads only the header. Each other part is decoded when it is asked for, and one
/// that fails leaves the others readable.
///
/// ```
/// use aotscope::{Cache, ErrorKind, Section};
///
/// let cache = Cache::open("tests/fixtures/jdk25/planted.aot.gz")?;
/// assert_eq!(cache.class_paths()?.class_path(), ["planted.jar"]);
/// assert_eq!(cache.training(Section::ALL)?.methods().len(), 403);
///
/// let archive = Cache::from_bytes(std::fs::read("tests/fixtures/untrained/dynamic-25.jsa.gz")?)?;
/// assert_eq!(archive.training(&[]).unwrap_err().kind(), ErrorKind::Untrained);
/// assert!(archive.jvm().contains("25.0.2") && archive.damaged_parts().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cache {
    pub(super) bytes: Bytes,
    pub(super) headers: Candidates,
    /// What errors name.
    source: Option<Source>,
}

impl Cache {
    pub(crate) fn named_as(self, source: &Source) -> Self {
        Self { source: Some(source.clone()), ..self }
    }

    pub(crate) fn new(bytes: Bytes, layout: Option<&Layout>) -> Result<Self> {
        match Content::of(&bytes)? {
            Content::Archive => {
                Ok(Self { headers: Candidates::new(&bytes, layout)?, bytes, source: None })
            }
            Content::Snapshot => Err(NotACache::Snapshot.into()),
        }
    }

    /// What the JVM wrote it as.
    pub fn kind(&self) -> FileKind {
        self.headers.first.kind
    }

    /// The JVM that wrote it, in its own words.
    pub fn jvm(&self) -> &str {
        &self.headers.first.jvm
    }

    /// Its size in bytes, unpacked.
    pub(crate) fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// Its regions, in the header's order.
    pub(crate) fn regions(&self) -> Vec<Region> {
        let header = &self.headers.first;
        let regions = header.layout.header.regions.iter().zip(&header.regions);
        let regions = regions.map(|(name, region)| Region {
            name: name.clone(),
            file_offset: region.file_offset,
            size: region.used,
            crc: region.crc,
        });
        regions.collect()
    }

    /// Checks every CRC, and names what does not match: `header`, or a region.
    pub fn damaged_parts(&self) -> Vec<String> {
        self.headers.first.damaged_parts(&self.bytes)
    }

    /// Checks every CRC. The JVM does not, and may crash on a damaged file.
    pub(crate) fn verify(&self) -> Result<()> {
        self.headers.first.require_whole(&self.bytes).map_err(|error| self.named(error))?;
        let parts = self.damaged_parts();
        if parts.is_empty() { Ok(()) } else { Err(self.named(Damage::Checksums(parts))) }
    }

    /// The size that its header states, if the file has fewer bytes than that.
    pub(crate) fn size_before_cut(&self) -> Option<u64> {
        match self.headers.first.require_whole(&self.bytes).err()?.cause_as() {
            Some(Damage::Cut { needed, .. }) => Some(*needed),
            _ => None,
        }
    }

    /// Reads a part by the first layout that fits it, and returns that layout's header too.
    pub(super) fn by_fitting_layout<T>(
        &self,
        part: impl Fn(&Header) -> Result<T>,
    ) -> (Result<T>, &Header) {
        let (result, header) = self.headers.read(&self.bytes, part);
        (result.map_err(|error| self.named(error)), header)
    }

    /// Looks at its objects, by the layout that fits them.
    pub(in crate::cache) fn with_objects<T>(
        &self,
        look: impl Fn(&[u8], &Objects<'_>, &Header) -> T,
    ) -> Result<T> {
        let read = |header: &Header| self.decode(header, |it| Ok(look(&self.bytes, it, header)));
        self.by_fitting_layout(read).0
    }

    /// Reads a part by the layout of one header.
    pub(super) fn decode<T>(
        &self,
        header: &Header,
        part: impl FnOnce(&Objects<'_>) -> Decoded<T>,
    ) -> Result<T> {
        header.require_whole(&self.bytes)?;
        // A dynamic archive's objects lean on those of its base.
        if header.kind == FileKind::DynamicArchive {
            return Err(Untrained::Dynamic.into());
        }
        let body =
            header.layout.body.clone().ok_or_else(|| Untrained::OldJdk(header.jvm.clone()))?;
        let result = Objects::new(&self.bytes, header, body).and_then(|objects| part(&objects));
        result.map_err(|cause| header.does_not_fit(&self.bytes, cause))
    }

    pub(super) fn named(&self, error: impl Into<Error>) -> Error {
        self.source.iter().fold(error.into(), Error::at)
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").field("jvm", &self.jvm()).finish_non_exhaustive()
    }
}
