//! Grades a training run. docs/warm-up.md has the measurements behind each bound.
//!
//! It judges the application's methods, because even the shortest run compiles some of the JDK's own.

use serde::Serialize;

use super::topic::Topic;
use crate::coverage::Coverage;
use crate::output::Share;
use crate::training::{Filter, Level, Method, Thresholds, Training};

/// Of the methods that the application's classes declare, those with a record.
pub(crate) const WELL_TRAINED_FROM_RECORDED_PERCENT: f64 = 4.0;
/// Of the mean of a production run's two coverages.
pub(crate) const UNDER_TRAINED_BELOW_PERCENT: f64 = 50.0;
pub(crate) const WELL_TRAINED_FROM_PERCENT: f64 = 85.0;
/// The bound for a log that shows only compiles. Methods are usually covered less well than classes.
pub(crate) const UNDER_TRAINED_BELOW_METHODS_PERCENT: f64 = 20.0;
/// C2 takes a method after 600 calls at the least, unless it is forced to.
const EMPTY_BELOW_COUNT: u64 = 100;
/// With fewer C2 compiles, their counts prove nothing.
const TELLING_C2_COMPILES: usize = 20;

/// How well a run trained the application, from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grade {
    /// The cache gives less than half of what training can give, or has no profiles.
    UnderTrained,
    /// Between the other two, or the evidence does not tell.
    PartlyTrained,
    /// Such caches gave three quarters or more of what training can give.
    WellTrained,
}

/// The grade of a run, and the counts behind it. It displays as the grade and its reason.
#[derive(Debug)]
pub struct Verdict {
    pub(crate) reason: Reason,
    /// A log was given, and its run did not use the profiles.
    pub(crate) profiles_off: bool,
    pub(crate) tally: Tally,
    /// What the counts were made by.
    pub(crate) only: Filter,
    pub(crate) thresholds: Thresholds,
}

/// The fact that decides the grade.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Reason {
    OnlyTier1Ran,
    EmptyProfiles,
    /// The application has no compiled method, and the JVM may have dropped its classes.
    JarLeftOut,
    NothingCompiled,
    /// Most of the application is in custom loaders, and this JDK drops their records.
    CustomLoadersDropped,
    /// The same, on a JDK that keeps them.
    CustomLoaders,
    NothingInC2,
    /// A narrowed or hand-written snapshot does not say how many methods there are.
    SizeUnknown,
    /// Of the methods that the application's classes in the cache declare.
    Recorded(Share),
    /// Of what a production run needed, and training could have given it.
    Covered {
        classes: Option<Share>,
        methods: Option<Share>,
    },
}

/// Counts of the methods that the summary's filter admits.
#[derive(Debug)]
pub(crate) struct Tally {
    /// Of the application.
    pub trained: usize,
    by_topic: [usize; Topic::EACH.len()],
    /// Methods of custom loaders whose records, if they had any, the JVM dropped.
    pub unrecorded: usize,
}

impl Tally {
    pub fn of(&self, topic: Topic) -> usize {
        self.by_topic[topic as usize]
    }
}

impl Verdict {
    /// Grades the whole run, but counts only `methods`. Those are the ones that the filter `only` admits.
    pub(crate) fn of(
        training: &Training,
        methods: &[&Method],
        only: &Filter,
        thresholds: &Thresholds,
    ) -> Self {
        let custom = training.declared_methods.map_or(0, |declared| declared.custom as usize);
        let tally = Tally {
            trained: methods
                .iter()
                .filter(|it| it.has_code() && training.is_application_method(it))
                .count(),
            by_topic: Topic::EACH.map(|topic| {
                methods.iter().filter(|it| topic.counts(it, training, thresholds)).count()
            }),
            unrecorded: if training.drops_custom_records() { custom } else { 0 },
        };
        Self {
            reason: by_the_file(training),
            profiles_off: false,
            tally,
            only: only.clone(),
            thresholds: *thresholds,
        }
    }

