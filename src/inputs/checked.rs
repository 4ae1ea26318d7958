//! A run with its own code, and with the evidence that was checked against it.

use std::sync::Arc;

use crate::cache::{Input, Requirements, inference};
use crate::error::Result;
use crate::own::{OwnCode, idle_own_code};
use crate::production::{CUT_LOG, ProductionRun, Recording, dropped_lines, fit};
use crate::training::{Contents, Fact, Filter, Section, Training, Wanted};

/// What is kept of a cache or a snapshot, once its bytes are gone.
#[derive(Clone)]
pub(crate) struct Run {
    /// What messages call it.
    pub name: String,
    pub training: Arc<Training>,
    /// Read with the contents. `None` for a snapshot, and for a build whose checks are not known.
    pub requirements: Option<Arc<Requirements>>,
    /// For a file whose objects cannot be read, if its contents were wanted: the bytes of its regions.
    pub regions: Option<Result<Contents>>,
}

impl Run {
    pub fn of(name: String, training: Training, input: &Input, wanted: Wanted<'_>) -> Self {
        let cache = input.cache().ok().filter(|_| wanted.sections().contains(&Section::Contents));
        let is_unreadable = training.origin.untrained.is_some() && training.contents.is_none();
        Self {
            name,
            requirements: cache.and_then(|it| it.stated_requirements().ok()).map(Arc::new),
            regions: cache.filter(|_| is_unreadable).map(|it| it.contents_by_region()),
            training: Arc::new(training),
        }
    }
}

pub(crate) struct Inputs {
    pub run: Run,
    pub baseline: Option<Run>,
    pub log: Option<Arc<ProductionRun>>,
    pub recording: Option<Arc<Recording>>,
}

impl Inputs {
    /// Names the team's own code, and refuses a log or a recording that does not fit the run.
    pub fn checked(mut self, own: Filter) -> Result<Self> {
        for run in [&mut self.run].into_iter().chain(&mut self.baseline) {
            if own != run.training.named_own {
                Arc::make_mut(&mut run.training).named_own = own.clone();
            }
        }
        let training = self.training();
        let of_log = self.log().map(|log| fit::require_log(training, log));
        let of_recording = self
            .recording()
            .map(|it| fit::require_recording(training, it, OwnCode::of(training).as_ref()));
        let fits: Result<()> = of_log.into_iter().chain(of_recording).collect();
        fits.map_err(|error| error.at(&self.run.name)).map(|()| self)
    }

    pub fn training(&self) -> &Training {
        &self.run.training
    }

    pub fn log(&self) -> Option<&ProductionRun> {
        self.log.as_deref()
    }

    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_deref()
    }

    /// Says that a layout was inferred: once, however many of the files that holds for.
    pub fn note(&self) -> Option<String> {
        let run = [&self.run]
            .into_iter()
            .chain(&self.baseline)
            .find(|it| it.training.origin.is_inferred)?;
        Some(inference(&run.name, &run.training.origin.open_fields))
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(log) = self.log() {
            let dropped = (log.dropped_lines > 0).then(|| dropped_lines(log.dropped_lines));
            let gaps = dropped.into_iter().chain(log.is_cut.then(|| CUT_LOG.into()));
            warnings.extend(gaps.map(|gap| format!("{}: {gap}", log.name)));
        }
        if let Some(recording) = self.recording().filter(|it| it.repeated_chunks > 0) {
            warnings.push(format!(
                "{}: some samples are there twice, and are counted once.",
                recording.name
            ));
        }
        for run in [&self.run].into_iter().chain(&self.baseline) {
            let unavailable = run.training.require_facts(&[Fact::StoredCode]).err();
            warnings.extend(unavailable.map(|why| format!("{}: {why}.", run.name)));
        }
        warnings.extend(idle_own_code(self.training()));
        warnings
    }
}
