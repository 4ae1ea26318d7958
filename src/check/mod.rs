//! Tests a run against an expectations file.

mod expectations;

use foldhash::HashMap;
use serde::Serialize;

pub(crate) use self::expectations::Expectations;
#[cfg(test)]
pub(crate) use self::expectations::ExpectationsFile;
use self::expectations::{AtLeast, Baseline, Expectation, NoFinding, NotBlocked, Selected};
use crate::error::Result;
use crate::explain::wording;
use crate::findings::Findings;
use crate::listing::Methods;
use crate::pattern::{Filter, Pattern};
use crate::precompiler::{CodeLevel, Rule};
use crate::prose::{counted, listed, listed_up_to};
use crate::replay::{self, Prediction, ProductionLog};
use crate::thresholds::Thresholds;
use crate::training::{Loader, Method, Training};
use crate::typed::Line;

#[derive(Debug, Serialize)]
pub(crate) struct Results {
    pub passed: bool,
    pub rule: String,
    pub expectations: Vec<Checked>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Checked {
    pub line: Line,
    pub expected: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Debug, Serialize)]
pub(crate) struct Outcome {
    pub passed: bool,
    pub found: String,
    pub why: Vec<String>,
}

impl Outcome {
    /// Passes if there is no reason to fail.
    fn unless(why: Vec<String>, found: String) -> Self {
        Self { passed: why.is_empty(), found, why }
    }
}

impl Expectations {
    pub fn check(&self, training: &Training, thresholds: &Thresholds) -> Result<Results> {
        let run = Run { training, rule: &self.rule };
        let mut expectations = Vec::new();
        for (line, expectation) in &self.list {
            let (patterns, matched_in) = match expectation {
                Expectation::Baseline(it, baseline) => (it.methods.0.as_slice(), &**baseline),
                _ => (expectation.patterns(), training),
            };
            let outcome = match Filter::new(patterns, &[matched_in]) {
                Err(no_match) => Outcome::unless(
                    no_match.to_string().lines().map(String::from).collect(),
                    "a pattern that matches nothing".into(),
                ),
                Ok(filter) => match expectation {
                    Expectation::Selected(it) => run.selected(it, &filter, true),
                    Expectation::NotSelected(it) => run.selected(it, &filter, false),
                    Expectation::AtLeast(it) => run.at_least(it, &filter),
                    Expectation::MaxDisqualified(most) => run.max_disqualified(*most),
                    Expectation::Baseline(it, baseline) => run.keeps(it, baseline, &filter),
                    Expectation::NotBlocked(it, own_log) => {
                        run.not_blocked(it, self.log.as_ref().or(own_log.as_ref()), &filter)
                    }
                    Expectation::NoFinding(it) => run.no_finding(it, &filter, thresholds)?,
                },
            };
            expectations.push(Checked { line: *line, expected: expectation.describe(), outcome });
        }
        let passed = expectations.iter().all(|checked| checked.outcome.passed);
        Ok(Results { passed, rule: self.rule.name().to_owned(), expectations })
    }
}

impl Expectation {
    fn patterns(&self) -> &[Pattern] {
        match self {
            Self::Selected(Selected { methods, .. })
            | Self::NotSelected(Selected { methods, .. })
            | Self::AtLeast(AtLeast { methods, .. })
            | Self::Baseline(Baseline { methods, .. }, _)
            | Self::NotBlocked(NotBlocked { methods, .. }, _)
            | Self::NoFinding(NoFinding { methods, .. }) => &methods.0,
            Self::MaxDisqualified(_) => &[],
        }
    }

    fn describe(&self) -> String {
        let matching = match self.patterns() {
            [] => String::new(),
            patterns => format!(" matching {}", listed(patterns)),
        };
        let at = |level: Option<CodeLevel>| {
            level.map(|level| format!(" at level {}", level.number())).unwrap_or_default()
        };
        match self {
            Self::Selected(it) => format!("every method{matching} is selected{}", at(it.level)),
            Self::NotSelected(it) => format!("no method{matching} is selected{}", at(it.level)),
            Self::AtLeast(it) => format!(
                "at least {}{matching} selected{}",
                counted(it.count, "method"),
                at(Some(it.level))
            ),
            Self::MaxDisqualified(most) => {
                format!("at most {} disqualified", counted(*most, "method"))
            }
            Self::Baseline(it, _) => format!(
                "no method{matching} that {} has{} is lost",
                it.snapshot.display(),
                at(Some(it.level()))
            ),
            Self::NotBlocked(..) => {
                format!("no method{matching} waits for a class that production lacks")
            }
            Self::NoFinding(it) => format!("no method{matching} has a finding of kind {}", it.kind),
        }
    }
}

impl Baseline {
    fn level(&self) -> CodeLevel {
        self.level.unwrap_or(CodeLevel::A4)
    }
}

struct Run<'a> {
    training: &'a Training,
    rule: &'a Rule,
}

