//! What was expected, what was found, and why it failed.

use super::no_text;
use crate::check::expectations::stated::Expectation;
use crate::check::expectations::tolerance::Tolerance;
use crate::check::outcome::{Blocked, Idle, Judged, Loss, NoEvidence, Outcome};
use crate::doctor::{CodeOutcome, Effect, with_the_flag};
use crate::methods::profiled_count;
use crate::output::{
    bytes, counted, duration, joined, listed, listed_up_to, percent, share, share_of_time,
};
use crate::production::text::LOG_OPTION;
use crate::production::{CUT_LOG, PROFILES_OFF, dropped_lines};
use crate::replay::{MissingClass, missing_class};
use crate::select::{history, rule_outcome, stored_code};
use crate::summary::LIKELY_REASONS;
use crate::training::{CodeLevel, Filter, Group};

const PACKAGES_SHOWN: usize = 8;
const BLOCKERS_SHOWN: usize = 10;

pub(super) fn expected(expectation: &Expectation) -> String {
    let matching = match expectation.methods().map_or(&[][..], Filter::patterns) {
        [] => String::new(),
        patterns => format!(" matching {}", listed(patterns)),
    };
    let at = |level: Option<CodeLevel>| {
        level.map(|level| format!(" at level {}", level.number())).unwrap_or_default()
    };
    match expectation {
        Expectation::Launch(it) => {
            let words = it.examination.launch.as_ref().map(|launch| joined(&launch.words, " "));
            let command = words.map_or("the command".into(), |words| format!("`{words}`"));
            match (&it.image, it.is_typed) {
                (None, false) => "the image uses its cache".into(),
                (Some(image), false) => format!("{} uses the cache", image.display()),
                (None, true) => format!("{command} uses the cache"),
                (Some(image), true) => format!("{command} uses the cache in {}", image.display()),
            }
        }
        Expectation::Portable(_) => "no stored code can crash on an older CPU".into(),
        Expectation::MaxSize(most) => format!("the file has at most {}", bytes(most.0)),
        Expectation::Cached(it) => {
            let parts = [("every jar matching", &it.jars.0), ("the packages", &it.packages.0)];
            let parts = parts.into_iter().filter(|(_, patterns)| !patterns.is_empty());
            let parts = parts.map(|(what, patterns)| {
                format!("of {what} {}", listed(patterns.iter().map(|it| format!("`{it}`"))))
            });
            format!("the cache holds classes {}", listed(parts))
        }
        Expectation::Coverage(it, _) => {
            let parts = [
                (it.min_classes, "cacheable classes that production needed"),
                (it.min_methods, "trainable methods that production compiled"),
                (it.min_samples, "samples of production"),
            ];
            let parts = parts
                .into_iter()
                .filter_map(|(least, what)| Some(format!("{}% of the {what}", least?.0)));
            let scope = match it.methods.patterns() {
                [] if it.own => ", in own code".into(),
                [] => String::new(),
                patterns => format!(", in {}", listed(patterns)),
            };
            format!("the cache covers at least {}{scope}", listed(parts))
        }
        Expectation::Selected(it) => format!("every method{matching} is selected{}", at(it.level)),
        Expectation::NotSelected(it) => format!("no method{matching} is selected{}", at(it.level)),
        Expectation::AtLeast(it) => format!(
            "at least {}{matching} selected{}",
            counted(it.count, "method"),
            at(Some(it.level))
        ),
        Expectation::Spares(it, _) => {
            let tier = it.level.map(|tier| format!("tier {tier} ")).unwrap_or_default();
            let bounds = [(it.min, "compiles"), (it.min_time, "compile time")];
            let bounds = bounds
                .into_iter()
                .filter_map(|(least, what)| Some(format!("{}% of its {tier}{what}", least?.0)));
            format!(
                "the rule spares production at least {}{}",
                listed(bounds),
                if matching.is_empty() { matching } else { format!(" of methods{matching}") }
            )
        }
        Expectation::MaxDisqualified(most) => {
            format!("at most {} disqualified", counted(*most, "method"))
        }
        Expectation::Baseline(it, _) => {
            let had =
                format!("{matching} that {} has{}", it.snapshot.display(), at(Some(it.level())));
            match it.max_lost() {
                Tolerance::NONE => format!("no method{had} is lost"),
                most => format!("at most {most} of the methods{had} are lost"),
            }
        }
        Expectation::StillHot(it, _) => format!(
            "all but {} of the methods{matching} that C2 compiled{} in {} are still hot",
            it.max_lost(),
            it.or_count
                .map(|count| format!(", or that have a profiled count of {count},"))
                .unwrap_or_default(),
            listed(it.snapshot.0.iter().map(|path| path.display()))
        ),
        Expectation::NotBlocked(..) => {
            format!("no method{matching} waits for a class that production lacks")
        }
        Expectation::NoText(searches, caches) => no_text::expected(searches, *caches),
        Expectation::NoFinding(it) => {
            format!("no method{matching} has a finding of kind {}", it.kind)
        }
    }
}

