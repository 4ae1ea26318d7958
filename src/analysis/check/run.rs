//! What one run has to say to each kind of expectation.

use foldhash::HashMap;

use super::Outcome;
use crate::analysis::findings::Findings;
use crate::analysis::listing::Methods;
use crate::analysis::replay::{self, Prediction, ProductionLog};
use crate::error::Result;
use crate::model::pattern::Filter;
use crate::model::rule::{CodeLevel, Rule};
use crate::model::thresholds::Thresholds;
use crate::model::training::{ClassName, Loader, Method, Training};
use crate::read::expectations::{AtLeast, Baseline, NoFinding, NotBlocked, Selected};
use crate::report::prose::{counted, listed_up_to};
use crate::report::wording;

pub(super) struct Run<'a> {
    pub training: &'a Training,
    pub rule: &'a Rule,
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

    pub fn selected(&self, expected: &Selected, filter: &Filter, should_be: bool) -> Outcome {
        let methods = self.matching(filter);
        let wrong: Vec<_> = methods
            .iter()
            .filter(|method| self.is_selected(method, expected.level) != should_be)
            .collect();
        let selected = if should_be { methods.len() - wrong.len() } else { wrong.len() };
        let found = format!("{selected} of {} selected", counted(methods.len(), "matching method"));
        Outcome::unless(wrong.into_iter().map(|method| self.why(method)).collect(), found)
    }

    pub fn at_least(&self, expected: &AtLeast, filter: &Filter) -> Outcome {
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

    pub fn max_disqualified(&self, most: usize) -> Outcome {
        let methods = self.training.disqualified();
        let culprits = methods.iter().filter(|_| methods.len() > most);
        let why =
            culprits.map(|method| format!("{} was {}", method.name, wording::history(method)));
        Outcome::unless(why.collect(), methods.len().to_string())
    }

    pub fn keeps(&self, expected: &Baseline, baseline: &Training, filter: &Filter) -> Outcome {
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

    pub fn not_blocked(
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
            let is_lacking = |&(loader, class): &(Loader, &ClassName)| {
                is_harness(class.as_str())
                    || log.is_some_and(|log| {
                        !log.initialised(class.as_str())
                            && replay::is_to_blame(method, loader, class)
                    })
            };
            let blockers: Vec<_> =
                replay::awaited(method).filter(is_lacking).map(|(_, class)| class).collect();
            (!blockers.is_empty()).then(|| {
                format!("{} waits for {}", method.name, listed_up_to(10, blockers.len(), &blockers))
            })
        });
        let blocked: Vec<_> = blocked.collect();
        let found =
            format!("{} of {} blocked", blocked.len(), counted(methods.len(), "early C2 compile"));
        Outcome::unless(blocked, found)
    }

    pub fn no_finding(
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