impl Run<'_> {
    fn matching(&self, filter: &Filter) -> Vec<&Method> {
        Methods::of(self.training, |method| filter.admits(&method.name)).methods
    }

    fn is_selected(&self, method: &Method, level: Option<CodeLevel>) -> bool {
        let levels = self.rule.levels(method);
        level.map_or(!levels.is_empty(), |level| levels.contains(level))
    }

    fn why(&self, method: &Method) -> String {
        let (history, outcome) = (wording::history(method), wording::outcome(method, self.rule));
        format!(
            "{} was {history}, with a profiled count of {}; {outcome}",
            method.name,
            method.profiled_count()
        )
    }

    fn selected(&self, expected: &Selected, filter: &Filter, should_be: bool) -> Outcome {
        let methods = self.matching(filter);
        let wrong: Vec<_> = methods
            .iter()
            .filter(|method| self.is_selected(method, expected.level) != should_be)
            .collect();
        let selected = if should_be { methods.len() - wrong.len() } else { wrong.len() };
        let found = format!("{selected} of {} selected", counted(methods.len(), "matching method"));
        Outcome::unless(wrong.into_iter().map(|method| self.why(method)).collect(), found)
    }

    fn at_least(&self, expected: &AtLeast, filter: &Filter) -> Outcome {
        let (selected, others): (Vec<_>, Vec<_>) = self
            .matching(filter)
            .into_iter()
            .partition(|method| self.is_selected(method, Some(expected.level)));
        let short_by = expected.count.saturating_sub(selected.len());
        let shortfall = (short_by > 0).then(|| {
            format!(
                "{} too few, of {} with a training record",
                counted(short_by, "method"),
                selected.len() + others.len()
            )
        });
        let hottest_others = others.iter().take(short_by).map(|method| self.why(method));
        Outcome::unless(
            shortfall.into_iter().chain(hottest_others).collect(),
            selected.len().to_string(),
        )
    }

    fn max_disqualified(&self, most: usize) -> Outcome {
        let methods = self.training.disqualified();
        let culprits = methods.iter().filter(|_| methods.len() > most);
        let why =
            culprits.map(|method| format!("{} was {}", method.name, wording::history(method)));
        Outcome::unless(why.collect(), methods.len().to_string())
    }

    fn keeps(&self, expected: &Baseline, baseline: &Training, filter: &Filter) -> Outcome {
        let level = Some(expected.level());
        let counts = |method: &Method| {
            self.is_selected(method, level)
                && method.profiled_count() >= expected.min_count
                && filter.admits(&method.name)
        };
        let earlier = Methods::of(baseline, counts).methods;
        if earlier.is_empty() {
            return Outcome::unless(
                vec!["it guards nothing, so it could never fail".into()],
                "no such method in the baseline".into(),
            );
        }
        let selectable =
            self.training.methods.iter().filter(|method| method.loader != Loader::Custom);
        let by_name: HashMap<_, _> = selectable.map(|method| (&method.name, method)).collect();
        let lost = earlier.iter().filter_map(|earlier| match by_name.get(&earlier.name) {
            None => Some(format!(
                "{} has no training record: this run never ran it, or too rarely",
                earlier.name
            )),
            Some(method) => (!self.is_selected(method, level)).then(|| self.why(method)),
        });
        let lost: Vec<_> = lost.collect();
        let found = format!("{} of {} lost", lost.len(), counted(earlier.len(), "method"));
        Outcome::unless(lost, found)
    }

    fn not_blocked(
        &self,
        expected: &NotBlocked,
        log: Option<&ProductionLog>,
        filter: &Filter,
    ) -> Outcome {
        let mut methods = self.matching(filter);
        methods.retain(|method| Prediction::of(method).early_c2);
        if methods.is_empty() {
            let why = "none of them has a C2 compile and a profile in the cache, so there is nothing to wait for";
            return Outcome::unless(vec![why.into()], "no early C2 compile at all".into());
        }
        let is_harness =
            |class: &str| expected.by.0.iter().any(|pattern| pattern.matches_class(class));
        // The harness's own methods, and others that production never ran, wait for nothing that matters.
        let running = methods.iter().filter(|method| !is_harness(method.name.class()));
        let blocked = running.filter_map(|method| {
            let log = log.filter(|log| log.initialised(method.name.class()));
            let is_lacking =
                |class: &str| is_harness(class) || log.is_some_and(|log| !log.initialised(class));
            let blockers: Vec<_> = replay::awaited(method)
                .map(|(_, class)| class)
                .filter(|class| is_lacking(class.as_str()))
                .collect();
            (!blockers.is_empty()).then(|| {
                format!("{} waits for {}", method.name, listed_up_to(10, blockers.len(), &blockers))
            })
        });
        let blocked: Vec<_> = blocked.collect();
        let found =
            format!("{} of {} blocked", blocked.len(), counted(methods.len(), "early C2 compile"));
        Outcome::unless(blocked, found)
    }

    fn no_finding(
        &self,
        expected: &NoFinding,
        filter: &Filter,
        thresholds: &Thresholds,
    ) -> Result<Outcome> {
        let findings = Findings::of(self.training, &[expected.kind], filter, thresholds)?.findings;
        let why =
            findings.iter().map(|finding| format!("{}: {}", finding.method.name, finding.proof));
        Ok(Outcome::unless(why.collect(), counted(findings.len(), "finding")))
    }
}
