//! How much of production's work the cache covers, and the step that would gain most.

use std::collections::BTreeMap;
use std::iter;
use std::sync::Arc;

use super::Coverage;
use super::cause::{Cause, Missed, never_trained};
use super::measure::Measure;
use super::samples::{SAMPLES_FOR_A_FIGURE, range_of};
use crate::output::{Share, percent};
use crate::training::MethodName;

/// With so many unused classes for each needed one, the cache was trained on other work.
const UNUSED_PER_NEEDED: usize = 2;
/// A share of the methods of own code that production compiled.
const UNTRAINED_OWN_PERCENT: f64 = 10.0;
/// A share of all samples.
const BUSY_CALLER_PERCENT: f64 = 2.0;

/// How much the cache had of what production needed and a better training could have given it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Covered {
    pub measure: Measure,
    pub part: u64,
    pub whole: u64,
    /// The missing part, by what would add it.
    missing: BTreeMap<Cure, u64>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cure {
    /// With the jar, if the evidence names it.
    MendJar(Option<Arc<str>>),
    Train,
}

/// What would gain most.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Step {
    /// The run needed a small part of the classes that the JVM loaded for it.
    OwnCache {
        unused: usize,
    },
    /// With the measure that shows the gain.
    Cure(Cure, Measure),
    /// Most samples are in methods that the JVM does not compile. This is the hottest.
    TooBig(MethodName),
    /// So many places in own code trapped on what training never did.
    TrainPaths(usize),
    Nothing,
}

impl Covered {
    fn of(measure: Measure, part: u64, missed: impl Iterator<Item = (Cure, u64)>) -> Option<Self> {
        let mut missing = BTreeMap::new();
        missed.for_each(|(cure, weight)| *missing.entry(cure).or_default() += weight);
        let whole = part + missing.values().sum::<u64>();
        (whole > 0).then_some(Self { measure, part, whole, missing })
    }

    /// What a share of samples could be, since they are drawn by chance. The other measures are exact.
    fn range(&self) -> Option<[u8; 2]> {
        (self.measure == Measure::Samples)
            .then(|| range_of(Share { part: self.part as usize, whole: self.whole as usize }))
    }

    pub fn is_surely_below(&self, bound: f64) -> bool {
        self.range().map_or(percent(self.part, self.whole), |[_, most]| most.into()) < bound
    }

    /// Classes say nothing of the profiles.
    pub fn is_surely_complete(&self) -> bool {
        let least = self.range().map_or(percent(self.part, self.whole), |[least, _]| least.into());
        least >= self.measure.complete_from_percent() && self.measure != Measure::Classes
    }

    pub fn is_surely_incomplete(&self) -> bool {
        self.is_surely_below(self.measure.complete_from_percent())
    }

    /// Chance could put this share of samples on either side of the best grade's bound.
    pub fn is_undecided(&self) -> bool {
        self.range().is_some() && !self.is_surely_complete() && !self.is_surely_incomplete()
    }

    /// The range, where one figure would mislead.
    pub fn range_to_show(&self) -> Option<[u8; 2]> {
        self.range().filter(|_| self.whole < SAMPLES_FOR_A_FIGURE as u64 || self.is_undecided())
    }
}

fn cure(cause: Cause<'_>, source: Option<&Arc<str>>) -> Option<Cure> {
    let is_of_jar = cause == Cause::JarLeftOut;
    cause.is_curable().then(|| if is_of_jar { Cure::MendJar(source.cloned()) } else { Cure::Train })
}

