//! What moved between two selections: of two runs, of two rules, or both.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::pattern::Filter;
use crate::model::rule::{CodeLevel, CodeLevels, Rule};
use crate::model::training::{Loader, Method, MethodName, Training};

#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub training: &'a Training,
    pub rule: &'a Rule,
}

#[derive(Debug, Serialize)]
pub(crate) struct Diff<'a> {
    pub old_rule: &'a str,
    pub new_rule: &'a str,
    pub levels: Vec<LevelTotals>,
    /// Changes that are left out, because the method's count is under the floor in both runs.
    pub below_min_count: usize,
    pub added: Vec<Change<'a>>,
    pub removed: Vec<Change<'a>>,
    pub changed: Vec<Change<'a>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct LevelTotals {
    pub level: CodeLevel,
    pub old: Total,
    pub new: Total,
    /// Among the listed changes.
    pub joined: usize,
    pub left: usize,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Total {
    pub methods: usize,
    pub bytecode_bytes: u64,
}

#[derive(Debug, Serialize)]
pub(crate) struct Change<'a> {
    /// Its record in the run where it is hotter.
    #[serde(flatten)]
    pub method: &'a Method,
    pub old_levels: CodeLevels,
    pub new_levels: CodeLevels,
}

impl<'a> Diff<'a> {
    pub fn between(old: Side<'a>, new: Side<'a>, filter: &Filter, min_count: u64) -> Self {
        let mut by_name: BTreeMap<&MethodName, [Option<(&Method, CodeLevels)>; 2]> =
            BTreeMap::new();
        // Outside a narrowed snapshot, a method is unknown rather than absent.
        let filters = [filter, &Filter::scope_of(old.training), &Filter::scope_of(new.training)];
        for (index, side) in [old, new].into_iter().enumerate() {
            // No rule selects a custom loader's method, and its name may be another method's too.
            let methods =
                side.training.methods.iter().filter(|method| method.loader != Loader::Custom);
            for method in
                methods.filter(|method| filters.iter().all(|filter| filter.admits(&method.name)))
            {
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
        Self {
            old_rule: old.rule.name(),
            new_rule: new.rule.name(),
            levels,
            below_min_count,
            added,
            removed,
            changed: changes,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }
}
