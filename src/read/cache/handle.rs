//! A file that is opened once, and decoded part by part.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use super::error::{ArchiveError, Misfit};
use super::header::Header;
use super::layout::{Body, Layout};
use super::objects::Objects;
use super::{class_path, dictionary};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::model::file::{ClassPaths, FileKind, FlagValue, Info, Region, TrainingState, Untrained};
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
    header: Header,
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
    /// If the file cannot be read, is no cache, or has a header that is cut short or unknown.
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
    /// If they are no cache, or have a header that is cut short or unknown.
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
        Ok(Self { source: Some(source.clone()), ..cache.map_err(|error| error.at(source))? })
    }

    pub(crate) fn new(bytes: Bytes, layout: Option<&Layout>) -> Result<Self> {
        match Content::of(&bytes)? {
            Content::Archive => {
                Ok(Self { header: Header::parse(&bytes, layout)?, bytes, source: None })
            }
            Content::Snapshot => {
                Err(Error::new(ErrorKind::NotACache, "a snapshot has no header to describe")
                    .with_remedy(Remedy::DescribeTheCache))
            }
        }
    }

    /// What the JVM wrote it as.
    pub fn kind(&self) -> FileKind {
        self.header.kind
    }

    /// The JVM that wrote it, in its own words.
    pub fn jvm(&self) -> &str {
        &self.header.jvm
    }

    /// The layout that it is read by.
    pub fn layout(&self) -> &Layout {
        &self.header.layout
    }

    /// Its size in bytes, unpacked.
    pub fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// Its regions, in the header's order.
    pub fn regions(&self) -> Vec<Region> {
        let regions = self.layout().header.regions.iter().zip(&self.header.regions);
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
        self.header.damaged_parts(&self.bytes)
    }

    /// The JVM flags that the header stores, by name.
    ///
    /// # Errors
    ///
    /// If the layout puts one outside the header.
    pub fn flags(&self) -> Result<BTreeMap<String, FlagValue>> {
        let flags = self.layout().header.flags.iter().map(|(name, flag)| {
            let value = match self.header.number(flag.at, flag.size.into())? {
                number if flag.size == 1 => FlagValue::Switch(number != 0),
                number => FlagValue::Number(number),
            };
            Ok((name.clone(), value))
        });
        flags.collect::<Result<_, Misfit>>().map_err(|cause| self.named(self.misfit(cause)))
    }

    /// The class path and module path of the training run.
    ///
    /// # Errors
    ///
    /// If they are damaged. They are unavailable in a dynamic archive and before JDK 25.
    pub fn class_paths(&self) -> Result<ClassPaths> {
        let Ok(body) = self.body() else {
            let message = "the class path of this kind of file is not read";
            return Err(self.named(Error::new(ErrorKind::Unavailable, message)));
        };
        self.decode(body, |objects| class_path::read(objects, &self.header))
            .map_err(|error| self.named(error))
    }

    /// The training data, with the given optional sections.
    ///
    /// # Errors
    ///
    /// If the file holds none, is damaged, or does not fit the layout.
    pub fn training(&self, sections: &[Section]) -> Result<Training> {
        let training = self.read_training(&sections.iter().copied().collect());
        let training = training.map_err(|error| self.named(error))?;
        refuse_amplification(&training, self.bytes.len()).map_err(|error| self.named(error))?;
        Ok(training)
    }

    /// Everything that `info` shows. With `verify`, damage is a result rather than an error.
    pub(crate) fn describe(&self, verify: bool) -> Result<Info> {
        let mut info = Info {
            kind: self.kind(),
            jvm: self.jvm().to_owned(),
            layout: self.layout().name.clone(),
            size: self.size(),
            training: TrainingState::NotReadForDamage,
            flags: self.flags()?,
            regions: self.regions(),
            class_paths: None,
            damaged: verify.then(|| self.damaged_parts()),
        };
        if info.damaged.as_ref().is_some_and(|parts| !parts.is_empty()) {
            return Ok(info);
        }
        info.training = match self.read_training(&Sections::new()) {
            Ok(training) => TrainingState::Present { methods: training.methods.len() },
            Err(ArchiveError::Untrained(why)) => TrainingState::Absent(why),
            Err(error) => return Err(self.named(error)),
        };
        info.class_paths = match self.class_paths() {
            Err(error) if error.kind() == ErrorKind::Unavailable => None,
            paths => Some(paths?),
        };
        Ok(info)
    }

    fn read_training(&self, sections: &Sections) -> Result<Training, ArchiveError> {
        self.header.require_whole(&self.bytes)?;
        let body = self.body().map_err(ArchiveError::Untrained)?;
        self.decode(body, |objects| dictionary::read(objects, &self.header, sections))?
            .ok_or(ArchiveError::Untrained(Untrained::EmptyDictionary(self.kind())))
    }

    /// The layout of the objects, or why this file has none to read.
    fn body(&self) -> Result<&Body, Untrained> {
        // A dynamic archive's objects lean on those of its base.
        if self.kind() == FileKind::DynamicArchive {
            return Err(Untrained::Dynamic);
        }
        self.layout().body.as_ref().ok_or_else(|| Untrained::OldJdk(self.jvm().to_owned()))
    }

    fn decode<T>(
        &self,
        body: &Body,
        part: impl FnOnce(&Objects<'_>) -> Result<T, Misfit>,
    ) -> Result<T, ArchiveError> {
        self.header.require_whole(&self.bytes)?;
        let objects = Objects::new(&self.bytes, &self.header, body);
        objects.and_then(|objects| part(&objects)).map_err(|cause| self.misfit(cause))
    }

    fn misfit(&self, cause: Misfit) -> ArchiveError {
        self.header.does_not_fit(&self.bytes, cause)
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
