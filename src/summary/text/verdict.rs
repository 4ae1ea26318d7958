//! The verdict in words.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::coverage::{COST_OF_UNUSED, Measure, NOTHING_TO_DO};
use crate::output::{counted, plural, share};
use crate::production::text::{HOW_TO_SAMPLE, LOG_OPTION};
use crate::summary::topic::Topic;
use crate::summary::verdict::{Grade, Reason, UNDER_TRAINED_BELOW_PERCENT, Verdict};
use crate::summary::{Concern, Summary};
use crate::training::{HOT_COUNT, JVM, Launcher};

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnderTrained => "under-trained",
            Self::PartlyTrained => "partly trained",
            Self::Unproven => "unproven",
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
        let basis = match &self.reason {
            Reason::Covered(it, _) if it.measure == Measure::Samples => "recording",
            Reason::Covered(..) => "log",
            _ => "file",
        };
        let mut json = serializer.serialize_struct("Verdict", 6)?;
        json.serialize_field("grade", &self.grade())?;
        json.serialize_field("reason", &reason(self))?;
        json.serialize_field("bound", &bound(self))?;
        json.serialize_field("basis", basis)?;
        json.serialize_field("profiles_off", &self.profiles_off)?;
        json.serialize_field("observations", &observations(self))?;
        json.end()
    }
}

pub(crate) fn reason(verdict: &Verdict) -> String {
    let reason = match &verdict.reason {
        Reason::OnlyTier1Ran => "only tier 1 ran, as with -XX:TieredStopAtLevel=1, so there are no profiles".into(),
        Reason::EmptyProfiles => "its profiles are empty: C2 compiled methods before they had run, as under -Xcomp".into(),
        Reason::JarLeftOut => "the application has no training records, and no class of one of its jars is in the cache".into(),
        Reason::NothingCompiled => "the cache has no compile of any application method".into(),
        Reason::CustomLoadersDropped => "the application runs in custom class loaders, whose training this JDK drops".into(),
        Reason::CustomLoaders => "the application runs in custom class loaders, which get less from a cache".into(),
        Reason::NothingInC2 => "C1 compiled some of the application, and C2 none. The file alone cannot tell whether that is enough".into(),
        Reason::SizeUnknown => "this snapshot does not hold the whole run, so it cannot tell more".into(),
        Reason::Recorded(it) => format!(
            "{} of the {} in the application's classes have a record ({})",
            it.part,
            counted(it.whole, "method"),
            share(it.part as u64, it.whole as u64)
        ),
        Reason::Covered(covered, _) => format!("for production, the cache covers {covered}"),
    };
    match verdict.own_classes {
        Some(it) => format!(
            "the cache holds only {} of the {} of own code; {reason}",
            it.part,
            counted(it.whole, "class")
        ),
        None => reason,
    }
}

/// Where the grade changes, and what it means.
pub(crate) fn bound(verdict: &Verdict) -> String {
    let bound = match &verdict.reason {
        Reason::Covered(it, _) if it.measure == Measure::Classes => {
            format!("Under-trained is below {UNDER_TRAINED_BELOW_PERCENT}%.")
        }
        Reason::Covered(it, _) => format!(
            "The best grade starts at {}%, and under-trained is below {UNDER_TRAINED_BELOW_PERCENT}%.",
            it.measure.complete_from_percent()
        ),
        _ => "The file alone can show that a training was poor, and never that it was good.".into(),
    };
    format!(
        "{bound} A grade is about coverage, and promises no speed: the findings show what the profiles may cost."
    )
}

/// The step that matters most for this file.
pub(crate) fn next_step(summary: &Summary<'_>) -> String {
    match summary.concern() {
        Concern::ProfilesOff => "Turn the profiles on in production. `aotscope doctor` names the option that turns them off.".into(),
        Concern::OnlyTier1 => {
            "Production keeps these methods at tier 1 for good. That was quickest for short runs; \
             if it needs C2, train with tiered compilation left on."
                .into()
        }
        Concern::EmptyProfiles => "Train without -Xcomp.".into(),
        Concern::Uncacheable(jar) => format!(
            "No class of {} is in the cache. {}",
            jar.label(),
            jar.signs_in_words().unwrap_or_default()
        ),
        Concern::NoApplicationClass => {
            "No class of the class path is in the cache. If training ran the application, \
             its -Xlog:aot output says why the JVM left them out."
                .into()
        }
        Concern::CustomLoaders(launcher) => {
            let (loader, advice) = by_launcher(launcher);
            let drops = summary.training.drops_custom_records();
            format!(
                "Most of the application is in {loader}. Their classes are not linked ahead of time, {}\
                 and no precompiler selects their methods.{advice}",
                if drops { "this JDK drops their profiles, " } else { "" }
            )
        }
        Concern::NoWork => {
            "Give the training run real work: typical requests, or a typical input.".into()
        }
        Concern::LacksOwnCode if summary.verdict.step.is_some() => {
            "This production run needed nothing more. If real requests or inputs reach more of your own code, train with those.".into()
        }
        Concern::LacksOwnCode => "Train with real requests, or a typical input. This training never loaded most of your own code.".into(),
        Concern::Gaps(measure) => format!(
            "Add to training what production needed and the cache lacks. To list it: aotscope coverage CACHE {}",
            if measure == Measure::Samples { "--jfr RECORDING" } else { "--log LOG" }
        ),
        Concern::Traps(places) => format!(
            "At {} in own code, production did what training never did, and its compiled code trapped. To list them: aotscope coverage CACHE --log LOG",
            counted(places, "place")
        ),
        Concern::UnusedClasses(count) => format!(
            "Give this entry point a cache of its own: it never initialised {count} of the cached classes. {COST_OF_UNUSED}"
        ),
        Concern::TooBig(method) => format!(
            "Split {}, which no training can help. It has over 8,000 bytes of bytecode, so the JVM never compiles it without -XX:-DontCompileHugeMethods.",
            method.short()
        ),
        Concern::NeedsEvidence => format!(
            "Only production can show what training missed. With a flight recording of it under load, run: aotscope summary CACHE --jfr production.jfr. \
             Or start production with {LOG_OPTION}, and then run: aotscope summary CACHE --log production.log"
        ),
        Concern::NeedsMoreSamples => format!(
            "The samples are too few to tell whether that reaches the {}% of the best grade. Record for longer, or under more load.",
            Measure::Samples.complete_from_percent()
        ),
        Concern::Nothing => NOTHING_TO_DO.into(),
    }
}

