//! What a file says of the run that made it, and needs of the run that uses it.

use std::collections::BTreeMap;

use super::cache::Cache;
use super::run::{if_trained, records};
use crate::cache::code::has_precompiler;
use crate::cache::error::{Decoded, NotKnown};
use crate::cache::model::file::{ClassPaths, FileKind, FlagValue};
use crate::cache::model::info::{Info, TrainingState};
use crate::cache::model::requirements::Requirements;
use crate::cache::raw::Header;
use crate::cache::requirements::{Release, StoredPaths, read_requirements, why_untrained};
use crate::error::{ErrorKind, Result};
use crate::training::Sections;

impl Cache {
    fn flags_in(&self, header: &Header) -> Result<BTreeMap<String, FlagValue>> {
        let flags = header.layout.header.flags.iter().map(|(name, flag)| {
            let value = match header.number(flag.at, flag.size.into())? {
                number if flag.size == 1 => FlagValue::Switch(number != 0),
                number => FlagValue::Number(number),
            };
            Ok((name.clone(), value))
        });
        flags
            .collect::<Decoded<_>>()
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
                    .then(|| StoredPaths::read(objects, header, field).map(StoredPaths::into_paths))
                    .transpose()
            })
        };
        let paths = if_trained(self.by_fitting_layout(read).0)?;
        paths.ok().flatten().ok_or_else(|| self.named(NotKnown::ClassPath))
    }

    /// What a launch must have for the JVM to use it.
    ///
    /// # Errors
    ///
    /// If it is damaged, is a configuration or a dynamic archive, or comes from a build whose checks are not known.
    pub fn requirements(&self) -> Result<Requirements> {
        let requirements = self.stated_requirements()?;
        self.verify().map(|()| requirements)
    }

    /// Without the time that a check of every CRC takes.
    pub(crate) fn stated_requirements(&self) -> Result<Requirements> {
        let release = match self.kind() {
            FileKind::Cache if has_precompiler(&self.bytes, &self.headers.first) => {
                return self.by_fitting_layout(|header| self.untried_requirements(header)).0;
            }
            FileKind::Cache => Release::of(&self.headers.first)
                .ok_or_else(|| NotKnown::ChecksOfBuild(self.jvm().into())),
            FileKind::Configuration => Err(NotKnown::ChecksOfConfiguration),
            FileKind::DynamicArchive => Err(NotKnown::ChecksOfDynamicArchive),
        };
        let release = release.map_err(|why| self.named(why))?;
        let flags = self.flags_in(&self.headers.first)?;
        let read = |header: &Header| {
            self.decode(header, |it| {
                read_requirements(&self.bytes, it, header, &release, flags.clone())
            })
        };
        self.by_fitting_layout(read).0
    }

    /// Those that the file proves, for a build with the precompiler.
    fn untried_requirements(&self, header: &Header) -> Result<Requirements> {
        let not_known = || NotKnown::ChecksOfBuild(self.jvm().into());
        let (release, compressed_oops) = Release::carried_over_to(header).ok_or_else(not_known)?;
        let mut flags = self.flags_in(header)?;
        if let Ok(switch @ (0 | 1)) = header.number(compressed_oops, 1) {
            flags.insert("UseCompressedOops".into(), FlagValue::Switch(switch == 1));
        }
        self.decode(header, |it| read_requirements(&self.bytes, it, header, &release, flags))
    }

    /// All that `aotscope info` shows. With `verify` it checks the CRCs, and damage is a result rather than an error.
    ///
    /// # Errors
    ///
    /// If the file is damaged and `verify` is off, or no layout fits it.
    pub fn info(&self, verify: bool) -> Result<Info> {
        let damaged = verify.then(|| self.damaged_parts());
        let (mut training, mut header) = (TrainingState::NotReadForDamage, &self.headers.first);
        let (mut requirements, mut class_paths) = (None, None);
        if damaged.as_ref().is_none_or(Vec::is_empty) {
            let methods;
            (methods, header) = self.count_methods();
            training = if_trained(methods)?
                .map_or_else(TrainingState::Absent, |methods| TrainingState::Present { methods });
            // Without them the rest is still worth showing, and `doctor` tells what is wrong.
            requirements = self.stated_requirements().ok();
            class_paths = match requirements
                .as_ref()
                .map(|it| Ok(it.locations.paths()))
                .unwrap_or_else(|| self.class_paths())
            {
                Err(error) if error.kind() == ErrorKind::Unavailable => None,
                paths => Some(paths?),
            };
        }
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

    fn count_methods(&self) -> (Result<usize>, &Header) {
        self.by_fitting_layout(|header| {
            let training = self.decode(header, |it| {
                Ok(records(it, header, &Sections::new(), &[])?
                    .ok_or_else(|| why_untrained(it, header)))
            })?;
            Ok(training?.methods.len())
        })
    }
}
