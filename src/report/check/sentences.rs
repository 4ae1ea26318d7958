//! What was expected, what was found, and why it failed.

use crate::analysis::check::{Blocked, Judged, Loss, NoEvidence, Outcome};
use crate::model::expectations::Expectation;
use crate::model::pattern::Filter;
use crate::model::rule::CodeLevel;
use crate::report::prose::{counted, listed, listed_up_to};
use crate::report::wording;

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
        Expectation::Selected(it) => format!("every method{matching} is selected{}", at(it.level)),
        Expectation::NotSelected(it) => format!("no method{matching} is selected{}", at(it.level)),
        Expectation::AtLeast(it) => format!(
            "at least {}{matching} selected{}",
            counted(it.count, "method"),
            at(Some(it.level))
        ),
        Expectation::MaxDisqualified(most) => {
            format!("at most {} disqualified", counted(*most, "method"))
        }
        Expectation::Baseline(it, _) => format!(
            "no method{matching} that {} has{} is lost",
            it.snapshot.display(),
            at(Some(it.level()))
        ),
        Expectation::NotBlocked(..) => {
            format!("no method{matching} waits for a class that production lacks")
        }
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
        Outcome::Lost(loss) => how_much_was_lost(loss),
        Outcome::Blocked { early_compiles, blocked } => {
            format!("{} of {} blocked", blocked.len(), counted(*early_compiles, "early C2 compile"))
        }
        Outcome::Findings(findings) => counted(findings.len(), "finding"),
    }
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
            .map(|method| format!("{} was {}", method.name, wording::history(method)))
            .collect(),
        Outcome::Lost(loss) => what_was_lost(loss),
        Outcome::Blocked { blocked, .. } => blocked.iter().map(waiting).collect(),
        Outcome::Findings(findings) => {
            findings.iter().map(|finding| format!("{}: {finding}", finding.method.name)).collect()
        }
    }
}

fn judgement(Judged { method, outcome }: &Judged<'_>) -> String {
    format!(
        "{} was {}, with a profiled count of {}; {}",
        method.name,
        wording::history(method),
        method.profiled_count(),
        wording::outcome(outcome)
    )
}

fn waiting(Blocked { method, by }: &Blocked<'_>) -> String {
    format!("{} waits for {}", method.name, listed_up_to(BLOCKERS_SHOWN, by.len(), by))
}

fn how_much_was_lost(loss: &Loss<'_>) -> String {
    format!("{} of {} lost", loss.lost.len(), counted(loss.guarded, "method"))
}

fn what_was_lost(loss: &Loss<'_>) -> Vec<String> {
    let methods = loss.lost.iter().map(|lost| match &lost.now {
        Some(judged) => judgement(judged),
        None => format!(
            "{} has no training record: this run never ran it, or too rarely",
            lost.earlier.name
        ),
    });
    methods.collect()
}

struct Gap {
    found: &'static str,
    why: String,
}

fn no_evidence(gap: &NoEvidence<'_>) -> Gap {
    let (found, why) = match gap {
        NoEvidence::NoMatch(miss) => ("a pattern that matches nothing", miss.to_string()),
        NoEvidence::NothingInBaseline => {
            ("no such method in the baseline", "it guards nothing, so it could never fail".into())
        }
        NoEvidence::NoEarlyCompile => (
            "no early C2 compile at all",
            "none of them has a C2 compile and a profile in the cache, so there is nothing to wait for".into(),
        ),
    };
    Gap { found, why }
}