/// The option for a log is too long for a short answer, which therefore asks for a recording.
pub(super) fn short_next_step(summary: &Summary<'_>) -> String {
    match summary.concern() {
        Concern::NeedsEvidence => format!(
            "Only production can show what training missed. {HOW_TO_SAMPLE}, then: aotscope summary CACHE --jfr production.jfr"
        ),
        _ => next_step(summary),
    }
}

/// The loaders, and advice where docs/warm-up.md has a measurement of it.
fn by_launcher(launcher: Option<Launcher>) -> (&'static str, &'static str) {
    match launcher {
        Some(Launcher::SpringBoot) => (
            "custom class loaders, as in a nested jar",
            " Unpack it with: java -Djarmode=tools -jar app.jar extract",
        ),
        Some(Launcher::Quarkus) => (
            "Quarkus's custom class loaders",
            " Build it with -Dquarkus.package.jar.type=aot-jar, which puts it on the class path.",
        ),
        Some(Launcher::Maven) => {
            ("the custom class loaders that Maven makes for itself and its plugins", "")
        }
        Some(Launcher::Groovy) => {
            ("the custom class loaders that Groovy makes for itself and its scripts", "")
        }
        None => ("custom class loaders", ""),
    }
}

#[derive(Serialize)]
pub(super) struct Observation {
    pub topic: Topic,
    pub count: usize,
    /// Follows the count.
    pub text: String,
    pub next_step: String,
}

/// None of these counts predicted warm-up, so each has a command that lists it, and no advice.
pub(super) fn observations(verdict: &Verdict) -> [Observation; 5] {
    let tally = &verdict.tally;
    Topic::EACH.map(|topic| {
        let is_dropped = topic == Topic::CustomLoaders && tally.unrecorded > 0;
        let count = if is_dropped { tally.unrecorded } else { tally.of(topic) };
        let noun = |noun| plural(count, noun);
        let text = match topic {
            Topic::ReachedC2 => format!(
                "of {} reached C2, on their own or inlined",
                counted(tally.trained, "trained application method")
            ),
            Topic::StoppedShort => format!(
                "{} stopped short of C2 (profiled count {HOT_COUNT} or more)",
                noun("hot application method")
            ),
            Topic::ImmatureProfiles => {
                format!("{} got inlined by C2 with an immature profile", noun("application method"))
            }
            Topic::CongestedQueue => {
                format!("{} came from a congested C2 queue", noun("tier 2 compile"))
            }
            Topic::CustomLoaders if is_dropped => format!(
                "{} of custom class loaders may be hot: this JDK drops their training",
                noun("method")
            ),
            Topic::CustomLoaders => format!("{} ran in custom class loaders", noun("hot method")),
        };
        let next_step = match count {
            0 => "Nothing to list.".into(),
            _ if is_dropped => "They have no record to list.".into(),
            _ => format!(
                "List them: aotscope methods CACHE --topic {topic}{}",
                options(verdict, topic)
            ),
        };
        Observation { topic, count, text, next_step }
    })
}

/// What `methods` needs to count as the summary did.
fn options(verdict: &Verdict, topic: Topic) -> String {
    let patterns = verdict
        .only
        .patterns()
        .iter()
        .map(|it| format!(" --only '{}'", it.as_typed().replace('\'', r"'\''")));
    let maturity = verdict.thresholds.profile_maturity_percentage;
    let is_needed = topic == Topic::ImmatureProfiles && maturity != JVM.profile_maturity_percentage;
    patterns
        .chain(is_needed.then(|| format!(" --profile-maturity-percentage {maturity}")))
        .collect()
}
