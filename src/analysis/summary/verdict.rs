//! Whether the training run was long and calm enough.
//!
//! It judges the application's methods, because even the shortest run compiles some of the JDK's own.

use serde::Serialize;

use crate::analysis::terms::{is_hot, is_immature};
use crate::model::share::percent;
use crate::model::thresholds::Thresholds;
use crate::model::training::{Level, Loader, Method, Training};

const UNDER_TRAINED_BELOW_PERCENT: f64 = 50.0;
const WELL_TRAINED_FROM_PERCENT: f64 = 90.0;
/// One tight loop reaches C2 in the shortest run, while its callers leave no record at all.
const FEW_METHODS: usize = 20;
const FEW_BELOW_PERCENT: f64 = 20.0;

/// How well a run trained the application, from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grade {
    /// The run was too short, or left no profiles.
    UnderTrained,
    /// Between the other two.
    PartlyTrained,
    /// The file shows nothing that more training would mend.
    WellTrained,
}

/// The grade of a run, and the counts behind it. It displays as the grade and its reason.
#[derive(Debug)]
pub struct Verdict {
    pub(crate) reason: Reason,
    pub(crate) tally: Tally,
}

/// The fact that decides the grade.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    OnlyTier1Ran,
    CustomLoadersDropped,
    NothingCompiled,
    NothingInC2,
    /// Few of so many declared methods reached C2.
    MaybeOneLoop {
        declared: usize,
    },
    /// By the share of the hot methods that reached C2.
    Share(Grade),
}

/// Counts of the application's methods.
#[derive(Debug)]
pub(crate) struct Tally {
    pub trained: usize,
    pub compiled: usize,
    pub in_c2: usize,
    pub hot_in_c2: usize,
    pub stopped_short: usize,
    pub immature: usize,
    pub hot_in_custom_loaders: usize,
    /// Methods of custom loaders whose records, if they had any, the JVM dropped.
    pub unrecorded: usize,
    /// The methods that could have a record.
    declared: Option<usize>,
    /// Of all loaders, because they share the queue.
    pub at_tier_2: usize,
    is_c1_only: bool,
}

impl Tally {
    fn of(training: &Training, thresholds: &Thresholds) -> Self {
        let all = || training.methods.iter();
        let own = |test: &dyn Fn(&Method) -> bool| {
            all().filter(|it| it.loader.is_application() && it.has_code() && test(it)).count()
        };
        let custom = training.declared_methods.map_or(0, |declared| declared.custom as usize);
        let unrecorded = if training.drops_custom_records() { custom } else { 0 };
        Self {
            unrecorded,
            declared: training
                .declared_methods
                .map(|declared| declared.app as usize + custom - unrecorded),
            trained: own(&|_| true),
            compiled: own(&|method| method.highest_top_level() > Level::NONE),
            in_c2: own(&Method::is_in_c2_code),
            hot_in_c2: own(&|method| is_hot(method) && method.is_in_c2_code()),
            // Tier 1 is the last stop for a method with nothing to profile.
            stopped_short: own(&|method| {
                is_hot(method)
                    && !method.is_in_c2_code()
                    && method.highest_top_level() != Level::SIMPLE
            }),
            immature: own(&|method| is_immature(method, thresholds)),
            hot_in_custom_loaders: own(&|method| method.loader == Loader::Custom && is_hot(method)),
            at_tier_2: all()
                .filter(|method| method.compile_at(Level::LIMITED_PROFILE).is_some())
                .count(),
            is_c1_only: all().map(Method::highest_level).max() == Some(Level::SIMPLE),
        }
    }

    /// The hot methods that C2 could take.
    pub fn hot(&self) -> usize {
        self.hot_in_c2 + self.stopped_short
    }

    pub fn percent_in_c2(&self) -> f64 {
        percent(self.hot_in_c2 as u64, self.hot() as u64)
    }

    fn reason(&self) -> Reason {
        let is_few = |&all: &usize| {
            self.in_c2 < FEW_METHODS && percent(self.in_c2 as u64, all as u64) < FEW_BELOW_PERCENT
        };
        if self.is_c1_only {
            Reason::OnlyTier1Ran
        } else if self.trained == 0 && self.unrecorded > 0 {
            Reason::CustomLoadersDropped
        } else if self.compiled == 0 && self.in_c2 == 0 {
            Reason::NothingCompiled
        } else if self.hot_in_c2 == 0 {
            Reason::NothingInC2
        } else if self.percent_in_c2() < UNDER_TRAINED_BELOW_PERCENT {
            Reason::Share(Grade::UnderTrained)
        } else if let Some(declared) = self.declared.filter(is_few) {
            Reason::MaybeOneLoop { declared }
        } else if self.percent_in_c2() < WELL_TRAINED_FROM_PERCENT {
            Reason::Share(Grade::PartlyTrained)
        } else {
            Reason::Share(Grade::WellTrained)
        }
    }
}

impl Verdict {
    pub(crate) fn of(training: &Training, thresholds: &Thresholds) -> Self {
        let tally = Tally::of(training, thresholds);
        Self { reason: tally.reason(), tally }
    }

    /// How well the run trained the application.
    pub fn grade(&self) -> Grade {
        match self.reason {
            Reason::OnlyTier1Ran
            | Reason::CustomLoadersDropped
            | Reason::NothingCompiled
            | Reason::NothingInC2 => Grade::UnderTrained,
            Reason::MaybeOneLoop { .. } => Grade::PartlyTrained,
            Reason::Share(grade) => grade,
        }
    }

    /// How many of the application's methods C2 compiled or inlined.
    pub fn methods_in_c2(&self) -> usize {
        self.tally.in_c2
    }

    /// How many of its hot methods did not get that far.
    pub fn stopped_short(&self) -> usize {
        self.tally.stopped_short
    }

    /// How many of its methods C2 inlined with an immature profile.
    pub fn immature(&self) -> usize {
        self.tally.immature
    }
}
