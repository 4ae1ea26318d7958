//! Everything that the HTML page shows, gathered from the other analyses.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::coverage::Coverage;
use super::diff::{Diff, Side};
use super::explain::Explanations;
use super::findings::Findings;
use super::precompiler::is_disqualified;
use super::replay::{self, Replay};
use super::score::Score;
use super::size::{GroupBy, Size};
use super::summary::Summary;
use super::terms::has_reached_c2;
use crate::error::{ErrorKind, Result};
use crate::model::{
    Filter, Kind, Level, Method, ProductionRun, Recording, Records, Requirements, Rule, Section,
    Thresholds, Training, Wanted,
};

const MAX_BINS: u32 = 60;

/// Everything that the HTML page shows of a run.
#[derive(Debug)]
pub struct Overview<'t> {
    pub(crate) name: Option<String>,
    pub(crate) summary: Summary<'t>,
    /// By highest top-level compile, then by highest level.
    pub(crate) grid: [[Cell; 5]; 5],
    pub(crate) timeline: Timeline,
    pub(crate) packages: Vec<Package<'t>>,
    /// An error in a part is shown in its section, since the rest of the page still holds.
    pub(crate) findings: Result<Findings<'t>>,
    pub(crate) replay: Result<Replay<'t>>,
    pub(crate) explanations: Explanations<'t>,
    pub(crate) size: Result<Size<'t>>,
    pub(crate) requirements: Option<Requirements>,
    pub(crate) coverage: Option<Result<Coverage<'t>>>,
    pub(crate) baseline: Option<Baseline<'t>>,
    /// Of the current rule and of the old one, if a log shows compiles.
    pub(crate) scores: Option<Result<[Score<'t>; 2]>>,
}

/// What changed since an earlier run.
#[derive(Debug)]
pub(crate) struct Baseline<'t> {
    pub name: String,
    pub diff: Diff<'t>,
    /// Whether it has training data. Without any, its selection is empty and says nothing.
    pub is_trained: bool,
    /// By source and by class, if both have their contents.
    pub sizes: Option<[Size<'t>; 2]>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cell {
    pub methods: usize,
    pub disqualified: usize,
}

/// The stored compiles, counted in equal ranges of their ids.
#[derive(Debug)]
pub(crate) struct Timeline {
    pub ids_per_bin: u32,
    /// For tiers 1 to 4.
    pub bins: [Vec<usize>; 4],
}

#[derive(Debug, Default)]
pub(crate) struct Package<'t> {
    pub name: &'t str,
    pub methods: usize,
    pub reached_c2: usize,
}

impl<'t> Overview<'t> {
    /// What to read of the cache.
    pub(crate) const WANTED: Wanted<'static> =
        Wanted { records: Records::Optional, required: &[], optional: Section::WITH_CONTENTS };
    /// What to read of a baseline.
    pub(crate) const WANTED_OF_BASELINE: Wanted<'static> =
        Wanted { optional: &[Section::Sources, Section::Contents], ..Self::WANTED };

    /// Runs every analysis that the run's sections allow.
    ///
    /// # Errors
    ///
    /// If its counts are unavailable, or the production run is of another program.
    pub fn of(
        training: &'t Training,
        log: Option<&ProductionRun>,
        thresholds: &Thresholds,
    ) -> Result<Self> {
        // Logs of loads and compiles alone say nothing of awaited classes.
        // Nor does a cache without training data wait for any.
        let log =
            log.filter(|log| log.shows_initialisations() && training.origin.untrained.is_none());
        log.map_or(Ok(()), |log| replay::require_same_program(training, log))?;
        let log_for_methods = log.filter(|_| training.has_section(Section::Dependencies));
        let mut grid = [[Cell::default(); 5]; 5];
        for method in &training.methods {
            let cell =
                &mut grid[method.highest_top_level().index()][method.highest_level().index()];
            cell.methods += 1;
            cell.disqualified += usize::from(is_disqualified(method));
        }
        let all = Filter::default();
        Ok(Self {
            summary: Summary::of(training, thresholds)?,
            grid,
            timeline: timeline(&training.methods),
            packages: packages(&training.methods),
            findings: Findings::of(training, Kind::ALL, &all, thresholds),
            replay: Replay::of(training, &all, log),
            explanations: Explanations::of_trained(
                training,
                |_| true,
                &[Rule::old(), Rule::current()],
                log_for_methods,
                thresholds,
            )?,
            size: training
                .require_contents()
                .map(|contents| Size::of(contents, GroupBy::Source, None)),
            name: None,
            requirements: None,
            coverage: None,
            baseline: None,
            scores: None,
        })
    }

