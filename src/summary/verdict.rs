//! Grades a training run. docs/warm-up.md has the measurements behind each bound.
//!
//! The grade is about the application's methods, because even the shortest run compiles some of the JDK's own.

use serde::Serialize;

use super::left_out::used_left_out_jar;
use super::topic::Topic;
use crate::coverage::{Coverage, Covered, Measure, Step};
use crate::output::Share;
use crate::own::Reach;
use crate::training::{Filter, Level, Method, Thresholds, Training};

/// A cache is under-trained if it covers less than this share of production's work, or of its classes.
pub(crate) const UNDER_TRAINED_BELOW_PERCENT: f64 = 50.0;
/// C2 takes a method after 600 calls at the least, unless it is forced to.
const EMPTY_BELOW_COUNT: u64 = 100;
/// With fewer C2 compiles, their counts prove nothing.
const TELLING_C2_COMPILES: usize = 20;

/// How much of the application a run trained, from worst to best. It promises no speed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grade {
    /// The cache has no profiles of the application, or covers less than half of production's work.
    UnderTrained,
    /// The file or production shows that it lacks a part.
    PartlyTrained,
    /// The file shows no fault, and no log or recording has decided the grade.
    Unproven,
    /// A log or a recording shows that it covers nearly all of production's work.
    WellTrained,
}

/// The grade of a run, and the counts behind it. It displays as the grade and its reason.
#[derive(Debug)]
pub struct Verdict {
    pub(crate) reason: Reason,
    /// The classes of own code that the cache holds, if that is less than half of those in its jars.
    pub(crate) own_classes: Option<Share>,
    /// What production's evidence calls for.
    pub(crate) step: Option<Step>,
    /// A log was given, and its run did not use the profiles.
    pub(crate) profiles_off: bool,
    pub(crate) tally: Tally,
    /// What the counts were made by.
    pub(crate) only: Filter,
    pub(crate) thresholds: Thresholds,
}

/// The fact that decides the grade.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Reason {
    OnlyTier1Ran,
    EmptyProfiles,
    /// The application has no compiled method, and the JVM may have dropped its classes.
    JarLeftOut,
    NothingCompiled,
    /// Most of the application is in custom loaders, and this JDK drops their records.
    CustomLoadersDropped,
    /// Most of the application is in custom loaders, on a JDK that keeps their records.
    CustomLoaders,
    NothingInC2,
    /// A narrowed or hand-written snapshot does not say how many methods there are.
    SizeUnknown,
    /// The share of the application's cached methods that have a record.
    Recorded(Share),
    /// The share of production's work that gives the lowest grade, and that grade.
    Covered(Covered, Grade),
}

/// Counts of the methods that the summary's filter admits.
#[derive(Debug)]
pub(crate) struct Tally {
    /// The application's methods that have a record.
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
        own: Option<&Reach<'_>>,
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
        let own_classes = own.and_then(|own| {
            Some(Share { part: own.total.classes?, whole: own.total.classes_in_jars? })
        });
        Self {
            reason: by_the_file(training),
            own_classes: own_classes.filter(|it| 2 * it.part < it.whole),
            step: None,
            profiles_off: false,
            tally,
            only: only.clone(),
            thresholds: *thresholds,
        }
    }

    /// Grades by a production run's coverage instead, unless the file has a fault that coverage cannot show.
    pub(crate) fn consider(&mut self, coverage: &Coverage<'_>) {
        let is_hidden_from_it = matches!(
            self.reason,
            Reason::OnlyTier1Ran
                | Reason::EmptyProfiles
                | Reason::JarLeftOut
                | Reason::CustomLoadersDropped
                | Reason::CustomLoaders
        );
        self.profiles_off = coverage.profiles_off;
        self.step = coverage.step();
        let weighed = coverage.weighed();
        let lowest =
            weighed.iter().filter_map(|it| Some((grade_of(it)?, it))).min_by_key(|it| it.0);
        let has_no_fault = matches!(self.reason, Reason::SizeUnknown | Reason::Recorded(_));
        let undecided = weighed.iter().find(|it| has_no_fault && it.is_undecided());
        let deciding = lowest.or(undecided.map(|it| (Grade::Unproven, it)));
        if let Some((grade, covered)) = deciding.filter(|_| !is_hidden_from_it) {
            self.reason = Reason::Covered(covered.clone(), grade);
        }
    }

    /// How well the run trained the application.
    pub fn grade(&self) -> Grade {
        let grade = match self.reason {
            Reason::OnlyTier1Ran
            | Reason::EmptyProfiles
            | Reason::JarLeftOut
            | Reason::NothingCompiled
            | Reason::CustomLoadersDropped => Grade::UnderTrained,
            Reason::CustomLoaders | Reason::NothingInC2 => Grade::PartlyTrained,
            Reason::SizeUnknown | Reason::Recorded(_) => Grade::Unproven,
            Reason::Covered(_, grade) => grade,
        };
        if self.own_classes.is_some() { grade.min(Grade::PartlyTrained) } else { grade }
    }
}

/// `None` if it tells nothing: there are too few samples, or it is of classes, which can only show a poor cache.
fn grade_of(covered: &Covered) -> Option<Grade> {
    if covered.is_surely_below(UNDER_TRAINED_BELOW_PERCENT) {
        Some(Grade::UnderTrained)
    } else if covered.is_surely_incomplete() && covered.measure != Measure::Classes {
        Some(Grade::PartlyTrained)
    } else {
        covered.is_surely_complete().then_some(Grade::WellTrained)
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
        has_no_class || used_left_out_jar(training).is_some()
    })
}
