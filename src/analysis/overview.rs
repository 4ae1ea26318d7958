//! Everything that the HTML page shows, gathered from the other analyses.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::analysis::findings::{Findings, Kind};
use crate::analysis::listing::Methods;
use crate::analysis::precompiler::{RuleOutcome, is_disqualified};
use crate::analysis::replay::{self, Prediction, Replay};
use crate::analysis::summary::Summary;
use crate::error::Result;
use crate::model::pattern::Filter;
use crate::model::production::ProductionRun;
use crate::model::rule::Rule;
use crate::model::thresholds::Thresholds;
use crate::model::training::{ClassName, Level, Method, Training};

const MAX_BINS: u32 = 60;

/// Everything that the HTML page shows of a run.
#[derive(Debug)]
pub struct Overview<'t> {
    pub(crate) summary: Summary<'t>,
    /// By highest top-level compile, then by highest level.
    pub(crate) grid: [[Cell; 5]; 5],
    pub(crate) timeline: Timeline,
    pub(crate) packages: Vec<Package<'t>>,
    /// An error here is shown in its section, since the rest of the page still holds.
    pub(crate) findings: Result<Findings<'t>>,
    pub(crate) replay: Result<Replay<'t>>,
    pub(crate) methods: Vec<MethodRow<'t>>,
}

#[derive(Debug)]
pub(crate) struct MethodRow<'t> {
    pub method: &'t Method,
    pub is_disqualified: bool,
    pub is_application: bool,
    pub old_rule: RuleOutcome<'static>,
    pub current_rule: RuleOutcome<'static>,
    pub prediction: Prediction,
    pub waits_for: Vec<&'t ClassName>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cell {
    pub methods: usize,
    pub disqualified: usize,
}

/// The stored compiles, counted in equal ranges of their ids.
#[derive(Debug)]
pub(crate) struct Timeline {
    pub last_id: u32,
    pub ids_per_bin: u32,
    /// For tiers 1 to 4.
    pub bins: [Vec<usize>; 4],
}

#[derive(Debug, Default)]
pub(crate) struct Package<'t> {
    pub name: &'t str,
    pub methods: usize,
    pub in_c2_code: usize,
}

impl<'t> Overview<'t> {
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
        log.map_or(Ok(()), |log| replay::require_same_program(training, log))?;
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
            methods: Methods::of(training, |_| true)
                .methods
                .into_iter()
                .map(|it| method_row(training, it))
                .collect(),
        })
    }
}

fn method_row<'t>(training: &Training, method: &'t Method) -> MethodRow<'t> {
    MethodRow {
        method,
        is_disqualified: is_disqualified(method),
        is_application: training.is_application_method(method),
        old_rule: Rule::old().outcome(method),
        current_rule: Rule::current().outcome(method),
        prediction: Prediction::of(method),
        waits_for: replay::awaited(method).map(|awaited| awaited.class).collect(),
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
    Timeline { last_id, ids_per_bin, bins }
}

fn packages(methods: &[Method]) -> Vec<Package<'_>> {
    let mut by_name = BTreeMap::new();
    for method in methods {
        let name = method.name.package();
        let package = by_name.entry(name).or_insert(Package { name, ..Package::default() });
        package.methods += 1;
        package.in_c2_code += usize::from(method.is_in_c2_code());
    }
    let mut packages: Vec<_> = by_name.into_values().collect();
    packages.sort_by_key(|package| Reverse(package.methods));
    packages
}
