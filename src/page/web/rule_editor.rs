//! What the page shows beside a rule that is being edited.

use serde::Serialize;

use crate::output::Printable;
use crate::select::{
    COUNTS_NOT_TIME, Diff, LevelTotals, Production, Rule, idle_exclusions, spared,
};
use crate::training::{CodeLevel, CodeLevels, Training};

/// `src/page/web/app/types.js` describes the same shape.
#[derive(Serialize)]
pub(crate) struct EditedRule {
    levels: Vec<LevelChanges>,
    score: Option<Score>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct LevelChanges {
    name: String,
    before: usize,
    after: usize,
    joined: Methods,
    left: Methods,
}

#[derive(Serialize)]
struct Methods {
    count: usize,
    /// The first of them, hottest first.
    names: Vec<String>,
}

#[derive(Serialize)]
struct Score {
    /// For each tier, the cells of its row.
    rows: Vec<[String; 6]>,
    note: &'static str,
}

impl EditedRule {
    /// `diff` leads from the built-in rule to the edited one. Each list is cut after `most` names.
    pub fn of(diff: &Diff<'_>, rule: &Rule, training: &Training, most: usize) -> Self {
        let mut changes =
            Vec::from_iter(diff.added.iter().chain(&diff.removed).chain(&diff.changed));
        changes.sort_by_key(|change| change.method.hottest_first());
        let moved = |level: CodeLevel, is_joining: bool| {
            let is_at = |levels: CodeLevels| levels.contains(level);
            let moving = changes.iter().filter(|it| {
                is_at(it.new_levels) == is_joining && is_at(it.old_levels) != is_joining
            });
            let names = moving.clone().take(most).map(|it| Printable(it.method.name()).to_string());
            Methods { count: moving.count(), names: names.collect() }
        };
        let level = |totals: &LevelTotals| LevelChanges {
            name: totals.level.to_string(),
            before: totals.old.methods,
            after: totals.new.methods,
            joined: moved(totals.level, true),
            left: moved(totals.level, false),
        };
        Self {
            levels: diff.levels.iter().map(level).collect(),
            score: diff.production.as_ref().map(score),
            warnings: idle_exclusions(rule, training),
        }
    }
}

fn score(production: &Production) -> Score {
    let tiers = production.old_production.iter().zip(&production.new_production);
    let rows = tiers.map(|(before, after)| {
        let [requested, left, unused] =
            [after.requested, after.left, after.unused].map(|it| it.to_string());
        [format!("tier {}", after.level), requested, spared(before), spared(after), left, unused]
    });
    Score { rows: rows.collect(), note: COUNTS_NOT_TIME }
}
