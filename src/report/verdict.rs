//! The verdict in words.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::prose::{counted, plural};
use crate::analysis::summary::{Grade, Reason, Verdict};
use crate::analysis::terms::HOT_COUNT;

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnderTrained => "under-trained",
            Self::PartlyTrained => "partly trained",
            Self::WellTrained => "well trained",
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.grade(), reason(self))
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serializer.serialize_struct("Verdict", 3)?;
        json.serialize_field("grade", &self.grade())?;
        json.serialize_field("reason", &reason(self))?;
        json.serialize_field("observations", &observations(self))?;
        json.end()
    }
}

pub(super) fn reason(Verdict { reason, tally }: &Verdict) -> String {
    let reached = format!(
        "{} of the application's {} reached C2 ({:.0}%)",
        tally.hot_in_c2,
        counted(tally.hot(), "hot method"),
        tally.percent_in_c2().floor()
    );
    match reason {
        Reason::OnlyTier1Ran => {
            "only tier 1 ran, as with -XX:TieredStopAtLevel=1, so there are no profiles".into()
        }
        Reason::CustomLoadersDropped => {
            "the application runs in custom class loaders, whose training this JDK drops".into()
        }
        Reason::NothingCompiled => {
            "no application method ran often enough to be compiled at all".into()
        }
        Reason::NothingInC2 => {
            format!("C1 compiled {}, and C2 none", counted(tally.compiled, "application method"))
        }
        Reason::MaybeOneLoop { declared } => format!(
            "only {} of the application's {declared} methods reached C2, which may be one inner loop",
            tally.in_c2
        ),
        Reason::Share(Grade::UnderTrained) => format!("only {reached}"),
        Reason::Share(_) => reached,
    }
}

#[derive(Serialize)]
pub(super) struct Observation {
    topic: &'static str,
    pub count: usize,
    /// Follows the count.
    pub text: String,
    pub next_step: NextStep,
}

#[derive(Clone, Copy)]
pub(super) struct NextStep {
    /// A whole sentence, unless a command follows it.
    pub advice: &'static str,
    pub command: Option<&'static str>,
}

impl NextStep {
    fn say(advice: &'static str) -> Self {
        Self { advice, command: None }
    }

    fn run(advice: &'static str, command: &'static str) -> Self {
        Self { advice, command: Some(command) }
    }
}

impl fmt::Display for NextStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.advice)?;
        self.command.map_or(Ok(()), |command| write!(f, ": {command}"))
    }
}

impl Serialize for NextStep {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub(super) fn observations(verdict: &Verdict) -> [Observation; 5] {
    let tally = &verdict.tally;
    let problem = |topic, count, noun, text: &str, next_step| Observation {
        topic,
        count,
        text: format!("{} {text}", plural(count, noun)),
        next_step: if count == 0 { NextStep::say("Nothing to do.") } else { next_step },
    };
    [
        Observation {
            topic: "reached-c2",
            count: tally.in_c2,
            text: format!(
                "of {} reached C2, on their own or inlined",
                counted(tally.trained, "trained application method")
            ),
            next_step: if verdict.reason == Reason::OnlyTier1Ran {
                NextStep::say("Train with tiered compilation left on.")
            } else if verdict.grade() == Grade::UnderTrained {
                NextStep::say(
                    "Train for longer, under real load: C2 takes a method after 5000 to 15000 calls.",
                )
            } else {
                NextStep::run("See that production can use them", "aotscope replay CACHE")
            },
        },
        problem(
            "stopped-short",
            tally.stopped_short,
            "hot application method",
            &format!("stopped short of C2 (profiled count {HOT_COUNT} or more)"),
            NextStep::run(
                "Run them more in training",
                "aotscope methods CACHE --loader app --highest 2,3",
            ),
        ),
        problem(
            "immature-profiles",
            tally.immature,
            "application method",
            "got inlined by C2 with an immature profile",
            NextStep::run("See what that costs", "aotscope findings CACHE --kind immature-profile"),
        ),
        problem(
            "congested-queue",
            tally.at_tier_2,
            "tier 2 compile",
            "came from a congested C2 queue",
            NextStep::say(
                "Tier 2 records no profile: give the training run more CPUs, or more time.",
            ),
        ),
        if tally.unrecorded > 0 {
            problem(
                "custom-loaders",
                tally.unrecorded,
                "method",
                "of custom class loaders may be hot: this JDK drops their training",
                NextStep::say(
                    "Put hot code on the class path, for example by unpacking a fat jar.",
                ),
            )
        } else {
            problem(
                "custom-loaders",
                tally.hot_in_custom_loaders,
                "hot method",
                "ran in custom class loaders",
                NextStep::run(
                    "No precompiler takes those. Use the class path",
                    "aotscope methods CACHE --loader custom",
                ),
            )
        },
    ]
}
