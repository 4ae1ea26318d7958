//! What a file says of the run that made it, and needs of the run that uses it.

use std::collections::BTreeMap;

use super::Cache;
use crate::error::{Error, ErrorKind, Result};
use crate::model::acceptance::Requirements;
use crate::model::file::{ClassPaths, FileKind, FlagValue, Info, TrainingState};
use crate::model::printable::Printable;
use crate::model::training::Sections;
use crate::read::cache::class_path::Stored;
use crate::read::cache::error::{ArchiveError, Misfit};
use crate::read::cache::header::Header;
use crate::read::cache::release::Release;
use crate::read::cache::requirements;

impl Cache {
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
}
