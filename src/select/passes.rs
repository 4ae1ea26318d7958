//! What the keys of a rule make of one method.

use serde::Serialize;

use super::rule::{Budget, Pass, Rule};
use crate::expression::Expression;
use crate::files::OneOrMore;
use crate::training::{CodeLevel, CodeLevels, Level, Method, Pattern, Training, Unselectable};

/// Why no pass of a rule may take a method.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Bar<'r> {
    Unselectable(Unselectable),
    Excluded(&'r Pattern),
}

/// What a pass can ask of a method, in the order in which it asks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Condition<'r> {
    HighestTopLevel(&'r [Level]),
    HighestLevel(&'r [Level]),
    CompiledAt(&'r [Level]),
    MinCount(u64),
    Where(&'r Expression),
    Budget(Budget),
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
    /// Whether it selects as another rule does, whatever its name.
    pub(crate) fn selects_like(&self, other: &Self) -> bool {
        self.passes == other.passes && self.exclude == other.exclude
    }

    pub(crate) fn bar(&self, method: &Method) -> Option<Bar<'_>> {
        Unselectable::of(method)
            .map(Bar::Unselectable)
            .or_else(|| self.exclude.first_match(&method.name).map(Bar::Excluded))
    }

    /// The levels that the keys allow, before any `where` and `budget`. For a built-in rule that is the whole answer.
    pub(crate) fn levels_by_keys(&self, method: &Method) -> CodeLevels {
        // The quickest tests come first.
        if !self.allows_top_level[method.highest_top_level().index()] {
            return CodeLevels::default();
        }
        let passes = self.passes.iter().filter(|pass| pass.failed_key(method).is_none());
        let levels: CodeLevels = passes.map(|pass| pass.level).collect();
        if levels.is_empty() || self.bar(method).is_none() { levels } else { CodeLevels::default() }
    }

    /// The patterns of its `exclude` that match no method of a run.
    pub(crate) fn idle_exclusions(&self, training: &Training) -> Vec<&Pattern> {
        self.exclude.unmatched(training.methods.iter().map(|it| &it.name))
    }
}

impl Pass {
    /// The first of its keys that does not hold for a method.
    pub fn failed_key(&self, method: &Method) -> Option<Condition<'_>> {
        fn failed(
            key: &Option<OneOrMore<Level>>,
            test: impl Fn(Level) -> bool,
        ) -> Option<&[Level]> {
            key.as_ref().map(|it| &it.0[..]).filter(|levels| !levels.iter().copied().any(test))
        }
        if let Some(levels) = failed(&self.highest_top_level, |it| it == method.highest_top_level())
        {
            Some(Condition::HighestTopLevel(levels))
        } else if let Some(levels) = failed(&self.highest_level, |it| it == method.highest_level())
        {
            Some(Condition::HighestLevel(levels))
        } else if let Some(levels) = failed(&self.compiled_at, |it| method.compile_at(it).is_some())
        {
            Some(Condition::CompiledAt(levels))
        } else {
            (method.profiled_count() < self.min_count)
                .then_some(Condition::MinCount(self.min_count))
        }
    }

    pub fn conditions(&self) -> impl Iterator<Item = Condition<'_>> {
        let all = [
            self.highest_top_level.as_ref().map(|it| Condition::HighestTopLevel(&it.0)),
            self.highest_level.as_ref().map(|it| Condition::HighestLevel(&it.0)),
            self.compiled_at.as_ref().map(|it| Condition::CompiledAt(&it.0)),
            (self.min_count > 0).then_some(Condition::MinCount(self.min_count)),
            self.condition.as_ref().map(Condition::Where),
            self.budget.map(Condition::Budget),
        ];
        all.into_iter().flatten()
    }
}
