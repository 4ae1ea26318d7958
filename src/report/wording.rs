//! Sentences that several reports share: on a record, and what a rule or production makes of it.

use super::page::joined;
use super::prose::listed;
use crate::analysis::precompiler::{Bar, RuleOutcome};
use crate::analysis::replay::{MODELLED_JDKS, MissingClass, Policy, Prediction, Wait, class_names};
use crate::analysis::terms::Unselectable;
use crate::model::{CodeLevels, Level, Method, Printable, Training};

/// `compiled on its own at tier 3 (#166), inlined into tier 4 code`
pub(crate) fn history(method: &Method) -> String {
    let own =
        listed(method.compiles().map(|compile| format!("tier {} ({})", compile.level, compile.id)));
    // At a tier where it has a compile of its own, the record cannot show inlining.
    let inlined =
        listed(method.levels_seen.iter().filter(|&level| method.compile_at(level).is_none()));
    match (own.is_empty(), inlined.is_empty()) {
        (true, true) => "only considered for inlining, and never compiled or inlined".into(),
        (true, false) => {
            format!("never compiled on its own, only inlined into tier {inlined} code")
        }
        (false, true) => format!("compiled on its own at {own}"),
        (false, false) => format!("compiled on its own at {own}, inlined into tier {inlined} code"),
    }
}

/// ``, so `highest-level` selects it in no pass and `top-level` selects it at A2``
pub(crate) fn consequence(outcomes: &[RuleOutcome<'_>]) -> String {
    if let Some(bar @ Bar::Unselectable(_)) = outcomes.first().and_then(|outcome| outcome.bar) {
        return format!(", but {}, so no rule selects it", barred(bar));
    }
    let alike = |a: &RuleOutcome<'_>, b: &RuleOutcome<'_>| {
        a.bar.or(b.bar).is_none() && a.levels == b.levels
    };
    let groups = outcomes.chunk_by(alike).map(|group| match group {
        [first, _, ..] => format!(
            "{} select it {}",
            listed(group.iter().map(|outcome| format!("`{}`", outcome.rule))),
            passes(first.levels)
        ),
        _ => outcome(&group[0]),
    });
    format!(", so {}", listed(groups))
}

/// `` `top-level` selects it at A2``
pub(crate) fn outcome(RuleOutcome { rule, levels, bar }: &RuleOutcome<'_>) -> String {
    match *bar {
        Some(bar) => format!("`{rule}` leaves it out because {}", barred(bar)),
        None => format!("`{rule}` selects it {}", passes(*levels)),
    }
}

fn passes(levels: CodeLevels) -> String {
    if levels.is_empty() { "in no pass".into() } else { format!("at {}", listed(levels.iter())) }
}

fn barred(bar: Bar<'_>) -> String {
    match bar {
        Bar::Unselectable(Unselectable::Native) => "it is native".into(),
        Bar::Unselectable(Unselectable::Abstract) => "it is abstract".into(),
        Bar::Unselectable(Unselectable::CustomLoader) => {
            "its class belongs to a custom loader, which the assembly run never links".into()
        }
        Bar::Excluded(pattern) => format!("the rule excludes {pattern}"),
    }
}

/// Why the old rule drops a disqualified method.
pub(crate) fn the_bug(method: &Method) -> String {
    let highest = method.highest_level();
    format!(
        "inlining raised its highest level to {highest}, and the old rule wants a tier {highest} compile of its own"
    )
}

/// What production does with a method.
pub(crate) fn in_production(prediction: Prediction, policy: Policy) -> String {
    let first = match prediction.first_level {
        None if policy.delays_profiling => {
            "compiled by the JVM's usual rules, but on JDK 25 far later than it would be without a record"
        }
        None => "compiled by the JVM's usual rules",
        Some(Level::SIMPLE) => return "compiled at tier 1, where it stays".into(),
        Some(Level::FULL_PROFILE) => {
            return "compiled at tier 3 first, because it has no stored profile".into();
        }
        Some(_) => "compiled at tier 2 first",
    };
    let then = match (prediction.early_c2, prediction.skips_tier_3) {
        (true, _) => ", then early by C2 from its stored profile, without tier 3",
        (false, true) => "; if it gets hot, C2 compiles it by its stored profile, without tier 3",
        (false, false) => "; it has no stored profile",
    };
    format!("{first}{then}")
}

/// `None` for a method that is due no early C2 compile.
pub(crate) fn wait_in_run(wait: &Wait<'_>, policy: Policy) -> Option<String> {
    Some(match wait {
        Wait::NotDue => return None,
        Wait::NeverRan => "In the production log, its own class was never initialised.".into(),
        Wait::Ran { blamed, .. } if !blamed.is_empty() => {
            format!(
                "In the production log, its early C2 compile lacked {}. {}",
                listed(class_names(blamed)),
                missing_class(policy.missing_class)
            )
        }
        Wait::Ran { excused, .. } if !excused.is_empty() => format!(
            "In the production log, it lacked only JDK classes that a JVM without a cache uses for its own work: {}.",
            listed(class_names(excused))
        ),
        Wait::Ran { .. } => {
            "In the production log, every class that it waits for was initialised.".into()
        }
    })
}

pub(crate) fn missing_class(effect: MissingClass) -> &'static str {
    match effect {
        MissingClass::Delays => {
            "On this JDK a class that is not initialised only delays a method: it still goes from tier 2 to C2, a little later."
        }
        MissingClass::NoEffect => {
            "On this JDK a class that is not initialised keeps no method from C2, unless -XX:+AOTCompileEagerly is on."
        }
        MissingClass::NotMeasured => {
            "On the JDKs that were measured, a class that is not initialised at most delays a method. This one was not."
        }
    }
}

pub(crate) fn unmodelled(jdk: u32) -> String {
    format!(
        "The policy of JDK {jdk} is not modelled: this is what JDK {} to {} would do with the same training.",
        MODELLED_JDKS.start(),
        MODELLED_JDKS.end()
    )
}

/// A sentence, if this is a snapshot of only some methods.
pub(crate) fn narrowing(training: &Training) -> Option<String> {
    let patterns = training.narrowed_to.iter().map(|patterns| patterns.join(", "));
    let patterns = joined(patterns, "; and of that, only ");
    training.is_narrowed().then(|| format!("This snapshot holds only {}.", Printable(&patterns)))
}

pub(super) const NO_STORED_CODE: &str =
    "JDK 25 to 27 have no precompiler. This is what a build of Leyden or of JEP 544 would select.";

pub(super) const HOW_TO_SAMPLE: &str =
    "Run production with -XX:StartFlightRecording:settings=profile,filename=production.jfr";

pub(super) const DROPPED_LINES_REMEDY: &str =
    "Log again without -Xlog:async, or with a larger -XX:AsyncLogBufferSize";

pub(crate) fn dropped_lines(count: u64) -> String {
    format!(
        "The JVM says that it dropped {count} of this log's messages, so every count from it may be wrong. {DROPPED_LINES_REMEDY}."
    )
}

pub(crate) const PROFILES_OFF: &str = "Production ran with the profiles off, as under -XX:-AOTReplayTraining: it profiled \
    trained methods anew. Its log does not show what the training gives.";

pub(crate) const CUT_LOG: &str = "The log stops in the middle of a line, so it shows only the start of the run. That is too \
    little evidence for a grade or a gate. Give the whole log.";
