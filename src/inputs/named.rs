//! Reads the files that a user named.

use std::sync::Arc;

use super::checked::{Inputs, Run};
#[cfg(not(feature = "doctor"))]
use super::plain_file::{Deployment, ImageOptions};
use crate::cache::{Cache, Input, Layout};
#[cfg(feature = "doctor")]
use crate::deployment::{Deployment, ImageOptions};
use crate::error::{Error, Result};
use crate::files::{Source, side_by_side};
use crate::production::{ProductionRun, Recording};
use crate::training::{Filter, Pattern, Section, Wanted};

/// How caches and images are read.
#[derive(Default)]
pub(crate) struct Reading {
    pub layout: Option<Layout>,
    pub image: ImageOptions,
}

/// A cache or a snapshot where it lives. Standard input can be opened only once, so this is kept to ask it again.
pub(crate) struct Opened {
    pub input: Arc<Input>,
    pub deployment: Deployment,
    name: String,
}

impl Reading {
    pub fn deployment(&self, source: &Source) -> Result<Deployment> {
        Deployment::of_source(source, self.layout.as_ref(), &self.image)
    }

    pub fn open(&self, source: &Source) -> Result<Opened> {
        let deployment = self.deployment(source)?;
        Ok(Opened { input: deployment.input()?, deployment, name: source.to_string() })
    }
}

impl Opened {
    pub fn cache(&self) -> Result<&Cache> {
        self.input.cache()
    }

    pub fn read(&self, wanted: Wanted<'_>) -> Result<Run> {
        let training = self.deployment.read(&self.input, wanted)?;
        Ok(Run::of(self.name.clone(), training, &self.input, wanted))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Named<'a> {
    pub cache: &'a Source,
    /// With what to read of it.
    pub baseline: Option<(&'a Source, Wanted<'a>)>,
    pub logs: &'a [Source],
    pub recordings: &'a [Source],
    pub own: &'a [Pattern],
}

impl<'a> Named<'a> {
    pub fn cache(cache: &'a Source) -> Self {
        Self { cache, baseline: None, logs: &[], recordings: &[], own: &[] }
    }

    /// `wanted` is what the analysis needs. What the check of a log or a recording needs is added to it.
    pub fn read(self, wanted: Wanted<'_>, reading: &Reading) -> Result<Inputs> {
        let evidence = self.logs.iter().chain(self.recordings);
        Source::require_one_standard_input(
            evidence.chain([self.cache]).chain(self.baseline.map(|it| it.0)),
        )?;
        let read = |source, wanted: Wanted<'_>| {
            let of_evidence = [
                (!self.logs.is_empty()).then_some(Section::Classes),
                (!self.recordings.is_empty()).then_some(Section::Sources),
            ];
            let optional = Vec::from_iter(
                wanted.optional.iter().copied().chain(of_evidence.into_iter().flatten()),
            );
            reading.open(source)?.read(Wanted { optional: &optional, ..wanted })
        };
        let read_evidence = || Ok((self.read_log()?, self.read_recording()?));
        let (run, evidence): (_, Result<_>) = match self.logs.len() + self.recordings.len() {
            0 => (read(self.cache, wanted), Ok((None, None))),
            _ => side_by_side(|| read(self.cache, wanted), read_evidence),
        };
        let ((log, recording), run) = (evidence?, run?);
        let baseline = self.baseline.map(|(source, wanted)| read(source, wanted)).transpose()?;
        Inputs { run, baseline, log, recording }.checked(Filter::new(self.own.to_vec()))
    }

    pub fn read_log(self) -> Result<Option<Arc<ProductionRun>>> {
        (!self.logs.is_empty())
            .then(|| ProductionRun::from_sources(self.logs).map(Arc::new))
            .transpose()
    }

    fn read_recording(self) -> Result<Option<Arc<Recording>>> {
        (!self.recordings.is_empty())
            .then(|| Recording::from_sources(self.recordings).map(Arc::new))
            .transpose()
    }
}

impl Source {
    pub(crate) fn require_one_standard_input<'s>(
        inputs: impl IntoIterator<Item = &'s Self>,
    ) -> Result<()> {
        match inputs.into_iter().filter(|&input| *input == Self::StandardInput).count() {
            0 | 1 => Ok(()),
            _ => Err(Error::invalid("only one input can come from standard input")),
        }
    }
}