pub(super) fn found(outcome: &Outcome<'_>) -> String {
    match outcome {
        Outcome::NoEvidence(gap) => no_evidence(gap).found.into(),
        Outcome::Selected { matching, selected, .. } => {
            format!("{selected} of {} selected", counted(*matching, "matching method"))
        }
        Outcome::AtLeast { selected, .. } => selected.to_string(),
        Outcome::Disqualified { methods, .. } => methods.len().to_string(),
        Outcome::Spares { compiles, time, .. } => {
            let compiles = compiles.map(|(it, _)| {
                format!(
                    "{} of {}, {}",
                    it.part,
                    counted(it.whole, "compile"),
                    share(it.part as u64, it.whole as u64)
                )
            });
            let time = time.map(|((spared, of), _)| {
                format!("{} of {}, {}", duration(spared), duration(of), share_of_time(spared, of))
            });
            Vec::from_iter(compiles.into_iter().chain(time)).join("; ")
        }
        Outcome::Lost(loss) => how_much_was_lost(loss),
        Outcome::Blocked { early_compiles, blocked, .. } => {
            format!("{} of {} blocked", blocked.len(), counted(*early_compiles, "early C2 compile"))
        }
        Outcome::Findings(findings) => counted(findings.len(), "finding"),
        Outcome::Launch { diagnosis, .. } if diagnosis.is_in_doubt() => format!(
            "{}, with {} not judged",
            diagnosis.outcome(),
            counted(diagnosis.not_judged().len(), "option")
        ),
        Outcome::Launch { diagnosis, .. } if diagnosis.confirmation().is_some() => {
            format!("{}, in a dry run", diagnosis.outcome())
        }
        Outcome::Launch { diagnosis, .. } => diagnosis.outcome().to_string(),
        Outcome::Size { size, .. } => format!("{} ({size} bytes)", bytes(*size)),
        Outcome::Cached { matching: 0, packages, .. } => {
            format!("{packages} of {} cached", counted(*packages, "package"))
        }
        Outcome::Cached { matching, empty, .. } => {
            format!("{} of {} cached", matching - empty.len(), counted(*matching, "jar"))
        }
        Outcome::Coverage { classes, methods, samples, .. } => {
            let parts = [(classes, "class"), (methods, "method")]
                .into_iter()
                .filter_map(|(it, noun)| Some(((*it)?.0, noun)));
            let parts = parts.map(|(it, noun)| {
                format!(
                    "{} of {}, {}",
                    it.part,
                    counted(it.whole, noun),
                    share(it.part as u64, it.whole as u64)
                )
            });
            let sampled = samples.iter().map(|(it, _)| {
                format!(
                    "{} of {}, {}",
                    it.trained,
                    counted(it.share().whole, "sample"),
                    it.figure()
                )
            });
            listed(parts.chain(sampled))
        }
        Outcome::Text(searches) => no_text::found(searches),
        Outcome::Portable(None) => "no such code".into(),
        Outcome::Portable(Some(_)) => "code for the training CPU".into(),
    }
}

/// What a reader must know of a result, whether it passed or not.
pub(super) fn note(expectation: &Expectation, outcome: &Outcome<'_>) -> Option<String> {
    if let (Expectation::Baseline(..), Outcome::Lost(_)) = (expectation, outcome) {
        return (!outcome.passed()).then(|| {
            "Equal trainings fail [[baseline]] too, since C2 compiles a method on its own in one run and inlines it in the next. \
             To gate a build, use [[still_hot]].".into()
        });
    }
    if let Outcome::Launch { diagnosis, .. } = outcome {
        let unjudged = diagnosis
            .is_in_doubt()
            .then(|| format!("Not judged: {}.", listed(diagnosis.not_judged())));
        let notes = unjudged.into_iter().chain(diagnosis.profiles_off().map(ToString::to_string));
        let dropped = diagnosis.code_outcome() == Some(CodeOutcome::Dropped);
        let notes = notes.chain(dropped.then(|| "The JVM drops every compiled method.".into()));
        return Some(joined(notes, " ")).filter(|it| !it.is_empty());
    }
    let &Outcome::Blocked { effect, .. } = outcome else { return None };
    let idle = if effect == MissingClass::NoEffect { "This guards nothing here. " } else { "" };
    Some(format!("{idle}{}", missing_class(effect)))
}

