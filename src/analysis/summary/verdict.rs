//! Whether the training run was long and calm enough.
//!
//! It judges the application's methods, because even the shortest run compiles some of the JDK's own.

use std::fmt;

use serde::Serialize;

use crate::model::thresholds::Thresholds;
use crate::model::training::{Level, Loader, Method, Training};
use crate::report::prose::{counted, percent, plural};

/// A fifth of what takes a method to C2.
const HOT_COUNT: u64 = 1000;
const UNDER_TRAINED_BELOW_PERCENT: f64 = 50.0;
const WELL_TRAINED_FROM_PERCENT: f64 = 90.0;
/// One tight loop reaches C2 in the shortest run, while its callers leave no record at all.
const FEW_METHODS: usize = 20;
const FEW_BELOW_PERCENT: f64 = 20.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) enum Grade {
    #[serde(rename = "under-trained")]
    Under,
    #[serde(rename = "partly-trained")]
    Partly,
    #[serde(rename = "well-trained")]
    Well,
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Under => "under-trained",
            Self::Partly => "partly trained",
            Self::Well => "well trained",
        })
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Verdict {
    pub grade: Grade,
    pub reason: String,
    pub observations: Vec<Observation>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Observation {
    pub topic: &'static str,
    pub count: usize,
    /// Follows the count.
    pub text: String,
    pub next_step: &'static str,
}

struct Tally {
    trained: usize,
    compiled: usize,
    in_c2: usize,
    hot_in_c2: usize,
    stopped_short: usize,
    immature: usize,
    custom: usize,
    /// Methods of custom loaders whose records, if they had any, the JVM dropped.
    unrecorded: usize,
    /// The application's methods that could have a record.
    declared: Option<usize>,
    /// Of all loaders, because they share the queue.
    at_tier_2: usize,
    is_c1_only: bool,
}

impl Tally {
    fn of(training: &Training) -> Self {
        let all = || training.methods.iter();
        let own = |test: &dyn Fn(&Method) -> bool| {
            all().filter(|it| it.loader.is_application() && it.has_code() && test(it)).count()
        };
        let is_hot = |method: &Method| {
            method.highest_top_level() == Level::C2 || method.profiled_count() >= HOT_COUNT
        };
        let is_immature = |method: &Method| {
            let is_inlined_only = method.is_in_c2_code() && method.highest_top_level() < Level::C2;
            is_inlined_only
                && !method.traits.is_trivial
                && !method
                    .profile_counts
                    .is_some_and(|counts| Thresholds::default().is_mature(counts))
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
            immature: own(&is_immature),
            custom: own(&|method| method.loader == Loader::Custom && is_hot(method)),
            at_tier_2: all()
                .filter(|method| method.compile_at(Level::LIMITED_PROFILE).is_some())
                .count(),
            is_c1_only: all().map(Method::highest_level).max() == Some(Level::SIMPLE),
        }
    }

    fn grade(&self) -> (Grade, String) {
        let hot = self.hot_in_c2 + self.stopped_short;
        let share = percent(self.hot_in_c2 as u64, hot as u64);
        let reached = format!(
            "{} of the application's {} reached C2 ({:.0}%)",
            self.hot_in_c2,
            counted(hot, "hot method"),
            share.floor()
        );
        let is_few = |&all: &usize| {
            self.in_c2 < FEW_METHODS && percent(self.in_c2 as u64, all as u64) < FEW_BELOW_PERCENT
        };
        if self.is_c1_only {
            (
                Grade::Under,
                "only tier 1 ran, as with -XX:TieredStopAtLevel=1, so there are no profiles".into(),
            )
        } else if self.trained == 0 && self.unrecorded > 0 {
            (
                Grade::Under,
                "the application runs in custom class loaders, whose training this JDK drops"
                    .into(),
            )
        } else if self.compiled == 0 && self.in_c2 == 0 {
            (Grade::Under, "no application method ran often enough to be compiled at all".into())
        } else if self.hot_in_c2 == 0 {
            (
                Grade::Under,
                format!(
                    "C1 compiled {}, and C2 none",
                    counted(self.compiled, "application method")
                ),
            )
        } else if share < UNDER_TRAINED_BELOW_PERCENT {
            (Grade::Under, format!("only {reached}"))
        } else if let Some(all) = self.declared.filter(is_few) {
            (
                Grade::Partly,
                format!(
                    "only {} of the application's {all} methods reached C2, which may be one inner loop",
                    self.in_c2
                ),
            )
        } else if share < WELL_TRAINED_FROM_PERCENT {
            (Grade::Partly, reached)
        } else {
            (Grade::Well, reached)
        }
    }
}

impl Verdict {
    pub fn of(training: &Training) -> Self {
        let tally = Tally::of(training);
        let (grade, reason) = tally.grade();
        let problem = |topic, count, noun, text: &str, next_step| Observation {
            topic,
            count,
            text: format!("{} {text}", plural(count, noun)),
            next_step: if count == 0 { "Nothing to do." } else { next_step },
        };
        let observations = vec![
            Observation {
                topic: "reached-c2",
                count: tally.in_c2,
                text: format!(
                    "of {} reached C2, on their own or inlined",
                    counted(tally.trained, "trained application method")
                ),
                next_step: match grade {
                    _ if tally.is_c1_only => "Train with tiered compilation left on.",
                    Grade::Under => {
                        "Train for longer, under real load: C2 takes a method after 5000 to 15000 calls."
                    }
                    _ => "See that production can use them: aotscope replay CACHE",
                },
            },
            problem(
                "stopped-short",
                tally.stopped_short,
                "hot application method",
                &format!("stopped short of C2 (profiled count {HOT_COUNT} or more)"),
                "Run them more in training: aotscope methods CACHE --loader app --highest 2,3",
            ),
            problem(
                "immature-profiles",
                tally.immature,
                "application method",
                "got inlined by C2 with an immature profile",
                "See what that costs: aotscope findings CACHE --kind immature-profile",
            ),
            problem(
                "congested-queue",
                tally.at_tier_2,
                "tier 2 compile",
                "came from a congested C2 queue",
                "Tier 2 records no profile: give the training run more CPUs, or more time.",
            ),
            if tally.unrecorded > 0 {
                problem(
                    "custom-loaders",
                    tally.unrecorded,
                    "method",
                    "of custom class loaders may be hot: this JDK drops their training",
                    "Put hot code on the class path, for example by unpacking a fat jar.",
                )
            } else {
                problem(
                    "custom-loaders",
                    tally.custom,
                    "hot method",
                    "ran in custom class loaders",
                    "No precompiler takes those. Use the class path: aotscope methods CACHE --loader custom",
                )
            },
        ];
        Self { grade, reason, observations }
    }
}
