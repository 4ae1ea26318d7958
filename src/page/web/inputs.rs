//! Reads the chosen files, each only when it has changed.

use std::fmt;
use std::io::Read;
use std::sync::Arc;

use super::request::{Chosen, File};
use crate::cache::Input;
use crate::error::Result;
use crate::files::Stream;
use crate::inputs::{Inputs, Run};
use crate::own::own_pattern;
use crate::page::overview::Overview;
use crate::production::{ProductionRun, Recording};
use crate::training::{Filter, Wanted};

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

fn read_run(file: &impl Stream, wanted: Wanted<'_>) -> Result<Run> {
    let input = Input::of_stream(file)?;
    Ok(Run::of(file.to_string(), input.read(wanted)?, &input, wanted))
}

/// Fails with the command's message for a file that is no cache and no snapshot.
pub(super) fn require_cache(file: &File, files: &impl Files) -> Result<()> {
    read_run(&Dropped(file, files), Wanted::optional(&[])).map(drop)
}

/// What some files were read as.
struct Kept<T>(Option<(Vec<File>, T)>);

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone> Kept<T> {
    /// `None` if no file is chosen.
    fn get<F>(
        &mut self,
        chosen: &[File],
        files: &F,
        read: impl FnOnce(&[Dropped<'_, F>]) -> Result<T>,
    ) -> Result<Option<T>> {
        // The old value goes first, so that two large ones are never in memory together.
        self.0.take_if(|(kept, _)| kept != chosen);
        if self.0.is_none() && !chosen.is_empty() {
            let value = read(&Vec::from_iter(chosen.iter().map(|file| Dropped(file, files))))?;
            self.0 = Some((chosen.into(), value));
        }
        Ok(self.0.as_ref().map(|(_, value)| value.clone()))
    }
}

#[derive(Default)]
pub(super) struct KeptInputs {
    cache: Kept<Run>,
    log: Kept<Arc<ProductionRun>>,
    recording: Kept<Arc<Recording>>,
    baseline: Kept<Run>,
}

impl KeptInputs {
    pub fn read(&mut self, chosen: &Chosen, files: &impl Files) -> Result<Inputs> {
        let own = chosen.own.iter().map(|typed| own_pattern(typed).map_err(|it| it.at(typed)));
        let own = Filter::new(own.collect::<Result<Vec<_>>>()?);
        let run = self.cache.get(&chosen.cache, files, |it| read_run(&it[0], Overview::WANTED))?;
        let inputs = Inputs {
            run: run.expect("a cache is always chosen"),
            log: self
                .log
                .get(&chosen.logs, files, |it| ProductionRun::from_sources(it).map(Arc::new))?,
            recording: self
                .recording
                .get(&chosen.recordings, files, |it| Recording::from_sources(it).map(Arc::new))?,
            baseline: self.baseline.get(&chosen.baseline, files, |it| {
                read_run(&it[0], Overview::WANTED_OF_BASELINE)
            })?,
        };
        inputs.checked(own)
    }
}