/// Empty for a pass.
pub(super) fn why(outcome: &Outcome<'_>) -> Vec<String> {
    if outcome.passed() {
        return Vec::new();
    }
    match outcome {
        Outcome::NoEvidence(gap) => no_evidence(gap).why.lines().map(String::from).collect(),
        Outcome::Selected { wrong, .. } => wrong.iter().map(judgement).collect(),
        Outcome::AtLeast { matching, short_by, nearest, .. } => {
            let shortfall = format!(
                "{} too few, of {matching} with a training record",
                counted(*short_by, "method")
            );
            [shortfall].into_iter().chain(nearest.iter().map(judgement)).collect()
        }
        Outcome::Disqualified { methods, .. } => methods
            .iter()
            .map(|method| format!("{} was {}", method.name, history(method)))
            .collect(),
        Outcome::Spares { left, .. } => {
            let groups = || left.iter().filter(|group| !group.compiles.is_empty());
            let counts = format!(
                "left: {}",
                listed(groups().map(|it| format!("{} {}", it.compiles.len(), it.why)))
            );
            let compiles = groups().flat_map(|group| {
                group.compiles.iter().map(|it| format!("{} is {}", it.method, group.why))
            });
            [counts].into_iter().chain(compiles).collect()
        }
        Outcome::Lost(loss) => what_was_lost(loss),
        Outcome::Launch { diagnosis, is_strict } => {
            let unjudged =
                diagnosis.not_judged().iter().filter(|_| *is_strict && diagnosis.is_in_doubt());
            let unjudged = unjudged.map(|it| {
                format!("{it} is not judged. Ask the JVM with `confirm = true`, or name it under `accept` if you know it to be harmless")
            });
            let said = diagnosis
                .confirmation()
                .into_iter()
                .flat_map(|it| &it.messages)
                .map(|it| format!("the JVM said: {it}"));
            let reasons = diagnosis.problems().iter().filter(|it| it.effect() <= Effect::Stale);
            let reasons = reasons.map(ToString::to_string).chain(with_the_flag(diagnosis));
            let untried = (*is_strict && diagnosis.is_of_untried_build()).then(|| {
                "not all checks of this JDK build are known. Ask the JVM with `confirm = true`"
                    .into()
            });
            reasons.chain(untried).chain(unjudged).chain(said).collect()
        }
        Outcome::Size { size, most, biggest } => {
            let parts =
                biggest.iter().map(|row| format!("{} takes {}", row.group, bytes(row.bytes)));
            [format!("{} too much", bytes(size - most))].into_iter().chain(parts).collect()
        }
        Outcome::Cached { empty, .. } => empty
            .iter()
            .map(|jar| {
                format!(
                    "{} has no class in the cache. {}",
                    jar.label(),
                    jar.signs_in_words().unwrap_or_else(|| LIKELY_REASONS.into())
                )
            })
            .collect(),
        Outcome::Coverage { gaps, samples, .. } => samples
            .iter()
            .flat_map(|(samples, _)| samples.why_too_low())
            .chain(gaps.iter().map(|gap| {
                let package = Group::of_package(gap.package.unwrap_or_default());
                format!(
                    "{package} lacks {} and the records of {}",
                    counted(gap.classes, "class"),
                    counted(gap.methods, "method")
                )
            }))
            .collect(),
        Outcome::Text(searches) => searches.iter().flat_map(no_text::why).collect(),
        Outcome::Portable(risk) => risk.iter().map(ToString::to_string).collect(),
        Outcome::Blocked { blocked, .. } => blocked.iter().map(waiting).collect(),
        Outcome::Findings(findings) => {
            findings.iter().map(|finding| format!("{}: {finding}", finding.method.name)).collect()
        }
    }
}

fn judgement(Judged { method, outcome }: &Judged<'_>) -> String {
    format!(
        "{} was {}, with a profiled count of {}; {}{}",
        method.name,
        history(method),
        profiled_count(method),
        rule_outcome(outcome),
        stored_code(method).map(|sentence| format!(". {sentence}")).unwrap_or_default()
    )
}

fn waiting(Blocked { method, by }: &Blocked<'_>) -> String {
    format!("{} waits for {}", method.name, listed_up_to(BLOCKERS_SHOWN, by.len(), by))
}

fn how_much_was_lost(loss: &Loss<'_>) -> String {
    let lost = format!("{} of {} lost", loss.lost.len(), counted(loss.guarded, "method"));
    if loss.allowed == 0 {
        return lost;
    }
    let share = percent(loss.lost.len() as u64, loss.guarded as u64);
    format!("{lost}, {share:.1}%, where {} may be", loss.allowed)
}

fn what_was_lost(loss: &Loss<'_>) -> Vec<String> {
    let methods = loss.lost.iter().map(|lost| match &lost.now {
        Some(judged) => judgement(judged),
        None => format!(
            "{} has no training record: this run never ran it, or too rarely",
            lost.earlier.name
        ),
    });
    let packages = loss.packages.iter().map(|package| {
        let name = if package.name.is_empty() { "the unnamed package" } else { package.name };
        format!("{name} ({} of {})", package.lost, package.guarded)
    });
    let packages =
        format!("lost in {}", listed_up_to(PACKAGES_SHOWN, loss.packages.len(), packages));
    [packages].into_iter().chain(methods).collect()
}

