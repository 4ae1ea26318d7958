//! A first gate, from one or more good trainings.

use std::collections::BTreeSet;

use super::expectations::stated::StillHot;
use super::loss::{guarded_in_all, is_kept};
use crate::output::percent;
use crate::own::OwnCode;
use crate::training::{Filter, HOT_COUNT, Method, Pattern, Training};

/// A few runs show only a part of the spread, so the tolerance is this many times the worst loss.
const MARGIN: f64 = 2.0;
/// Training on health checks alone loses about 40%, which a gate must still catch.
const MAX_TOLERANCE_PERCENT: f64 = 30.0;
/// A service's own methods are thin, and few of them reach C2. With fewer than this, the hot ones are guarded too.
const ENOUGH_C2_COMPILES: usize = 50;
/// Far enough above "hot" that another run of the same training stays hot.
const SURELY_HOT_COUNT: u64 = HOT_COUNT * 5 / 4;
/// With fewer, the loss of one method by chance is a large share.
const ENOUGH_OF_LIBRARIES: usize = 10;

/// The `[[still_hot]]` expectations that the given trainings pass with room to spare.
#[derive(Debug)]
pub(crate) struct Starter {
    pub(crate) runs: usize,
    /// Own code has one of its own, or the libraries' many methods would hide its losses.
    pub(crate) guards: Vec<Guard>,
}

/// One of those expectations.
#[derive(Debug)]
pub(crate) struct Guard {
    pub(crate) methods: Filter,
    pub(crate) choice: Choice,
    pub(crate) or_count: Option<u64>,
    pub(crate) guarded: usize,
    /// `None` for a single run.
    pub(crate) worst: Option<PairLoss>,
    pub(crate) max_lost_percent: f64,
}

/// How the guarded methods were chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Choice {
    Named,
    OwnCode,
    /// The application without own code.
    Libraries,
    /// Own code is not known, or has no hot method.
    Application,
}

/// What one run lost against another as its baseline. Runs are counted from 0.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PairLoss {
    pub baseline: usize,
    pub run: usize,
    pub lost: usize,
    pub guarded: usize,
}

impl PairLoss {
    pub fn percent(self) -> f64 {
        percent(self.lost as u64, self.guarded as u64)
    }
}

/// Why the runs make no gate.
#[derive(Debug)]
pub(crate) enum Obstacle {
    NothingToGuard,
    TooDifferent(PairLoss),
    /// This run is a snapshot that lacks some of the methods to guard.
    Narrowed(usize),
}

impl Starter {
    /// Without patterns in `only`, it guards own code and the libraries.
    pub(crate) fn plan(runs: &[&Training], only: &Filter) -> Result<Self, Obstacle> {
        let own = runs.first().and_then(|run| OwnCode::of(run));
        let of_application = || {
            let mut common = guarded_in_all(runs, only, None);
            common.retain(|method| runs[0].is_application_method(method));
            common
        };
        let mut guards = Vec::new();
        if !only.patterns().is_empty() {
            guards.push(Guard::plan(runs, only.clone(), Choice::Named, None)?);
        } else if let Some(own) = own
            && let Some((methods, or_count)) = hot_own_code(runs, &own)
        {
            guards.push(Guard::plan(runs, methods, Choice::OwnCode, or_count)?);
            let mut libraries = of_application();
            libraries.retain(|method| !own.has_method(method));
            let methods = families(&libraries);
            if libraries.len() >= ENOUGH_OF_LIBRARIES
                && runs.iter().all(|run| run.scope().covers(&methods))
            {
                guards.push(Guard::plan(runs, methods, Choice::Libraries, None)?);
            }
        } else {
            guards.push(Guard::plan(runs, families(&of_application()), Choice::Application, None)?);
        }
        Ok(Self { runs: runs.len(), guards })
    }

    /// The methods that it is about. A baseline needs only these.
    pub fn methods(&self) -> Filter {
        Filter::new(self.guards.iter().flat_map(|it| it.methods.patterns()).cloned())
    }
}

impl Guard {
    fn plan(
        runs: &[&Training],
        methods: Filter,
        choice: Choice,
        or_count: Option<u64>,
    ) -> Result<Self, Obstacle> {
        let guarded = guarded_in_all(runs, &methods, or_count);
        let idle = methods.unmatched(guarded.iter().map(|it| &it.name));
        if methods.patterns().is_empty() || !idle.is_empty() {
            return Err(Obstacle::NothingToGuard);
        }
        if let Some(run) = runs.iter().position(|run| !run.scope().covers(&methods)) {
            return Err(Obstacle::Narrowed(run));
        }

        let worst = pair_losses(runs, &methods, or_count)
            .max_by(|a, b| a.percent().total_cmp(&b.percent()));
        let needed = worst.map_or(0.0, |worst| (MARGIN * worst.percent()).ceil());
        if let Some(worst) = worst.filter(|_| needed > MAX_TOLERANCE_PERCENT) {
            return Err(Obstacle::TooDifferent(worst));
        }
        Ok(Self {
            guarded: guarded.len(),
            choice,
            or_count,
            methods,
            worst,
            max_lost_percent: needed.max(StillHot::DEFAULT_PERCENT),
        })
    }
}

/// The patterns of own code that have a method to guard, and the count that this takes.
fn hot_own_code(runs: &[&Training], own: &OwnCode<'_>) -> Option<(Filter, Option<u64>)> {
    let is_thin = guarded_in_all(runs, &own.classes, None).len() < ENOUGH_C2_COMPILES;
    let or_count = is_thin.then_some(SURELY_HOT_COUNT);
    let guarded = guarded_in_all(runs, &own.classes, or_count);
    let has_guarded = |pattern: &&Pattern| guarded.iter().any(|it| pattern.matches(&it.name));
    let methods = Filter::new(own.classes.patterns().iter().filter(has_guarded).cloned());
    (!guarded.is_empty()).then_some((methods, or_count))
}

fn pair_losses(
    runs: &[&Training],
    methods: &Filter,
    or_count: Option<u64>,
) -> impl Iterator<Item = PairLoss> {
    (0..runs.len()).flat_map(move |baseline| {
        let guarded = guarded_in_all(&[runs[baseline]], methods, or_count);
        (0..runs.len()).filter(move |&run| run != baseline).map(move |run| {
            let is_lost = |method: &&&Method| {
                !runs[run].records_of(&method.name).iter().any(|it| is_kept(it, or_count))
            };
            PairLoss {
                baseline,
                run,
                lost: guarded.iter().filter(is_lost).count(),
                guarded: guarded.len(),
            }
        })
    })
}

/// `com.example.*` for each two-part start of a package, and `Main*` for a class outside any.
fn families(methods: &[&Method]) -> Filter {
    let family = |method: &&Method| match method.name.package() {
        "" => [method.name.class().split('$').next().unwrap_or_default(), "*"].concat(),
        package => package.split('.').take(2).chain(["*"]).collect::<Vec<_>>().join("."),
    };
    let families: BTreeSet<_> = methods.iter().map(family).collect();
    Filter::new(families.iter().filter_map(|family| family.parse().ok()))
}
