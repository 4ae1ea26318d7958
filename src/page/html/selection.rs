//! What each rule selects, and the grid of the methods that the old one disqualifies.

use maud::{Markup, html};

use super::curves::picture;
use super::empty::note_on_c2;
use super::links::Rows;
use super::parts::{bar, not_shown, titles, with_code};
use crate::error::Result;
use crate::output::{bytes, counted, duration, percent};
use crate::page::overview::Overview;
use crate::select::{
    CURRENT_RULE, Fates, OLD_RULE, Rule, Score, TimeRow, about_precompiler, about_score, spared,
};
use crate::summary::Summary;
use crate::training::{CodeLevel, Level, Method, Training};

pub(super) const TITLE: &str = "What the precompiler would select";

pub(super) fn section(overview: &Overview<'_>) -> Markup {
    html! { div.pair { (levels(&overview.summary)) (grid(overview)) } @if let Some(scores) = &overview.scores { (spared_in_production(scores, overview)) } }
}

fn levels(summary: &Summary<'_>) -> Markup {
    let levels =
        || summary.selection.iter().filter(|level| level.current_rule + level.old_rule > 0);
    let most = levels().map(|level| level.current_rule).max().unwrap_or(0) as u64;
    html! {
        div.card {
            h2 { (summary.selection_title()) }
            (note_on_c2(summary))
            @if summary.training.has_stored_code() { (stored(summary.training)) h3 { "What each rule selects" } }
            table.rows.levels {
                tr { (titles("Level", &["Current rule", "Old rule", "Disqualified"])) td.track {} }
                @for it in levels() {
                    @let lost = it.current_rule.saturating_sub(it.old_rule);
                    tr {
                        th scope="row" { (it.level) }
                        (Rows::methods().with("current", it.level).cell(it.current_rule))
                        (Rows::methods().with("old", it.level).cell(it.old_rule))
                        td.number.loss[lost > 0] { (Rows::methods().with("lost", it.level).count(lost)) }
                        td.track { (bar("both", it.old_rule as u64, most)) (bar("lost", lost as u64, most)) }
                    }
                }
            }
            dl.terms {
                dt { "A1, A2, A4" }
                dd { "Code compiled ahead of time at tier 1 (C1), tier 2 (C1 with counters) and tier 4 (C2)." }
                dt { "preload" }
                dd { "A4 code that is loaded at start, before its classes are initialised." }
                dt { "Current rule" }
                dd { code { (CURRENT_RULE) } " selects a method at the tier of its highest top-level compile." }
                dt { "Old rule" }
                dd { code { (OLD_RULE) } " goes by the highest level, which inlining raises. It then finds no compile at that tier, and skips the method." }
            }
            p.note { (with_code(about_precompiler(summary.training))) }
        }
    }
}

/// Counts the stored code of trained methods only, because each count is a link to their list.
fn stored(training: &Training) -> Markup {
    let count =
        |test: &dyn Fn(&Method) -> bool| training.methods.iter().filter(|it| test(it)).count();
    let rows = CodeLevel::ALL.map(|level| {
        let sides = |it: &Method| {
            [it.stored_levels(), Rule::current().levels_by_keys(it)].map(|it| it.contains(level))
        };
        let code = training.methods.iter().filter_map(|it| it.stored_at(level));
        let size: u64 = code.clone().map(|it| u64::from(it.bytes)).sum();
        (
            level,
            size,
            code.count(),
            count(&|it| sides(it) == [false, true]),
            count(&|it| sides(it) == [true, false]),
        )
    });
    html! {
        table.rows #stored {
            tr { (titles("Level", &["Stored", "Size", "Selected, not stored", "Stored, not selected"])) }
            @for (level, size, stored, only_predicted, only_stored) in rows.into_iter().filter(|it| it.2 + it.3 > 0) {
                tr {
                    th scope="row" { (level) }
                    (Rows::methods().with("stored", level).cell(stored))
                    td.amount { (bytes(size)) }
                    (Rows::methods().with("only-predicted", level).cell(only_predicted))
                    (Rows::methods().with("only-stored", level).cell(only_stored))
                }
            }
        }
        @if !training.compiled_without_record.is_empty() {
            p.why { "It also has code for " (counted(training.compiled_without_record.len(), "method")) " without a training record. " code { "aotscope select" } " names them." }
        }
    }
}

