//! What each rule selects, and the grid of the methods that the old one disqualifies.

use maud::{Markup, html};

use super::empty::note_on_c2;
use super::links::Rows;
use super::parts::{bar, not_shown, titles};
use crate::error::Result;
use crate::output::percent;
use crate::page::overview::Overview;
use crate::select::{COUNTS_NOT_TIME, CURRENT_RULE, NO_STORED_CODE, OLD_RULE, Score, spared};
use crate::summary::Summary;
use crate::training::Level;

pub(super) const TITLE: &str = "What the precompiler would select";

pub(super) fn section(overview: &Overview<'_>) -> Markup {
    html! { div.pair { (levels(&overview.summary)) (grid(overview)) } @if let Some(scores) = &overview.scores { (spared_in_production(scores, &overview.summary)) } }
}

fn levels(summary: &Summary<'_>) -> Markup {
    let levels =
        || summary.selection.iter().filter(|level| level.current_rule + level.old_rule > 0);
    let most = levels().map(|level| level.current_rule).max().unwrap_or(0) as u64;
    html! {
        div.card {
            h2 { (TITLE) }
            (note_on_c2(summary))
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
            p.note { (NO_STORED_CODE) }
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
                "In the case that was reported, tier 3 into tier 4: "
                (disqualified.with("top", 3).with("highest", 4).count(overview.summary.disqualified_reported_case)) "."
            }
        }
    }
}

fn spared_in_production(scores: &Result<[Score<'_>; 2]>, summary: &Summary<'_>) -> Markup {
    html! {
        div.card {
            h2 { "What each rule would have spared production’s compilers" }
            (note_on_c2(summary))
            @match scores {
                Err(why) => (not_shown(why)),
                Ok([current, old]) => {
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
                    p.note { "Requested: the compiles that production asked for. The next three columns are for the current rule. " (COUNTS_NOT_TIME) " " code { "aotscope select --log" } " lists what is left, and why." }
                }
            }
        }
    }
}