    /// As [`of`](Self::of), and with a log also [`with_coverage`](Self::with_coverage).
    ///
    /// # Errors
    ///
    /// As for those two.
    pub fn with_log(
        training: &'t Training,
        log: Option<&'t ProductionRun>,
        thresholds: &Thresholds,
    ) -> Result<Self> {
        log.into_iter().try_fold(Self::of(training, log, thresholds)?, Self::with_coverage)
    }

    /// With the logs and the recordings of production, as far as there are any.
    pub(crate) fn with_production(
        training: &'t Training,
        log: Option<&'t ProductionRun>,
        recording: Option<&'t Recording>,
        thresholds: &Thresholds,
    ) -> Result<Self> {
        recording
            .into_iter()
            .try_fold(Self::with_log(training, log, thresholds)?, Self::with_recording)
    }

    /// What the page calls the cache, such as its file's name.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Adds what a launch must have for the JVM to use the cache.
    #[must_use]
    pub fn with_requirements(self, requirements: Requirements) -> Self {
        Self { requirements: Some(requirements), ..self }
    }

    /// Adds what a production run lacked, and grades by it.
    ///
    /// # Errors
    ///
    /// If the run did not use this cache. A lack of [`Coverage::SECTIONS`] is no error, and the page mentions it.
    pub fn with_coverage(mut self, run: &'t ProductionRun) -> Result<Self> {
        let coverage = Coverage::of(self.summary.training, run);
        match &coverage {
            Ok(coverage) => self.summary = self.summary.with_coverage(coverage),
            Err(error) if error.kind() == ErrorKind::Invalid => return Err(error.clone()),
            Err(_) => {}
        }
        let training = self.summary.training;
        let score = |rule| Score::of(rule, training, run, &Filter::default());
        let scores =
            run.shows_compiles().then(|| Ok([score(Rule::current())?, score(Rule::old())?]));
        Ok(Self { coverage: Some(coverage), scores, ..self })
    }

    /// Adds where production spent its time. If there is a log too, add that first.
    ///
    /// # Errors
    ///
    /// If the recording is of another program, or the run is narrowed.
    pub fn with_recording(mut self, recording: &'t Recording) -> Result<Self> {
        let training = self.summary.training;
        let sampled = Coverage::of_only(training, None, Some(recording), &Filter::default())?;
        match &mut self.coverage {
            Some(Ok(coverage)) => coverage.samples = sampled.samples,
            _ => self.coverage = Some(Ok(sampled)),
        }
        Ok(self)
    }

    /// Adds what changed since an earlier run, under the current rule.
    ///
    /// # Errors
    ///
    /// If the two are narrowed to methods that they do not share.
    pub fn with_baseline(self, name: impl Into<String>, old: &'t Training) -> Result<Self> {
        let (new, rule) = (self.summary.training, Rule::current());
        let baseline = Baseline {
            name: name.into(),
            diff: Diff::between(Side::new(old, rule), Side::new(new, rule), &Filter::default(), 0)?,
            is_trained: old.origin.untrained.is_none(),
            sizes: new.contents().zip(old.contents()).map(|(new, old)| {
                [GroupBy::Source, GroupBy::Class].map(|by| Size::of(new, by, Some(old)))
            }),
        };
        Ok(Self { baseline: Some(baseline), ..self })
    }
}

fn timeline(methods: &[Method]) -> Timeline {
    let last_id =
        methods.iter().flat_map(Method::compiles).map(|compile| compile.id.0).max().unwrap_or(0);
    let ids_per_bin = last_id / MAX_BINS + 1;
    let bins = Level::COMPILED.map(|level| {
        let mut bins = vec![0; (last_id / ids_per_bin) as usize + 1];
        for id in methods.iter().filter_map(|method| method.compile_at(level)) {
            bins[(id.0 / ids_per_bin) as usize] += 1;
        }
        bins
    });
    Timeline { ids_per_bin, bins }
}

fn packages(methods: &[Method]) -> Vec<Package<'_>> {
    let mut by_name = BTreeMap::new();
    for method in methods {
        let name = method.name.package();
        let package = by_name.entry(name).or_insert(Package { name, ..Package::default() });
        package.methods += 1;
        package.reached_c2 += usize::from(has_reached_c2(method));
    }
    let mut packages: Vec<_> = by_name.into_values().collect();
    packages.sort_by_key(|package| Reverse(package.methods));
    packages
}
