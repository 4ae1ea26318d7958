//! Reads the chosen files, each only when it has changed.

use std::fmt;
use std::io::Read;

use super::request::{Chosen, File};
use crate::analysis::overview::Overview;
use crate::error::Result;
use crate::model::{Filter, ProductionRun, Recording, Requirements, Training, Wanted};
use crate::read::{Input, Stream};
use crate::report::{notes, wording};

/// The files that the browser holds.
pub(crate) trait Files {
    fn open(&self, id: u32) -> impl Read;
}

struct Dropped<'a, F>(&'a File, &'a F);

impl<F> fmt::Display for Dropped<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name)
    }
}

impl<F: Files> Stream for Dropped<'_, F> {
    fn stream<T>(&self, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        read(&mut self.1.open(self.0.id)).map_err(|error| error.at(self))
    }
}

/// What is kept of a cache or a snapshot, once its bytes are gone.
pub(super) struct Run {
    pub name: String,
    pub training: Training,
    pub requirements: Option<Requirements>,
}

impl Run {
    fn read(file: &impl Stream, wanted: Wanted<'_>) -> Result<Self> {
        let input = Input::of_stream(file)?;
        let requirements = input.cache().and_then(|cache| cache.stated_requirements()).ok();
        let mut training = input.read(wanted)?;
        training.leave_out_build_folders();
        Ok(Self { name: file.to_string(), training, requirements })
    }
}

/// What some files were read as.
struct Kept<T>(Option<(Vec<File>, T)>);

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Kept<T> {
    /// `None` if no file is chosen.
    fn get<F>(
        &mut self,
        chosen: &[File],
        files: &F,
        read: impl FnOnce(&[Dropped<'_, F>]) -> Result<T>,
    ) -> Result<Option<&mut T>> {
        // The old value goes first, so that two large ones are never in memory together.
        self.0.take_if(|(kept, _)| kept != chosen);
        if self.0.is_none() && !chosen.is_empty() {
            let value = read(&Vec::from_iter(chosen.iter().map(|file| Dropped(file, files))))?;
            self.0 = Some((chosen.into(), value));
        }
        Ok(self.0.as_mut().map(|(_, value)| value))
    }
}

#[derive(Default)]
pub(super) struct Inputs {
    cache: Kept<Run>,
    log: Kept<ProductionRun>,
    recording: Kept<Recording>,
    baseline: Kept<Run>,
}

pub(super) struct Loaded<'a> {
    pub cache: &'a Run,
    pub log: Option<&'a ProductionRun>,
    pub recording: Option<&'a Recording>,
    pub baseline: Option<&'a Run>,
}

impl Inputs {
    pub fn read(&mut self, chosen: &Chosen, files: &impl Files) -> Result<Loaded<'_>> {
        let own =
            chosen.own.iter().map(|typed| notes::own_pattern(typed).map_err(|it| it.at(typed)));
        let own = Filter::new(own.collect::<Result<Vec<_>>>()?);
        let cache =
            self.cache.get(&chosen.cache, files, |it| Run::read(&it[0], Overview::WANTED))?;
        let cache = cache.expect("a cache is always chosen");
        cache.training.name_own_code(own);
        let log = self.log.get(&chosen.logs, files, |it| ProductionRun::from_sources(it))?;
        let recording =
            self.recording.get(&chosen.recordings, files, |it| Recording::from_sources(it))?;
        let baseline = self
            .baseline
            .get(&chosen.baseline, files, |it| Run::read(&it[0], Overview::WANTED_OF_BASELINE))?;
        Ok(Loaded {
            cache,
            log: log.map(|it| &*it),
            recording: recording.map(|it| &*it),
            baseline: baseline.map(|it| &*it),
        })
    }
}

impl Loaded<'_> {
    /// What the command prints on standard error.
    pub fn notes(&self) -> Vec<String> {
        let inferred = [self.cache]
            .into_iter()
            .chain(self.baseline)
            .filter(|it| it.training.origin.is_inferred);
        let inferred =
            inferred.map(|it| notes::inference(&it.name, &it.training.origin.open_fields));
        let with_gaps = self.log.filter(|log| log.dropped_lines > 0);
        let with_gaps = with_gaps
            .map(|log| format!("{}: {}", log.name, wording::dropped_lines(log.dropped_lines)));
        inferred.chain(with_gaps).chain(notes::idle_own_code(&self.cache.training)).collect()
    }
}
