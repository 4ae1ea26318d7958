//! Tests a run against an expectations file.

mod run;

use serde::Serialize;

use self::run::Run;
use crate::error::Result;
use crate::model::pattern::{Filter, Pattern};
use crate::model::rule::CodeLevel;
use crate::model::thresholds::Thresholds;
use crate::model::training::Training;
use crate::model::typed::Line;
pub(crate) use crate::read::expectations::Expectations;
use crate::read::expectations::{AtLeast, Baseline, Expectation, NoFinding, NotBlocked, Selected};
use crate::report::prose::{counted, listed};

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
            let matched_in = match expectation {
                Expectation::Baseline(_, baseline) => baseline,
                _ => training,
            };
            let outcome = match Filter::new(expectation.patterns(), &[matched_in]) {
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
