//! What a run had to say to one expectation.

use std::time::Duration;

use super::search::result::Search;
use crate::contents::SizeRow;
use crate::coverage::{Gap, Samples};
use crate::doctor::{self, Diagnosis, Problem};
use crate::files::Percent;
use crate::findings::Finding;
use crate::methods::NoMatch;
use crate::output::Share;
use crate::replay::MissingClass;
use crate::select::{LeftGroup, RuleOutcome};
use crate::training::{ClassName, ClassSource, Method, Pattern};

/// Lists are hottest first.
#[derive(Debug)]
pub(crate) enum Outcome<'a> {
    /// A failure: an expectation passes only on evidence.
    NoEvidence(NoEvidence<'a>),
    Selected {
        matching: usize,
        selected: usize,
        wrong: Vec<Judged<'a>>,
    },
    AtLeast {
        selected: usize,
        matching: usize,
        short_by: usize,
        nearest: Vec<Judged<'a>>,
    },
    Disqualified {
        most: usize,
        methods: Vec<&'a Method>,
    },
    Spares {
        compiles: Option<(Share, Percent)>,
        /// The time that is spared, and the time that it is a part of.
        time: Option<((Duration, Duration), Percent)>,
        left: Vec<LeftGroup<'a>>,
    },
    Lost(Loss<'a>),
    Blocked {
        early_compiles: usize,
        blocked: Vec<Blocked<'a>>,
        effect: MissingClass,
    },
    Findings(Vec<Finding<'a>>),
    Launch {
        diagnosis: Diagnosis<'a>,
        is_strict: bool,
    },
    Text(&'a [Search]),
    Portable(Option<Problem<'a>>),
    Size {
        size: u64,
        most: u64,
        biggest: Vec<SizeRow<'a>>,
    },
    Cached {
        matching: usize,
        packages: usize,
        empty: Vec<&'a ClassSource>,
    },
    Coverage {
        classes: Option<(Share, Percent)>,
        methods: Option<(Share, Percent)>,
        samples: Option<(Samples<'a>, Percent)>,
        gaps: Vec<Gap<'a>>,
    },
}

#[derive(Debug)]
pub(crate) enum NoEvidence<'a> {
    NoMatch(NoMatch<'a>),
    NoMethods,
    /// `count = 0`, or a tolerance of all that is guarded.
    CannotFail,
    NothingInBaseline(Idle<'a>),
    NotInC2Code(Idle<'a>),
    NoEarlyCompile(Idle<'a>),
    ByNamesMethod(&'a Pattern),
    ByMatchesNoClass(&'a Pattern),
    ByCoversGuarded(Idle<'a>),
    /// The log does not show that the classes of these methods were initialised.
    NotInLog(Vec<&'a Method>),
    NoSuchJar {
        pattern: &'a str,
        /// Custom loaders have classes whose jar is not known.
        has_unnamed: bool,
    },
    NoSuchPackage(&'a str),
    NoOwnCode,
    NothingCounted,
    DroppedLines(u64),
    CutLog,
    /// The log shows the loads, and not which classes were needed.
    LogWithoutNeeds,
    LogWithoutLoads,
    LogWithoutCompiles,
    LogWithoutTimes,
    NothingRequested,
    /// The path of the cache that an image's launch leads to, which is not the one that is checked.
    OtherCache(&'a str),
    ProfilesOff,
}

/// The methods of an expectation that it has nothing to judge by.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Idle<'a> {
    All,
    Pattern(&'a Pattern),
}

impl<'a> From<NoEvidence<'a>> for Outcome<'a> {
    fn from(gap: NoEvidence<'a>) -> Self {
        Self::NoEvidence(gap)
    }
}

/// A method, and what the rule does with it.
#[derive(Debug)]
pub(crate) struct Judged<'a> {
    pub method: &'a Method,
    pub outcome: RuleOutcome<'a>,
}

/// How many of a baseline's methods a run no longer has as the baseline did.
#[derive(Debug)]
pub(crate) struct Loss<'a> {
    pub guarded: usize,
    pub allowed: usize,
    /// Those that lost the most methods come first.
    pub packages: Vec<PackageLoss<'a>>,
    pub lost: Vec<Lost<'a>>,
}

#[derive(Debug)]
pub(crate) struct PackageLoss<'a> {
    pub name: &'a str,
    pub lost: usize,
    pub guarded: usize,
}

#[derive(Debug)]
pub(crate) struct Lost<'a> {
    pub earlier: &'a Method,
    /// `None` if it has no record any more.
    pub now: Option<Judged<'a>>,
}

#[derive(Debug)]
pub(crate) struct Blocked<'a> {
    pub method: &'a Method,
    pub by: Vec<&'a ClassName>,
}

impl<'a> Outcome<'a> {
    pub fn passed(&self) -> bool {
        match self {
            Self::NoEvidence(_) => false,
            Self::Selected { wrong, .. } => wrong.is_empty(),
            Self::AtLeast { short_by, .. } => *short_by == 0,
            Self::Disqualified { most, methods } => methods.len() <= *most,
            Self::Spares { compiles, time, .. } => {
                compiles.iter().all(|(spared, least)| spared.percent() >= least.0)
                    && time.iter().all(|((spared, of), least)| {
                        100.0 * spared.div_duration_f64(*of) >= least.0
                    })
            }
            Self::Lost(loss) => loss.lost.len() <= loss.allowed,
            Self::Blocked { blocked, .. } => blocked.is_empty(),
            Self::Findings(findings) => findings.is_empty(),
            Self::Launch { diagnosis, is_strict } => match diagnosis.outcome() {
                doctor::Outcome::Unknown => !is_strict,
                outcome => outcome == doctor::Outcome::Used,
            },
            Self::Text(searches) => searches.iter().all(Search::is_absent),
            Self::Portable(risk) => risk.is_none(),
            Self::Size { size, most, .. } => size <= most,
            Self::Cached { empty, .. } => empty.is_empty(),
            Self::Coverage { classes, methods, samples, .. } => {
                classes.iter().chain(methods).all(|(share, least)| share.percent() >= least.0)
                    && samples.iter().all(|(samples, least)| samples.at_least() >= least.0)
            }
        }
    }
}
