//! One screen about a run.

mod verdict;

use serde::Serialize;

pub(crate) use self::verdict::{Grade, Verdict};
use crate::analysis::precompiler::Disqualified;
use crate::model::pattern::Filter;
use crate::model::rule::{CodeLevel, Rule};
use crate::model::training::{Level, Method, Training};

#[derive(Debug, Serialize)]
pub(crate) struct Summary<'t> {
    pub jvm: Option<&'t str>,
    pub narrowing: Option<String>,
    pub methods: usize,
    pub verdict: Verdict,
    pub tiers: [TierCount; 5],
    pub selection: [SelectedCount; 5],
    pub disqualified: usize,
    /// Of those, the ones compiled at tier 3 and inlined into tier 4.
    pub disqualified_reported_case: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct TierCount {
    pub level: Level,
    pub as_highest_top_level: usize,
    pub as_highest_level: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct SelectedCount {
    pub level: CodeLevel,
    pub current_rule: usize,
    pub old_rule: usize,
}

impl<'t> Summary<'t> {
    pub fn of(training: &'t Training) -> Self {
        let count = |test: &dyn Fn(&Method) -> bool| {
            training.methods.iter().filter(|method| test(method)).count()
        };
        let [current, old] = [Rule::current(), Rule::old()].map(|rule| {
            training.methods.iter().map(|method| rule.levels(method)).collect::<Vec<_>>()
        });
        let disqualified = Disqualified::of(training, &Filter::default());
        Self {
            jvm: training.jvm(),
            narrowing: training.narrowing(),
            methods: training.methods.len(),
            verdict: Verdict::of(training),
            tiers: Level::ALL.map(|level| TierCount {
                level,
                as_highest_top_level: count(&|method| method.highest_top_level() == level),
                as_highest_level: count(&|method| method.highest_level() == level),
            }),
            selection: CodeLevel::ALL.map(|level| SelectedCount {
                level,
                current_rule: current.iter().filter(|levels| levels.contains(level)).count(),
                old_rule: old.iter().filter(|levels| levels.contains(level)).count(),
            }),
            disqualified: disqualified.total,
            disqualified_reported_case: disqualified.reported_count(),
        }
    }
}
