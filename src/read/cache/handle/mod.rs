//! A file that is opened once, and decoded part by part.

mod contents;
mod needs;

use std::path::Path;
use std::{fmt, panic, thread};

use super::contents::Parts;
use super::error::{ArchiveError, Misfit};
use super::fit::Candidates;
use super::header::Header;
use super::layout::Layout;
use super::objects::Objects;
use super::{dictionary, requirements};
use crate::error::{Error, Result};
use crate::model::file::{FileKind, Region, Untrained};
use crate::model::training::{Section, Sections, Training};
use crate::read::Source;
use crate::read::bytes::Bytes;
use crate::read::content::Content;
use crate::read::source::refuse_amplification;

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
    bytes: Bytes,
    headers: Candidates,
    /// What errors name.
    source: Option<Source>,
}

impl Cache {
    /// Opens a file, gzipped or not.
    ///
    /// A plain file is mapped into memory, and must not be changed while the `Cache` lives.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is no cache, or has a header that is cut short or damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_source(&Source::File(path.as_ref().into()), None)
    }

    /// As [`open`](Self::open), by a layout of your own.
    ///
    /// # Errors
    ///
    /// As for `open`, or if the header is not the one that the layout describes.
    pub fn open_with_layout(path: impl AsRef<Path>, layout: &Layout) -> Result<Self> {
        Self::from_source(&Source::File(path.as_ref().into()), Some(layout))
    }

    /// Takes the bytes of a file, gzipped or not.
    ///
    /// # Errors
    ///
    /// If they are no cache, or have a header that is cut short or damaged.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::new(Bytes::from_vec(bytes, None)?, None)
    }

    /// As [`from_bytes`](Self::from_bytes), by a layout of your own.
    ///
    /// # Errors
    ///
    /// As for `from_bytes`, or if the header is not the one that the layout describes.
    pub fn from_bytes_with_layout(bytes: Vec<u8>, layout: &Layout) -> Result<Self> {
        Self::new(Bytes::from_vec(bytes, Some(layout))?, Some(layout))
    }

    pub(crate) fn from_source(source: &Source, layout: Option<&Layout>) -> Result<Self> {
        let cache = Bytes::open(source, layout).and_then(|bytes| Self::new(bytes, layout));
        Ok(cache.map_err(|error| error.at(source))?.named_as(source))
    }

    pub(crate) fn named_as(self, source: &Source) -> Self {
        Self { source: Some(source.clone()), ..self }
    }

    pub(crate) fn new(bytes: Bytes, layout: Option<&Layout>) -> Result<Self> {
        match Content::of(&bytes)? {
            Content::Archive => {
                Ok(Self { headers: Candidates::new(&bytes, layout)?, bytes, source: None })
            }
            Content::Snapshot => Err(Error::snapshot_has_no_header()),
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

    /// The layout that reads all of it: the one that was given, a built-in one, or else one inferred from the file.
    ///
    /// # Errors
    ///
    /// If the file is damaged, or no layout fits.
    pub fn layout(&self) -> Result<&Layout> {
        let all = Section::WITH_CONTENTS.iter().copied().collect();
        match self.read(|header| self.read_training(header, &all)) {
            (Ok(_) | Err(ArchiveError::Untrained(_)), header) => Ok(&header.layout),
            (Err(error), _) => Err(self.named(error)),
        }
    }

    /// Its size in bytes, unpacked.
    pub fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// Its regions, in the header's order.
    pub fn regions(&self) -> Vec<Region> {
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

    /// The size that its header states, if it has fewer bytes.
    pub(crate) fn size_before_cut(&self) -> Option<u64> {
        match self.headers.first.require_whole(&self.bytes) {
            Err(ArchiveError::Cut { needed, .. }) => Some(needed),
            _ => None,
        }
    }

    /// The training data, with the given optional sections.
    ///
    /// An inferred layout may leave [some facts](Training::unavailable) open.
    ///
    /// # Errors
    ///
    /// If the file holds none, is damaged, or no layout fits it and reads those sections.
    pub fn training(&self, sections: &[Section]) -> Result<Training> {
        let training = self.available_training(sections)?;
        training.require(sections).map_err(|error| self.named(error))?;
        Ok(training)
    }

    /// With those of the sections that the layout can read.
    pub(crate) fn available_training(&self, sections: &[Section]) -> Result<Training> {
        let sections = sections.iter().copied().collect();
        let (training, _) = self.read(|header| self.read_training(header, &sections));
        let training = training.map_err(|error| self.named(error))?;
        refuse_amplification(&training, self.bytes.len()).map_err(|error| self.named(error))?;
        Ok(training)
    }

    fn read<T>(
        &self,
        part: impl Fn(&Header) -> Result<T, ArchiveError>,
    ) -> (Result<T, ArchiveError>, &Header) {
        self.headers.read(&self.bytes, part)
    }

    fn read_training(
        &self,
        header: &Header,
        sections: &Sections,
    ) -> Result<Training, ArchiveError> {
        let (training, parts) = thread::scope(|scope| {
            // Both walks mostly wait for memory, and neither needs the other.
            let beside = Parts::is_wanted(sections)
                .then(|| scope.spawn(|| self.read_parts(header, sections)));
            let training =
                self.decode(header, |objects| dictionary::read(objects, header, sections));
            (
                training,
                beside.map(|thread| {
                    thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
                }),
            )
        });
        let training = training?
            .ok_or_else(|| ArchiveError::Untrained(requirements::why_untrained(header)))?;
        let parts = parts.unwrap_or_else(|| self.read_parts(header, sections))?;
        Ok(self.completed(training, parts, header, sections))
    }

    fn decode<T>(
        &self,
        header: &Header,
        part: impl FnOnce(&Objects<'_>) -> Result<T, Misfit>,
    ) -> Result<T, ArchiveError> {
        header.require_whole(&self.bytes)?;
        // A dynamic archive's objects lean on those of its base.
        if header.kind == FileKind::DynamicArchive {
            return Err(ArchiveError::Untrained(Untrained::Dynamic));
        }
        let Some(body) = &header.layout.body else {
            return Err(ArchiveError::Untrained(Untrained::OldJdk(header.jvm.clone())));
        };
        let objects = Objects::new(&self.bytes, header, body);
        objects
            .and_then(|objects| part(&objects))
            .map_err(|cause| header.does_not_fit(&self.bytes, cause))
    }

    fn named(&self, error: impl Into<Error>) -> Error {
        match &self.source {
            Some(source) => error.into().at(source),
            None => error.into(),
        }
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").field("jvm", &self.jvm()).finish_non_exhaustive()
    }
}