    /// Grades by a production run's coverage instead, unless the file has a fault that coverage cannot show.
    pub(crate) fn consider(&mut self, coverage: &Coverage<'_>) {
        let (classes, methods) = (coverage.of_classes(), coverage.of_methods());
        // Classes alone can show only that a cache is poor.
        let is_telling = methods.is_some()
            || classes.is_some_and(|it| it.percent() < UNDER_TRAINED_BELOW_PERCENT);
        let is_hidden_from_it = matches!(
            self.reason,
            Reason::OnlyTier1Ran
                | Reason::EmptyProfiles
                | Reason::JarLeftOut
                | Reason::CustomLoadersDropped
                | Reason::CustomLoaders
        );
        self.profiles_off = coverage.profiles_off;
        if is_telling
            && !is_hidden_from_it
            && !self.profiles_off
            && coverage.dropped_lines == 0
            && !coverage.is_cut
        {
            self.reason = Reason::Covered { classes, methods };
        }
    }

    /// How well the run trained the application.
    pub fn grade(&self) -> Grade {
        let between = |percent: f64, low, high| match percent {
            _ if percent < low => Grade::UnderTrained,
            _ if percent < high => Grade::PartlyTrained,
            _ => Grade::WellTrained,
        };
        match self.reason {
            Reason::OnlyTier1Ran
            | Reason::EmptyProfiles
            | Reason::JarLeftOut
            | Reason::NothingCompiled
            | Reason::CustomLoadersDropped => Grade::UnderTrained,
            Reason::CustomLoaders | Reason::NothingInC2 | Reason::SizeUnknown => {
                Grade::PartlyTrained
            }
            Reason::Recorded(share) => {
                between(share.percent(), 0.0, WELL_TRAINED_FROM_RECORDED_PERCENT)
            }
            Reason::Covered { methods: None, .. } => Grade::UnderTrained,
            Reason::Covered { classes: None, methods: Some(methods) } => between(
                methods.percent(),
                UNDER_TRAINED_BELOW_METHODS_PERCENT,
                WELL_TRAINED_FROM_PERCENT,
            ),
            Reason::Covered { classes: Some(classes), methods: Some(methods) } => between(
                classes.percent().midpoint(methods.percent()),
                UNDER_TRAINED_BELOW_PERCENT,
                WELL_TRAINED_FROM_PERCENT,
            ),
        }
    }
}

fn by_the_file(training: &Training) -> Reason {
    let own = || training.methods.iter().filter(|it| training.is_application_method(it));
    if training.methods.iter().map(Method::highest_level).max() == Some(Level::SIMPLE) {
        Reason::OnlyTier1Ran
    } else if has_empty_profiles(training) {
        Reason::EmptyProfiles
    } else if is_mostly_in_custom_loaders(training) && training.drops_custom_records() {
        Reason::CustomLoadersDropped
    } else if !own().any(|it| it.highest_top_level() > Level::NONE || it.is_in_c2_code()) {
        if may_lack_its_own_jar(training) { Reason::JarLeftOut } else { Reason::NothingCompiled }
    } else if is_mostly_in_custom_loaders(training) {
        Reason::CustomLoaders
    } else if !own().any(Method::is_in_c2_code) {
        Reason::NothingInC2
    } else {
        let recorded = own().count();
        // A boot class path's methods are not among the declared ones.
        let declared =
            training.declared_methods.map(|it| recorded.max(it.app as usize + it.custom as usize));
        declared.map_or(Reason::SizeUnknown, |declared| {
            Reason::Recorded(Share { part: recorded, whole: declared })
        })
    }
}

/// As under `-Xcomp`, which compiles each method before it has run.
fn has_empty_profiles(training: &Training) -> bool {
    let compiled = || training.methods.iter().filter(|it| it.highest_top_level() == Level::C2);
    let empty = compiled().filter(|it| it.profiled_count() < EMPTY_BELOW_COUNT).count();
    training.declared_methods.is_some()
        && empty >= TELLING_C2_COMPILES
        && 2 * empty > compiled().count()
}

/// As in a nested jar.
fn is_mostly_in_custom_loaders(training: &Training) -> bool {
    training.declared_methods.is_some_and(|declared| declared.custom > declared.app)
}

fn may_lack_its_own_jar(training: &Training) -> bool {
    training.sources.as_ref().is_some_and(|sources| {
        let has_no_class = sources.first_jar().is_some()
            && training.declared_methods.is_some_and(|it| it.app == 0);
        has_no_class || sources.empty_jars().any(|jar| jar.cannot_be_cached())
    })
}