/// What production did with the stored code.
fn fates(fates: &Fates<'_>) -> Markup {
    html! {
        div.card #fates {
            h2 { "What production did with the stored code" }
            table.rows {
                tr { (titles("Level", &["Stored", "Never used", "Failed to load", "Loaded", "Of those, thrown out"])) }
                @for it in fates.levels.iter().filter(|it| it.stored > 0) {
                    tr { th scope="row" { (it.level) } @for count in [it.stored, it.never_used, it.failed, it.loaded, it.thrown_out] { td.amount { (count) } } }
                }
            }
            p.note { code { "aotscope select --log" } " lists that code, with the JVM’s reasons." }
        }
    }
}

fn grid(overview: &Overview<'_>) -> Markup {
    let most = overview.grid.iter().flatten().map(|cell| cell.methods).max().unwrap_or(0);
    let tier =
        |level: Level| if level == Level::NONE { "none".into() } else { format!("tier {level}") };
    let disqualified = Rows::methods().with("disqualified", "yes");
    html! {
        div.card {
            h2 { "Disqualified by the old rule: " (disqualified.count(overview.summary.disqualified)) }
            (note_on_c2(&overview.summary))
            table.grid {
                caption { "Down: the highest top-level compile of a method. Across: its highest level, which counts inlining too." }
                tr { td {} @for highest in Level::ALL { th scope="col" { (tier(highest)) } } }
                @for (top, row) in Level::ALL.into_iter().zip(&overview.grid) {
                    tr {
                        th scope="row" { (tier(top)) }
                        @for (highest, cell) in Level::ALL.into_iter().zip(row) {
                            @let heat = percent(cell.methods as u64, most as u64).sqrt() / 10.0;
                            @let all = Rows::methods().with("top", top).with("highest", highest);
                            @if highest < top { td {} } @else {
                                td.cell.marked[cell.disqualified > 0] style=(format!("--heat:{heat:.2}")) {
                                    @if cell.disqualified > 0 {
                                        span role="img" aria-label="disqualified" { "✕ " }
                                        (all.with("disqualified", "yes").count(cell.disqualified))
                                    }
                                    @if (1..cell.methods).contains(&cell.disqualified) { span.of { " of " (all.count(cell.methods)) } }
                                    @if cell.disqualified == 0 { (all.count(cell.methods)) }
                                }
                            }
                        }
                    }
                }
            }
            p.note {
                "✕ Disqualified: compiled on its own, inlined at a higher tier, and so given no code at all. "
                "Compiled at tier 3 and inlined into tier 4: "
                (disqualified.with("top", 3).with("highest", 4).count(overview.summary.disqualified_reported_case)) "."
            }
        }
    }
}

fn spared_in_production(scores: &Result<[Score<'_>; 2]>, overview: &Overview<'_>) -> Markup {
    html! {
        @if let Ok([Score { stored_code: Some(it), .. }, _]) = scores { (fates(it)) }
        div.card {
            h2 { "What each rule would have spared production’s compilers" }
            (note_on_c2(&overview.summary))
            @match scores {
                Err(why) => (not_shown(why)),
                Ok([current, old]) => {
                    @if let Some((rows, old_rows)) = TimeRow::all(&current.production).zip(TimeRow::all(&old.production)) {
                        div.pair { (picture(&overview.curves)) div { (times(&rows, &old_rows)) } }
                        h3 { "The same by the number of methods" }
                    }
                    table.rows {
                        tr { (titles("Tier", &["Requested", "Spared", "Left to compile", "Unused code", "Left by the old rule"])) td.track {} }
                        @for (tier, old) in current.production.iter().zip(&old.production) {
                            tr {
                                th scope="row" { "tier " (tier.level) }
                                td.number { (tier.requested) }
                                td.number { (spared(tier)) }
                                td.number { (tier.left) }
                                td.number { (tier.unused) }
                                td.number.loss[old.left > tier.left] { (old.left) }
                                td.track {
                                    (bar("both", old.spared().part as u64, tier.requested as u64))
                                    (bar("lost", old.left.saturating_sub(tier.left) as u64, tier.requested as u64))
                                }
                            }
                        }
                    }
                    p.note { "Requested: the compiles that production asked for. The next three columns are for the current rule. " code { "aotscope select --log" } " lists what is left, and why. " (about_score(&current.production)) }
                }
            }
        }
    }
}

fn times(current: &[TimeRow], old: &[TimeRow]) -> Markup {
    html! {
        table.rows #seconds {
            tr { (titles("Compiles", &["Time", "Spared", "Share", "Old rule"])) }
            @for (it, old) in current.iter().zip(old) {
                tr { th scope="row" { (it.title) } @for cell in [duration(it.time), it.spared(), it.share(), old.share()] { td.amount { (cell) } } }
            }
        }
        p.note { "The sizes of code that the cache does not hold are estimates of the machine code. The cache grows by more." }
    }
}