fn cures<'m>(missed: &'m [Missed<'_>]) -> impl Iterator<Item = (Cure, u64)> + 'm {
    missed.iter().filter_map(|it| Some((cure(it.cause, it.source.as_ref())?, it.weight)))
}

impl Coverage<'_> {
    /// Each share that can be relied on.
    pub(crate) fn weighed(&self) -> Vec<Covered> {
        let compiles = self
            .compiles
            .as_ref()
            .and_then(|it| Covered::of(it.measure, it.trained_work, cures(&it.untrained)));
        let classes = self
            .loads
            .as_ref()
            .and_then(|it| Covered::of(Measure::Classes, it.from_cache? as u64, cures(&it.missed)));
        let samples = self.samples.as_ref().and_then(|all| {
            let missed =
                all.methods.iter().filter_map(|it| Some((cure(it.cause?, None)?, it.samples)));
            Covered::of(Measure::Samples, all.trained, missed)
        });
        let is_log_sound = !self.profiles_off && self.dropped_lines == 0 && !self.is_cut;
        compiles.into_iter().chain(classes).filter(|_| is_log_sound).chain(samples).collect()
    }

    /// `None` if the evidence is too thin to tell.
    pub(crate) fn step(&self) -> Option<Step> {
        let weighed = self.weighed();
        let gains = weighed.iter().filter(|it| it.is_surely_incomplete()).flat_map(|covered| {
            covered
                .missing
                .iter()
                .map(move |(cure, &weight)| (percent(weight, covered.whole), cure, covered.measure))
        });
        let traps = self.deoptimizations.iter().flatten();
        let paths = traps
            .filter(|it| it.is_own && it.cause.is_some_and(|cause| cause.may_be_trained()))
            .count();
        if let Some(unused) = self.surplus_of_classes(&weighed) {
            Some(Step::OwnCache { unused })
        } else if let Some(method) = self.dominant_huge_method() {
            Some(Step::TooBig(method.clone()))
        } else if let Some((_, cure, measure)) = gains.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some(Step::Cure(cure.clone(), measure))
        } else if let Some(measure) = self.gap_in_own_code(&weighed) {
            Some(Step::Cure(Cure::Train, measure))
        } else if paths > 0 {
            Some(Step::TrainPaths(paths))
        } else {
            weighed.iter().any(Covered::is_surely_complete).then_some(Step::Nothing)
        }
    }

    /// Own code is a small part of a service, so a whole request can be untrained while nearly all work is covered.
    fn gap_in_own_code(&self, weighed: &[Covered]) -> Option<Measure> {
        // Its methods are counted, since a few that C2 compiles would outweigh a whole request.
        let by_log = self.compiles.as_ref().filter(|compiles| {
            let missed = never_trained(&compiles.untrained).filter(|it| it.is_own).count();
            percent(missed as u64, (missed + compiles.trained_in_own_code) as u64)
                > UNTRAINED_OWN_PERCENT
        });
        let by_log = by_log.map(|it| it.measure);
        let by_samples = self.samples.as_ref().filter(|all| {
            // The samples of `main` are a service's start-up, which runs once and so leaves few records.
            let unrecorded = all
                .own_callers
                .iter()
                .filter(|it| !it.is_trained && it.name.simple_name() != "main");
            unrecorded
                .filter(|it| percent(it.samples, all.total) >= BUSY_CALLER_PERCENT)
                .filter_map(|it| {
                    let missed = iter::once((Cure::Train, it.untrained_samples));
                    Covered::of(Measure::Samples, it.samples - it.untrained_samples, missed)
                })
                .any(|it| it.is_surely_incomplete())
        });
        let mut measures = by_log.into_iter().chain(by_samples.map(|_| Measure::Samples));
        measures.find(|&measure| weighed.iter().any(|it| it.measure == measure))
    }

    fn surplus_of_classes(&self, weighed: &[Covered]) -> Option<usize> {
        let needed = weighed.iter().find(|it| it.measure == Measure::Classes)?.whole as usize;
        let unused = self.unused.as_ref().filter(|_| self.only.patterns().is_empty())?.total;
        (unused > UNUSED_PER_NEEDED * needed).then_some(unused)
    }

    fn dominant_huge_method(&self) -> Option<&MethodName> {
        let samples = self.samples.as_ref()?;
        let huge = || samples.methods.iter().filter(|it| it.cause == Some(Cause::TooBig));
        let is_dominant =
            2 * huge().map(|it| it.samples).sum::<u64>() > samples.share().whole as u64;
        huge().next().map(|it| it.name).filter(|_| is_dominant)
    }
}
