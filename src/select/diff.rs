//! What moved between two selections: of two runs, of two rules, or both.

use std::collections::BTreeMap;

use serde::Serialize;

use super::error::Narrowed;
use super::rule::{CodeLevel, CodeLevels, Rule};
use super::score::{Score, TierScore};
use crate::error::Result;
use crate::training::{Fact, Filter, Method, MethodName, Training, is_selectable};

/// One side of a comparison.
#[derive(Debug, Clone, Copy)]
pub struct Side<'a> {
    pub(crate) training: &'a Training,
    pub(crate) rule: &'a Rule,
}

impl<'a> Side<'a> {
    /// A run under a rule.
    pub fn new(training: &'a Training, rule: &'a Rule) -> Self {
        Self { training, rule }
    }
}

/// What moved between two selections. It serializes as `aotscope diff` prints it.
#[derive(Debug, Serialize)]
pub struct Diff<'a> {
    pub(crate) old_rule: &'a str,
    pub(crate) new_rule: &'a str,
    pub(crate) levels: Vec<LevelTotals>,
    /// Changes that are left out, because the method's count is under the floor in both runs.
    pub(crate) below_min_count: usize,
    pub(crate) added: Vec<Change<'a>>,
    pub(crate) removed: Vec<Change<'a>>,
    pub(crate) changed: Vec<Change<'a>>,
    #[serde(flatten)]
    pub(crate) production: Option<Production>,
}

/// What each side would have spared a production run.
#[derive(Debug, Serialize)]
pub(crate) struct Production {
    pub old_production: [TierScore; 4],
    pub new_production: [TierScore; 4],
}

/// The two selections at one level.
#[derive(Debug, Serialize)]
pub(crate) struct LevelTotals {
    pub(crate) level: CodeLevel,
    pub(crate) old: Total,
    pub(crate) new: Total,
    /// Among the listed changes.
    pub(crate) joined: usize,
    pub(crate) left: usize,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Total {
    pub methods: usize,
    pub bytecode_bytes: u64,
}

/// A method whose selection differs.
#[derive(Debug, Serialize)]
pub struct Change<'a> {
    /// Its record in the run where it is hotter.
    #[serde(flatten)]
    pub(crate) method: &'a Method,
    pub(crate) old_levels: CodeLevels,
    pub(crate) new_levels: CodeLevels,
}

impl<'a> Change<'a> {
    /// Its record in the run where it is hotter.
    pub fn method(&self) -> &'a Method {
        self.method
    }

    /// The levels at which the old side selects it.
    pub fn old_levels(&self) -> impl Iterator<Item = CodeLevel> + use<> {
        self.old_levels.iter()
    }

    /// The levels at which the new side does.
    pub fn new_levels(&self) -> impl Iterator<Item = CodeLevel> + use<> {
        self.new_levels.iter()
    }
}

impl<'a> Diff<'a> {
    /// Compares the methods that the filter admits, and whose profiled count reaches `min_count` in either run.
    ///
    /// # Errors
    ///
    /// If narrowing has left the two sides no method to compare, or counts are needed and unavailable.
    pub fn between(old: Side<'a>, new: Side<'a>, filter: &Filter, min_count: u64) -> Result<Self> {
        for side in [old, new] {
            side.rule.require_facts_of(side.training)?;
            side.training.require_facts(if min_count > 0 { &[Fact::Counts] } else { &[] })?;
        }
        let mut by_name: BTreeMap<&MethodName, [Option<(&Method, CodeLevels)>; 2]> =
            BTreeMap::new();
        let scopes = [old, new].map(|side| side.training.scope());
        let is_compared = |method: &&Method| {
            filter.admits(&method.name) && scopes.iter().all(|scope| scope.holds(&method.name))
        };
        let is_narrowed = old.training.is_narrowed() || new.training.is_narrowed();
        if is_narrowed
            && !old.training.methods.iter().chain(&new.training.methods).any(|it| is_compared(&it))
        {
            return Err(Narrowed::NothingCompared.into());
        }
        for (index, side) in [old, new].into_iter().enumerate() {
            let methods = side.training.methods.iter().filter(|method| is_selectable(method));
            for method in methods.filter(is_compared) {
                by_name.entry(&method.name).or_default()[index] =
                    Some((method, side.rule.levels(method)));
            }
        }

        let mut changes = Vec::new();
        let mut below_min_count = 0;
        for sides in by_name.values() {
            let [old_levels, new_levels] =
                sides.map(|side| side.map(|(_, levels)| levels).unwrap_or_default());
            let records = || sides.iter().flatten().map(|&(method, _)| method);
            if old_levels == new_levels {
                continue;
            }
            if records().all(|method| method.profiled_count() < min_count) {
                below_min_count += 1;
            } else if let Some(method) = records().min_by_key(|method| method.hottest_first()) {
                changes.push(Change { method, old_levels, new_levels });
            }
        }
        changes.sort_by_key(|change| change.method.hottest_first());

        let totals = |level| {
            let total = |index: usize| {
                let selected = by_name
                    .values()
                    .filter_map(|sides| sides[index])
                    .filter(|(_, levels)| levels.contains(level));
                selected.fold(Total::default(), |total, (method, _)| Total {
                    methods: total.methods + 1,
                    bytecode_bytes: total.bytecode_bytes + u64::from(method.bytecode_size),
                })
            };
            let moved = |from_to| {
                changes
                    .iter()
                    .filter(|c| {
                        (c.old_levels.contains(level), c.new_levels.contains(level)) == from_to
                    })
                    .count()
            };
            LevelTotals {
                level,
                old: total(0),
                new: total(1),
                joined: moved((false, true)),
                left: moved((true, false)),
            }
        };
        let levels = CodeLevel::ALL.map(totals).into();
        let added = changes.extract_if(.., |change| change.old_levels.is_empty()).collect();
        let removed = changes.extract_if(.., |change| change.new_levels.is_empty()).collect();
        Ok(Self {
            old_rule: old.rule.name(),
            new_rule: new.rule.name(),
            levels,
            below_min_count,
            added,
            removed,
            changed: changes,
            production: None,
        })
    }

    /// Adds what each side would have spared a production run.
    #[must_use]
    pub(crate) fn with_scores(self, old: &Score<'_>, new: &Score<'_>) -> Self {
        Self {
            production: Some(Production {
                old_production: old.production,
                new_production: new.production,
            }),
            ..self
        }
    }

    /// Whether nothing moved.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }

    /// The methods that only the new side selects, hottest first.
    pub fn added(&self) -> &[Change<'a>] {
        &self.added
    }

    /// The methods that only the old side selects.
    pub fn removed(&self) -> &[Change<'a>] {
        &self.removed
    }

    /// The methods that both select, at different levels.
    pub fn changed(&self) -> &[Change<'a>] {
        &self.changed
    }
}
