//! A file that is opened once, and decoded part by part.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use super::class_path::Stored;
use super::error::{ArchiveError, Misfit};
use super::fit::Candidates;
use super::header::Header;
use super::layout::Layout;
use super::objects::Objects;
use super::release::Release;
use super::{contents, dictionary, requirements};
use crate::error::{Error, ErrorKind, Result};
use crate::model::acceptance::Requirements;
use crate::model::contents::{Contents, MappedObject};
use crate::model::file::{ClassPaths, FileKind, FlagValue, Info, Region, TrainingState, Untrained};
use crate::model::printable::Printable;
use crate::model::training::{Origin, Part, Section, Sections, Training};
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

    /// The JVM flags that the header stores, by name. An inferred layout finds few of them.
    ///
    /// # Errors
    ///
    /// If the file is damaged, or no layout fits.
    pub fn flags(&self) -> Result<BTreeMap<String, FlagValue>> {
        // A header that has moved shows in the training data, and not in the flags.
        let (_, header) = self.read(|header| self.read_training(header, &Sections::new()));
        self.flags_in(header)
    }

    fn flags_in(&self, header: &Header) -> Result<BTreeMap<String, FlagValue>> {
        let flags = header.layout.header.flags.iter().map(|(name, flag)| {
            let value = match header.number(flag.at, flag.size.into())? {
                number if flag.size == 1 => FlagValue::Switch(number != 0),
                number => FlagValue::Number(number),
            };
            Ok((name.clone(), value))
        });
        flags
            .collect::<Result<_, Misfit>>()
            .map_err(|cause| self.named(header.does_not_fit(&self.bytes, cause)))
    }

    /// The class path and module path of the training run.
    ///
    /// # Errors
    ///
    /// If they are damaged. They are unavailable in a dynamic archive and before JDK 25.
    pub fn class_paths(&self) -> Result<ClassPaths> {
        let read = |header: &Header| {
            self.decode(header, |objects| {
                let field = objects.layout.header.class_location_config;
                (!field.is_open())
                    .then(|| Stored::read(objects, header, field).map(Stored::into_paths))
                    .transpose()
            })
        };
        match self.read(read).0 {
            Ok(Some(paths)) => Ok(paths),
            Ok(None) | Err(ArchiveError::Untrained(_)) => Err(self.named(Error::new(
                ErrorKind::Unavailable,
                "the layout does not say where its class path is",
            ))),
            Err(error) => Err(self.named(error)),
        }
    }

    /// What a launch must have for the JVM to use it.
    ///
    /// # Errors
    ///
    /// If it is damaged, is a configuration or a dynamic archive, or comes from a build whose checks are not known.
    pub fn requirements(&self) -> Result<Requirements> {
        let unavailable = |why: &str| Err(self.named(Error::new(ErrorKind::Unavailable, why)));
        let release = match (self.kind(), Release::of(&self.headers.first)) {
            (FileKind::Cache, Some(release)) => release,
            (FileKind::Cache, None) => {
                return unavailable(&format!(
                    "the checks of this build are not known: {}. Start it once with -XX:AOTMode=on, which fails if the cache is rejected",
                    Printable(self.jvm())
                ));
            }
            (FileKind::Configuration, _) => {
                return unavailable(
                    "it is an AOT configuration, which no launch uses. Give the cache that -XX:AOTMode=create makes of it",
                );
            }
            (FileKind::DynamicArchive, _) => {
                return unavailable(
                    "it is a dynamic CDS archive, and the checks of those are not known",
                );
            }
        };
        let flags = self.flags_in(&self.headers.first)?;
        let (requirements, _) = self.read(|header| {
            self.decode(header, |objects| {
                requirements::read(&self.bytes, objects, header, &release, flags.clone())
            })
        });
        requirements.map_err(|error| self.named(error))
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

    /// Its classes and what takes its space. It needs no training data.
    ///
    /// # Errors
    ///
    /// If the file is damaged, is a dynamic archive or from before JDK 25, or the layout lacks the keys.
    pub fn contents(&self) -> Result<Contents> {
        let run = self.without_methods(&[Section::Contents])?;
        run.require_contents().cloned().map_err(|error| self.named(error))
    }

    /// Every object that [`contents`](Self::contents) counts, in the file's order.
    ///
    /// # Errors
    ///
    /// As for `contents`.
    pub fn object_map(&self) -> Result<Vec<MappedObject>> {
        let (map, _) = self.read(|header| {
            self.decode(header, |objects| {
                let keys = objects.layout.contents.as_ref();
                keys.map(|keys| contents::object_map(&self.bytes, objects, header, keys))
                    .transpose()
            })
        });
        let missing = || Error::unreadable(Part::Section(Section::Contents), &["contents".into()]);
        map.map_err(Error::from)
            .and_then(|map| map.ok_or_else(missing))
            .map_err(|error| self.named(error))
    }

    /// The bytes outside the objects, for a file whose objects cannot be read.
    pub(crate) fn contents_by_region(&self) -> Result<Contents> {
        let header = &self.headers.first;
        contents::of_regions(&self.bytes, header)
            .map_err(|cause| self.named(header.does_not_fit(&self.bytes, cause)))
    }

    /// As a run without any method, with those of the sources and contents that can be read.
    pub(crate) fn without_methods(&self, sections: &[Section]) -> Result<Training> {
        let sections = sections.iter().copied().collect();
        let read = |header: &Header| {
            self.decode(header, |objects| {
                self.with_contents(Training::empty(), objects, header, &sections)
            })
        };
        match self.read(read).0 {
            Err(ArchiveError::Untrained(why)) => {
                let origin = Origin {
                    untrained: Some(why),
                    file_size: Some(self.size()),
                    ..Origin::default()
                };
                Ok(Training { jvm: Some(self.jvm().into()), origin, ..Training::empty() })
            }
            run => run.map_err(|error| self.named(error)),
        }
    }

    /// As `available_training`, but a file without training data gives what it has.
    pub(crate) fn training_if_any(&self, sections: &[Section]) -> Result<Training> {
        match self.available_training(sections) {
            Err(why) if why.kind() == ErrorKind::Untrained => {
                let mut run = self.without_methods(sections)?;
                run.origin
                    .untrained
                    .get_or_insert_with(|| requirements::why_untrained(&self.headers.first));
                Ok(run)
            }
            run => run,
        }
    }

    /// Everything that `info` shows. With `verify`, damage is a result rather than an error.
    pub(crate) fn describe(&self, verify: bool) -> Result<Info> {
        let damaged = verify.then(|| self.damaged_parts());
        let (training, header) = if damaged.as_ref().is_some_and(|parts| !parts.is_empty()) {
            (TrainingState::NotReadForDamage, &self.headers.first)
        } else {
            match self.read(|header| self.read_training(header, &Sections::new())) {
                (Ok(training), header) => {
                    (TrainingState::Present { methods: training.methods.len() }, header)
                }
                (Err(ArchiveError::Untrained(why)), header) => (TrainingState::Absent(why), header),
                (Err(error), _) => return Err(self.named(error)),
            }
        };
        let is_readable = !matches!(training, TrainingState::NotReadForDamage);
        let class_paths = match is_readable.then(|| self.class_paths()) {
            Some(Err(error)) if error.kind() == ErrorKind::Unavailable => None,
            paths => paths.transpose()?,
        };
        // Without them the rest is still worth showing, and `doctor` tells what is wrong.
        let requirements = is_readable.then(|| self.requirements().ok()).flatten();
        Ok(Info {
            kind: self.kind(),
            jvm: self.jvm().to_owned(),
            layout: header.layout.name.clone(),
            is_inferred: header.layout.is_inferred(),
            size: self.size(),
            training,
            flags: self.flags_in(header)?,
            regions: self.regions(),
            class_paths,
            requirements,
            damaged,
        })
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
        let training = self.decode(header, |objects| {
            let training = dictionary::read(objects, header, sections)?;
            training
                .map(|training| self.with_contents(training, objects, header, sections))
                .transpose()
        })?;
        training.ok_or_else(|| ArchiveError::Untrained(requirements::why_untrained(header)))
    }

    fn with_contents(
        &self,
        mut training: Training,
        objects: &Objects<'_>,
        header: &Header,
        sections: &Sections,
    ) -> Result<Training, Misfit> {
        contents::add_to(&mut training, &self.bytes, objects, header, sections)?;
        training.jvm = Some(header.jvm.clone());
        training.origin.is_inferred = header.layout.is_inferred();
        training.origin.file_size = Some(self.size());
        Ok(training)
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