struct Gap {
    found: &'static str,
    why: String,
}

fn no_evidence(gap: &NoEvidence<'_>) -> Gap {
    let (found, why) = match gap {
        NoEvidence::NoMatch(miss) => ("a pattern that matches nothing", miss.to_string()),
        NoEvidence::NoSuchJar { pattern, has_unnamed } => (
            "a pattern that matches nothing",
            format!(
                "`{pattern}` matches no entry of the class path, and no module with a class in the cache{}",
                if *has_unnamed {
                    ". The cache names no jar for a class of a custom loader: check it beside its jars, or use `packages`"
                } else {
                    ""
                }
            ),
        ),
        NoEvidence::NoSuchPackage(pattern) => {
            ("a package without classes", format!("the cache holds no class of `{pattern}`"))
        }
        NoEvidence::NoOwnCode => (
            "no own code",
            "the cache does not show which code is the team's own. Name it with `own` at the top of the file".into(),
        ),
        NoEvidence::NothingCounted => (
            "nothing to count",
            "production shows no such class, compile or sample. Check the patterns, or run it for longer".into(),
        ),
        NoEvidence::DroppedLines(count) => ("a log with gaps", dropped_lines(*count)),
        NoEvidence::CutLog => ("a log that is cut short", CUT_LOG.into()),
        NoEvidence::LogWithoutNeeds => (
            "a log that does not show which classes were needed",
            format!("the JVM loads every class of this cache at its start. Log a cache with training data, and with {LOG_OPTION}"),
        ),
        NoEvidence::LogWithoutLoads => {
            ("a log that shows no class being loaded", format!("log the run with {LOG_OPTION}"))
        }
        NoEvidence::LogWithoutCompiles => {
            ("a log that shows no compile", format!("log the run with {LOG_OPTION}"))
        }
        NoEvidence::LogWithoutTimes => (
            "a log that shows no compile time",
            format!("log a run that loads no stored code, with {LOG_OPTION}"),
        ),
        NoEvidence::NothingRequested => (
            "no such compile in the log",
            "production asked for none, so there was nothing to spare".into(),
        ),
        NoEvidence::OtherCache(path) => (
            "another cache",
            format!("the launch uses {path}, which is not the cache that is checked. Put this cache into the image, or check the image itself"),
        ),
        NoEvidence::ProfilesOff => ("a run with the profiles off", PROFILES_OFF.into()),
        NoEvidence::NoMethods => {
            ("no trained method at all", "the run has nothing to judge".into())
        }
        NoEvidence::CannotFail => ("a bound that every run meets", "it could never fail".into()),
        NoEvidence::NothingInBaseline(idle) => {
            let subject = match idle {
                Idle::All => "it".into(),
                Idle::Pattern(pattern) => pattern.to_string(),
            };
            (
                "no such method in the baseline",
                format!("{subject} guards nothing, so it could never fail"),
            )
        }
        NoEvidence::NotInC2Code(idle) => (
            "nothing in C2 code",
            format!(
                "{} was compiled or inlined by C2, so there could be no finding",
                none_of(*idle)
            ),
        ),
        NoEvidence::NoEarlyCompile(idle) => (
            "no early C2 compile at all",
            format!(
                "{} has a C2 compile and a profile in the cache, so there is nothing to wait for",
                none_of(*idle)
            ),
        ),
        NoEvidence::ByNamesMethod(pattern) => {
            ("a method in `by`", format!("{pattern} names a method, and `by` takes classes"))
        }
        NoEvidence::ByMatchesNoClass(pattern) => (
            "a pattern that matches nothing",
            format!(
                "{pattern} in `by` matches no class of this run. Correct it, or take it out if the class is gone"
            ),
        ),
        NoEvidence::ByCoversGuarded(idle) => (
            "nothing to guard",
            format!(
                "{} is outside `by`, which says that production never runs them. Narrow `by`",
                none_of(*idle)
            ),
        ),
        NoEvidence::NotInLog(methods) => {
            let advice = "the log does not show these methods' classes. Log a run that reaches them, to its end, \
                          or name a harness's classes in `by`";
            let names = methods.iter().map(|method| method.name.to_string());
            (
                "a log that does not show the guarded methods",
                joined([advice.into()].into_iter().chain(names), "\n"),
            )
        }
    };
    Gap { found, why }
}

fn none_of(idle: Idle<'_>) -> String {
    match idle {
        Idle::All => "none of them".into(),
        Idle::Pattern(pattern) => format!("no method matching {pattern}"),
    }
}
