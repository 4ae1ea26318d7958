//! The bug: inlining raises a method's highest level above its own compiles, and the old rule drops it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::rule::Rule;
use crate::methods::Methods;
use crate::training::{CodeLevels, Filter, Level, Method, Training, is_selectable};

/// The methods that the old rule drops, counted by case.
#[derive(Debug, Serialize)]
pub struct Disqualified<'t> {
    pub(crate) total: usize,
    /// How many of them the cache stores code for. `None` if it holds no compiled method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) with_stored_code: Option<usize>,
    /// Highest first, so the reported case leads.
    pub(crate) cases: Vec<Case>,
    pub(crate) methods: Vec<&'t Method>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Case {
    pub highest_top_level: Level,
    pub highest_level: Level,
    /// The code that the current rule gives these methods.
    pub loses: CodeLevels,
    /// Whether it is the one in the bug's report: compiled at tier 3, and inlined into tier 4.
    pub is_reported: bool,
    pub count: usize,
}

pub(crate) fn is_disqualified(method: &Method) -> bool {
    is_selectable(method)
        && (Level::SIMPLE..method.highest_level()).contains(&method.highest_top_level())
}

impl Training {
    /// The methods that `top-level` selects and `highest-level` drops, hottest first.
    pub fn disqualified(&self) -> Vec<&Method> {
        Methods::of(self, is_disqualified).methods
    }
}

impl<'t> Disqualified<'t> {
    /// Looks only at the methods that the filter admits.
    pub fn of(training: &'t Training, filter: &Filter) -> Self {
        let mut methods = training.disqualified();
        methods.retain(|method| filter.admits(&method.name));

        let current = Rule::current();
        let mut cases = BTreeMap::new();
        for method in &methods {
            let (top, highest) = (method.highest_top_level(), method.highest_level());
            let new_case = || Case {
                highest_top_level: top,
                highest_level: highest,
                loses: current.levels_by_keys(method),
                is_reported: (top, highest) == (Level::FULL_PROFILE, Level::C2),
                count: 0,
            };
            cases.entry(Reverse((highest, top))).or_insert_with(new_case).count += 1;
        }
        let stored = methods.iter().filter(|it| !it.stored_levels().is_empty());
        let with_stored_code = training.has_stored_code().then(|| stored.count());
        Self {
            total: methods.len(),
            with_stored_code,
            cases: cases.into_values().collect(),
            methods,
        }
    }

    pub(crate) fn reported_count(&self) -> usize {
        self.cases.iter().find(|case| case.is_reported).map_or(0, |case| case.count)
    }
}
