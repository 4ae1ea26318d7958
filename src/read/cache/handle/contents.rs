//! The parts of a file that need no training data: its classes, and what takes its space.

use super::Cache;
use crate::error::{Error, ErrorKind, Result};
use crate::model::contents::{Contents, MappedObject};
use crate::model::training::{Origin, Part, Section, Sections, Training};
use crate::read::cache::contents::Parts;
use crate::read::cache::error::ArchiveError;
use crate::read::cache::header::Header;
use crate::read::cache::{contents, requirements};

impl Cache {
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
            Ok(self.completed(
                Training::empty(),
                self.read_parts(header, &sections)?,
                header,
                &sections,
            ))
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

    pub(super) fn read_parts(
        &self,
        header: &Header,
        sections: &Sections,
    ) -> Result<Parts, ArchiveError> {
        self.decode(header, |objects| Parts::read(&self.bytes, objects, header, sections))
    }

    pub(super) fn completed(
        &self,
        mut training: Training,
        parts: Parts,
        header: &Header,
        sections: &Sections,
    ) -> Training {
        parts.add_to(&mut training, sections);
        training.jvm = Some(header.jvm.clone());
        training.origin.is_inferred = header.layout.is_inferred();
        training.origin.file_size = Some(self.size());
        training
    }
}
