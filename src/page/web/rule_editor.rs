//! What the page shows beside a rule that is being edited.

use serde::Serialize;

use crate::output::{Printable, duration};
use crate::page::html::curves::picture;
use crate::select::{
    Curve, Diff, ESTIMATE_MARK, LevelTotals, Production, Rule, TimeRow, about_score,
    idle_exclusions, spared,
};
use crate::training::{CodeLevel, CodeLevels, Training};

/// `src/page/web/app/types.js` describes the same shape.
#[derive(Serialize)]
pub(crate) struct EditedRule {
    levels: Vec<LevelChanges>,
    score: Option<Score>,
    /// In HTML, if the log shows compile time.
    picture: Option<String>,
    /// How many compiles come at another place in the order.
    reordered: usize,
    note: Option<&'static str>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct LevelChanges {
    name: String,
    before: usize,
    after: usize,
    sizes: [String; 2],
    joined: Methods,
    left: Methods,
}

#[derive(Serialize)]
struct Methods {
    count: usize,
    /// How many of them the filter lets through.
    matching: usize,
    /// The first of those, hottest first.
    names: Vec<String>,
}

#[derive(Serialize)]
struct Score {
    /// For each tier, the cells of its row.
    rows: Vec<[String; 6]>,
    /// The rows for compile time, if the log shows it.
    times: Option<Vec<[String; 5]>>,
    note: String,
}

impl EditedRule {
    /// `diff` leads from the built-in rule to the edited one. Each list is cut after `most` names.
    pub fn of(
        diff: &Diff<'_>,
        curves: &[Curve],
        rule: &Rule,
        training: &Training,
        filter: &str,
        most: usize,
    ) -> Self {
        let mut changes =
            Vec::from_iter(diff.added.iter().chain(&diff.removed).chain(&diff.changed));
        changes.sort_by_key(|change| change.method.hottest_first());
        let filter = filter.to_lowercase();
        let matches =
            |name: &str| filter.split_whitespace().all(|word| name.to_lowercase().contains(word));
        let moved = |level: CodeLevel, is_joining: bool| {
            let is_at = |levels: CodeLevels| levels.contains(level);
            let moving = changes.iter().filter(|it| {
                is_at(it.new_levels) == is_joining && is_at(it.old_levels) != is_joining
            });
            let matching = moving.clone().map(|it| it.method.name()).filter(|name| matches(name));
            let names = matching.clone().take(most).map(|name| Printable(name).to_string());
            Methods { count: moving.count(), matching: matching.count(), names: names.collect() }
        };
        let level = |totals: &LevelTotals| LevelChanges {
            name: totals.level.to_string(),
            before: totals.old.methods,
            after: totals.new.methods,
            sizes: [&totals.old, &totals.new].map(|it| it.size.to_string()),
            joined: moved(totals.level, true),
            left: moved(totals.level, false),
        };
        Self {
            levels: diff.levels.iter().map(level).collect(),
            score: diff.production.as_ref().map(score),
            picture: (!curves.is_empty()).then(|| picture(curves).into_string()),
            reordered: diff.reordered.len(),
            note: diff.levels.iter().any(|it| it.new.size.is_estimate).then_some(ESTIMATE_MARK),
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
    let times =
        TimeRow::all(&production.old_production).zip(TimeRow::all(&production.new_production));
    let times = times.map(|(before, after)| {
        let rows = before.iter().zip(after);
        rows.map(|(before, it)| {
            [it.title.clone(), duration(it.time), before.share(), it.share(), it.left()]
        })
        .collect()
    });
    Score { rows: rows.collect(), times, note: about_score(&production.new_production) }
}
