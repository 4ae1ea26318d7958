//! The charts. Each prints its numbers, so that neither colour nor length is the only signal.

use maud::{Markup, html};

use super::{search_link, width};
use crate::analysis::overview::{Overview, Package, Timeline};
use crate::analysis::summary::Summary;
use crate::model::rule::{CURRENT_RULE, OLD_RULE};
use crate::model::share::percent;
use crate::model::training::Level;
use crate::report::NO_STORED_CODE;
use crate::report::prose::counted;

const PACKAGES_SHOWN: usize = 10;
const TIER_NAMES: [&str; 4] = ["C1, final", "C1, counters", "C1, profiling", "C2"];

pub(super) fn selection(summary: &Summary<'_>) -> Markup {
    let levels =
        || summary.selection.iter().filter(|level| level.current_rule + level.old_rule > 0);
    let most = levels().map(|level| level.current_rule.max(level.old_rule)).max().unwrap_or(0);
    html! {
        section.card {
            h2 { "What the precompiler would select" }
            p.legend {
                span { i.bar {} (CURRENT_RULE) " (current)" }
                span { i.bar.old {} (OLD_RULE) " (old)" }
                span { i.bar.lost {} "dropped" }
            }
            table.bars.paired {
                @for level in levels() {
                    @let lost = level.current_rule.saturating_sub(level.old_rule);
                    tr {
                        th scope="rowgroup" rowspan="2" { (level.level) }
                        th.note scope="row" { "current" }
                        td.track { i.bar style=(width(level.current_rule, most)) {} }
                        td.number { (level.current_rule) }
                        td {}
                    }
                    tr {
                        th.note scope="row" { "old" }
                        td.track {
                            i.bar.old style=(width(level.old_rule, most)) {}
                            @if lost > 0 { i.bar.lost style=(width(lost, most)) {} }
                        }
                        td.number { (level.old_rule) }
                        td.number.loss { @if lost > 0 { "−" (lost) } }
                    }
                }
            }
            p.note { (NO_STORED_CODE) }
        }
    }
}

pub(super) fn grid(overview: &Overview<'_>) -> Markup {
    let most = overview.grid.iter().flatten().map(|cell| cell.methods).max().unwrap_or(0);
    let tier =
        |level: Level| if level == Level::NONE { "none".into() } else { format!("tier {level}") };
    html! {
        section.card {
            h2 { "The old rule drops " (counted(overview.summary.disqualified, "method")) }
            table.grid {
                caption { "Across: highest level, inlining included. Down: highest compile of its own." }
                tr { td {} @for highest in Level::ALL { th scope="col" { (tier(highest)) } } }
                @for (top, row) in Level::ALL.into_iter().zip(&overview.grid) {
                    tr {
                        th scope="row" { (tier(top)) }
                        @for (highest, cell) in Level::ALL.into_iter().zip(row) {
                            @if highest < top { td {} } @else {
                                @let heat = percent(cell.methods as u64, most as u64).sqrt() / 10.0;
                                td.cell.dropped[cell.disqualified > 0] style=(format!("--heat:{heat:.2}")) {
                                    @if cell.disqualified > 0 { span role="img" aria-label="disqualified" { "✕ " } }
                                    @if (1..cell.methods).contains(&cell.disqualified) { (cell.disqualified) " of " }
                                    (cell.methods)
                                }
                            }
                        }
                    }
                }
            }
            p.note {
                "✕ Disqualified: compiled on its own, and inlined at a higher tier. The reported case, tier 3 into tier 4, has "
                (counted(overview.summary.disqualified_reported_case, "method")) "."
            }
        }
    }
}

pub(super) fn timeline(timeline: &Timeline) -> Markup {
    let most = timeline.bins.iter().flatten().copied().max().unwrap_or(0);
    let step = u64::from(timeline.ids_per_bin);
    html! {
        section.card {
            h2 { "Compiles in id order, by tier" }
            table.timeline {
                @for ((level, name), bins) in Level::COMPILED.into_iter().zip(TIER_NAMES).zip(&timeline.bins).rev() {
                    @let total: usize = bins.iter().sum();
                    tr {
                        th scope="row" { "tier " (level) br; span.note { (name) } }
                        td.track {
                            div.columns role="img" aria-label={ (counted(total, "compile")) " over the run" } {
                                @for (bin, &count) in (0..).zip(bins) {
                                    i.bar.c1[level != Level::C2]
                                        style=(format!("height:{:.1}%", percent(count as u64, most as u64)))
                                        title={ "ids " (bin * step) " to " ((bin + 1) * step - 1) ": " (count) } {}
                                }
                            }
                        }
                        td.number { (total) }
                    }
                }
                tr { td {} td { div.axis.note { span { "#1" } span { "compile id" } span { "#" (timeline.last_id) } } } td {} }
            }
            p.note { "A method keeps only its last compile at each tier. If tier 4 is still busy at the end, training stopped early." }
        }
    }
}

pub(super) fn packages(packages: &[Package<'_>]) -> Markup {
    let (shown, rest) = packages.split_at(packages.len().min(PACKAGES_SHOWN));
    let most = shown.first().map_or(0, |package| package.methods);
    html! {
        section.card {
            h2 { "Packages by trained methods" }
            table.bars {
                tr { td {} td {} th.number.note scope="col" { "in C2" } th.number.note scope="col" { "trained" } }
                @for package in shown {
                    tr {
                        th.package scope="row" { @if package.name.is_empty() { "(unnamed)" } @else { (search_link(package.name, "")) } }
                        td.track {
                            i.bar style=(width(package.in_c2_code, most)) {}
                            i.bar.c1 style=(width(package.methods - package.in_c2_code, most)) {}
                        }
                        td.number { (package.in_c2_code) }
                        td.number { (package.methods) }
                    }
                }
            }
            @if !rest.is_empty() {
                p.note { "Another " (counted(rest.len(), "package")) " hold " (counted(rest.iter().map(|it| it.methods).sum(), "method")) "." }
            }
        }
    }
}
