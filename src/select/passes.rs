//! What a rule makes of one method.

use serde::Serialize;

use super::rule::{Order, Pass, Rule};
use crate::error::Result;
use crate::files::OneOrMore;
use crate::training::{
    CodeLevel, CodeLevels, Fact, Level, Method, Pattern, Training, Unselectable,
};

/// Why no pass of a rule may take a method.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Bar<'r> {
    Unselectable(Unselectable),
    Excluded(&'r Pattern),
}

/// What one rule does with one method.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct RuleOutcome<'r> {
    pub(crate) rule: &'r str,
    pub(crate) levels: CodeLevels,
    #[serde(skip)]
    pub(crate) bar: Option<Bar<'r>>,
}

impl<'r> RuleOutcome<'r> {
    /// The rule's name.
    pub fn rule(&self) -> &'r str {
        self.rule
    }

    /// The levels of the passes that take the method, lowest first.
    pub fn levels(&self) -> impl Iterator<Item = CodeLevel> + use<> {
        self.levels.iter()
    }
}

impl Rule {
    /// Whether it selects as the current rule does, whatever its name.
    pub(crate) fn is_current(&self) -> bool {
        self.passes == Self::current().passes && self.exclude.patterns().is_empty()
    }

    pub(crate) fn bar(&self, method: &Method) -> Option<Bar<'_>> {
        Unselectable::of(method)
            .map(Bar::Unselectable)
            .or_else(|| self.exclude.first_match(&method.name).map(Bar::Excluded))
    }

    /// What the rule does with one method.
    pub(crate) fn outcome(&self, method: &Method) -> RuleOutcome<'_> {
        RuleOutcome { rule: self.name(), levels: self.levels(method), bar: self.bar(method) }
    }

    pub(crate) fn levels(&self, method: &Method) -> CodeLevels {
        // The quickest tests come first.
        if !self.top_levels.contains(method.highest_top_level()) {
            return CodeLevels::default();
        }
        let levels: CodeLevels =
            self.passes.iter().filter(|pass| pass.takes(method)).map(|pass| pass.level).collect();
        if levels.is_empty() || self.bar(method).is_none() { levels } else { CodeLevels::default() }
    }

    /// Refuses a run whose counts are unavailable, if a pass asks for them.
    pub(crate) fn require_facts_of(&self, training: &Training) -> Result<()> {
        let uses_counts =
            self.passes.iter().any(|pass| pass.min_count > 0 || pass.order == Order::Hotness);
        training.require_facts(if uses_counts { &[Fact::Counts] } else { &[] })
    }

    /// The patterns of its `exclude` that match no method of a run.
    pub(crate) fn idle_exclusions(&self, training: &Training) -> Vec<&Pattern> {
        self.exclude.unmatched(training.methods.iter().map(|it| &it.name))
    }
}

impl Pass {
    pub fn takes(&self, method: &Method) -> bool {
        fn holds(condition: &Option<OneOrMore<Level>>, test: impl Fn(Level) -> bool) -> bool {
            condition.as_ref().is_none_or(|levels| levels.0.iter().copied().any(test))
        }
        holds(&self.highest_top_level, |level| level == method.highest_top_level())
            && holds(&self.highest_level, |level| level == method.highest_level())
            && holds(&self.compiled_at, |level| method.compile_at(level).is_some())
            && method.profiled_count() >= self.min_count
    }
}
