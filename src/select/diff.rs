//! What moved between two selections: of two runs, of two rules, or both.

use std::collections::BTreeMap;

use serde::Serialize;

use super::applied::Applied;
use super::code_size::CodeSize;
use super::error::Narrowed;
use super::reordered::{Reordered, reordered};
use super::rule::Rule;
use super::score::{Score, TierScore};
use crate::error::Result;
use crate::training::{
    CodeLevel, CodeLevels, Fact, Filter, Method, MethodName, Training, is_selectable,
};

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

    /// Whoever names another rule asks about that rule.
    fn shows_what_was_stored(&self) -> bool {
        self.rule.selects_like(Rule::current())
            && !self.training.precompiler.is_absent()
            && self.training.why_no_stored_code().is_none()
    }
}

/// What moved between two selections. It serializes as `aotscope diff` prints it.
#[derive(Debug, Serialize)]
pub struct Diff<'a> {
    pub(crate) old_rule: &'a str,
    pub(crate) new_rule: &'a str,
    /// The sides are the code that two caches store, and not what a rule predicts.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) compares_stored_code: bool,
    pub(crate) levels: Vec<LevelTotals>,
    /// Changes that are left out, because the method's count is under the floor in both runs.
    pub(crate) below_min_count: usize,
    pub(crate) added: Vec<Change<'a>>,
    pub(crate) removed: Vec<Change<'a>>,
    pub(crate) changed: Vec<Change<'a>>,
    pub(crate) reordered: Vec<Reordered<'a>>,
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

#[derive(Debug, Serialize)]
pub(crate) struct Total {
    pub methods: usize,
    pub bytecode_bytes: u64,
    #[serde(flatten)]
    pub size: CodeSize,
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
    /// If both runs have stored code, and both sides have the current rule, the stored code is compared.
    ///
    /// # Errors
    ///
    /// If narrowing has left the two sides no method to compare, or a rule cannot be applied.
    pub fn between(old: Side<'a>, new: Side<'a>, filter: &Filter, min_count: u64) -> Result<Self> {
        for side in [old, new] {
            side.training.require_facts(if min_count > 0 { &[Fact::Counts] } else { &[] })?;
        }
        let applied = [Applied::of(old.rule, old.training)?, Applied::of(new.rule, new.training)?];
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
        let compares_stored_code = !std::ptr::eq(old.training, new.training)
            && [old, new].iter().all(Side::shows_what_was_stored)
            && (old.training.has_stored_code() || new.training.has_stored_code());
        for (index, side) in applied.iter().enumerate() {
            for method in side.training.all_methods().filter(is_compared) {
                let levels =
                    if compares_stored_code { method.stored_levels() } else { side.levels(method) };
                if is_selectable(method) || !levels.is_empty() {
                    by_name.entry(&method.name).or_default()[index] = Some((method, levels));
                }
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
                let selected = selected.map(|(method, _)| method);
                Total {
                    methods: selected.clone().count(),
                    bytecode_bytes: selected.clone().map(|it| u64::from(it.bytecode_size)).sum(),
                    size: selected.map(|it| CodeSize::of(it, level)).sum(),
                }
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
            compares_stored_code,
            levels,
            below_min_count,
            added,
            removed,
            changed: changes,
            reordered: match compares_stored_code {
                true => Vec::new(),
                false => {
                    reordered(&applied, |it| is_compared(&it) && it.profiled_count() >= min_count)
                }
            },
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

    /// Whether both sides select the same methods at each level, in whatever order.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }

    /// Whether the methods that both sides select come in the same order.
    pub fn keeps_order(&self) -> bool {
        self.reordered.is_empty()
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
