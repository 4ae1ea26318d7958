//! Everything that the HTML page shows, gathered from the other analyses.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::cache::Requirements;
use crate::contents::{GroupBy, Size};
use crate::coverage::Coverage;
use crate::error::Result;
use crate::explain::Explanations;
use crate::files::side_by_side;
use crate::findings::{Findings, Kind};
use crate::production::{ProductionRun, Recording, fit};
use crate::replay::Replay;
use crate::select::{Applied, Curve, Diff, Rule, Score, Side, is_disqualified};
use crate::summary::Summary;
use crate::training::{
    Filter, Level, Method, Records, Section, Thresholds, Training, Wanted, has_reached_c2,
};

const MAX_BINS: u32 = 60;

/// Everything that the HTML page shows of a run.
#[derive(Debug)]
pub struct Overview<'t> {
    pub(crate) name: Option<String>,
    pub(crate) log: Option<&'t ProductionRun>,
    pub(crate) recording: Option<&'t Recording>,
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
    /// The scores of the current rule and of the old one, if a log shows compiles.
    pub(crate) scores: Option<Result<[Score<'t>; 2]>>,
    /// The curves of those two rules and of any others, if the log shows compile time.
    pub(crate) curves: Vec<Curve>,
}

/// What changed since an earlier run.
#[derive(Debug)]
pub(crate) struct Baseline<'t> {
    pub name: String,
    pub training: &'t Training,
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
    pub(crate) const WANTED: Wanted<'static> = Wanted {
        records: Records::Optional,
        required: &[],
        optional: Section::ALL,
        counts_strings: true,
    };
    /// What to read of a baseline.
    pub(crate) const WANTED_OF_BASELINE: Wanted<'static> = Wanted {
        optional: &[Section::Sources, Section::Contents],
        counts_strings: false,
        ..Self::WANTED
    };

    /// Runs every analysis that the run's sections allow, with production's log and recording if there are any.
    ///
    /// # Errors
    ///
    /// If its counts are unavailable, or the log or the recording is of another program.
    pub fn of(
        training: &'t Training,
        log: Option<&'t ProductionRun>,
        recording: Option<&'t Recording>,
        thresholds: &Thresholds,
    ) -> Result<Self> {
        let all = Filter::default();
        log.map_or(Ok(()), |log| fit::require_log(training, log))?;
        // A snapshot may lack the sections that a log is joined with. That leaves the samples, and the page says so.
        let cover = |log| Coverage::of_only(training, log, recording, &all);
        let coverage = match log.is_some().then(|| cover(log)) {
            Some(Ok(coverage)) => Some(Ok(coverage)),
            _ if recording.is_some() => Some(Ok(cover(None)?)),
            failed => failed,
        };
        let summary = Summary::of(training, thresholds)?;
        let summary = coverage.iter().flatten().fold(summary, Summary::with_coverage);
        let scores = log.filter(|log| log.shows_compiles()).map(|log| {
            let score = |rule| Score::of(rule, training, log, &all);
            Ok([score(Rule::current())?, score(Rule::old())?])
        });
        let timed = log.filter(|it| it.shows_compile_time() && matches!(scores, Some(Ok(_))));
        let curves = timed.into_iter().flat_map(|log| {
            [Rule::current(), Rule::old()].map(|rule| Curve::of(&Applied::of(rule, training)?, log))
        });
        let curves = curves.collect::<Result<_>>()?;
        // Logs of loads and compiles alone say nothing of awaited classes.
        // Nor does a cache without training data wait for any.
        let log_of_replay =
            log.filter(|log| log.shows_initialisations() && training.origin.untrained.is_none());
        let log_for_methods = log_of_replay.filter(|_| training.has_section(Section::Dependencies));
        let log_of_decisions = log.filter(|log| !log.decisions.is_empty());
        let mut grid = [[Cell::default(); 5]; 5];
        for method in &training.methods {
            let cell =
                &mut grid[method.highest_top_level().index()][method.highest_level().index()];
            cell.methods += 1;
            cell.disqualified += usize::from(is_disqualified(method));
        }
        let explain = || {
            let rules = [Rule::old(), Rule::current()];
            Explanations::of_trained(training, |_| true, &rules, log_for_methods, thresholds)
        };
        let ((explanations, replay), findings) = side_by_side(
            || (explain(), Replay::of(training, &all, log_of_replay)),
            || Findings::with_log(training, log_of_decisions, Kind::ALL, &all, thresholds),
        );
        Ok(Self {
            log,
            recording,
            summary,
            grid,
            timeline: timeline(&training.methods),
            packages: packages(&training.methods),
            findings,
            replay,
            explanations: explanations?,
            size: training
                .require_contents()
                .map(|contents| Size::of(contents, GroupBy::Source, None)),
            name: None,
            requirements: None,
            coverage,
            baseline: None,
            scores,
            curves,
        })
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

    /// Adds what changed since an earlier run, under the current rule.
    ///
    /// # Errors
    ///
    /// If the two are narrowed to methods that they do not share.
    pub fn with_baseline(self, name: impl Into<String>, old: &'t Training) -> Result<Self> {
        let (new, rule) = (self.summary.training, Rule::current());
        let baseline = Baseline {
            name: name.into(),
            training: old,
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
