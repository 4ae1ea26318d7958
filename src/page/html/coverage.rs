//! What production needed and the cache lacked.

use maud::{Markup, html};

use super::links::Rows;
use super::parts::{amount, counted_tile, long_table, name, not_shown, tile, titles};
use crate::coverage::{
    CALLERS_ADVICE, CALLERS_TITLE, COST_OF_UNUSED, Cause, Coverage, Deoptimization, Gap,
    NOTHING_TO_DO, Samples, Step, TRAPS_TITLE, UNKNOWN_SOURCE, advice_on_traps,
};
use crate::error::Result;
use crate::output::{Printable, counted, or_dash};
use crate::page::overview::Overview;
use crate::production::{CUT_LOG, PROFILES_OFF, dropped_lines};
use crate::training::{Group, file_name, without_folder};

const GAPS_SHOWN: usize = 6;

pub(super) fn section(coverage: &Result<Coverage<'_>>, overview: &Overview<'_>) -> Markup {
    html! {
        div.card {
            h2 { "What production needed and the cache lacked" }
            @match coverage {
                Err(why) => (not_shown(why)),
                Ok(coverage) => {
                    @if overview.summary.training.origin.untrained.is_some() {
                        p.why { "The cache has no training data, so no method has a record, and a longer training would add none. The verdict says why." }
                    }
                    @if coverage.dropped_lines > 0 { p.why { (dropped_lines(coverage.dropped_lines)) } }
                    @if coverage.is_cut { p.why { (CUT_LOG) } }
                    @if coverage.profiles_off { p.why { (PROFILES_OFF) } }
                    @if coverage.step() == Some(Step::Nothing) { p { b { (NOTHING_TO_DO) } } }
                    @if let Some(samples) = &coverage.samples { (sampled(samples)) }
                    @if coverage.has_log { (tiles(coverage)) }
                    @if coverage.unused.is_some() { p.note { (COST_OF_UNUSED) } }
                    @if !coverage.by_source.is_empty() {
                        div.pair {
                            div { (gaps(&coverage.by_source, "To add to training, by jar", "All other jars")) }
                            div { (gaps(&coverage.by_package, "By package", "All other packages")) }
                        }
                    } @else if coverage.loads.is_some() || coverage.compiles.is_some() {
                        p { "These logs show no class or method that only needs more training." }
                    }
                    @for all in coverage.deoptimizations.iter().filter(|it| !it.is_empty()) { (traps(all)) }
                    (other_causes(coverage))
                    @for (option, adds) in coverage.missing_logs() { p.note { "A log of " code { (option) } " would add " (adds) "." } }
                }
            }
        }
    }
}

fn sampled(samples: &Samples<'_>) -> Markup {
    let callers = titles(CALLERS_TITLE, &["Untrained", "Of samples"]);
    let methods = titles("The hottest methods without a record", &["Samples"]);
    html! {
        p { (samples.headline()) }
        @for note in samples.notes() { p.note { (note) } }
        div.pair {
            @if !samples.own_callers.is_empty() {
                div {
                    (long_table(&callers, &samples.own_callers, GAPS_SHOWN, "All other callers", |it| html! {
                        th scope="row" { (name(it.name.without_descriptor())) }
                        td.amount { (it.untrained_samples) } td.amount { (it.samples) }
                    }))
                    p.note { (CALLERS_ADVICE) }
                }
            }
            div {
                (long_table(&methods, &samples.untrained(), GAPS_SHOWN, "All other methods", |it| html! {
                    th scope="row" { (name(it.name.without_descriptor())) } td.amount { (it.samples) }
                }))
            }
        }
    }
}

fn traps(all: &[Deoptimization<'_>]) -> Markup {
    html! {
        (long_table(&titles(TRAPS_TITLE, &["Trapped"]), all, GAPS_SHOWN, "All other places", |it| html! {
            th scope="row" {
                (name(it.place())) br;
                span.note { b { (in_words(&or_dash(it.cause))) } ": " (Printable(&it.trap.reason.replace('_', " "))) ". In the stored profile: " (it.stored) }
            }
            (amount(counted(it.count as usize, "time"), it.count))
        }))
        @for advice in advice_on_traps(all) { p.note { (in_words(&advice)) } }
    }
}

/// A cause is spelled with dashes in JSON and in a terminal.
fn in_words(text: &str) -> String {
    text.replace('-', " ")
}

fn tiles(coverage: &Coverage<'_>) -> Markup {
    let unused = Rows::classes().with("initialised", "no");
    let (missed, again) =
        (|what| Rows::missed().with("what", what), |is| Rows::methods().with("c2-again", is));
    html! {
        ul.tiles {
            @if let Some(loads) = &coverage.loads {
                (counted_tile(&missed("class"), loads.missed.len(), "class", "loaded from outside the cache"))
            }
            @if let Some(compiles) = &coverage.compiles {
                (counted_tile(&missed("method"), compiles.untrained.len(), "method", "compiled without a record"))
                @if !compiles.c2.is_empty() {
                    (counted_tile(&again("yes"), compiles.reached_c2(), "method", "that C2 compiled in training, and again in production"))
                    (counted_tile(&again("no"), compiles.c2.len() - compiles.reached_c2(), "method", "that C2 compiled in training, and not again before the log ended"))
                }
            }
            @if let Some(classes) = &coverage.unused {
                (counted_tile(&unused, classes.total, "cached class", "that production never initialised"))
                (tile(unused.size(classes.bytes), "taken by classes that production never initialised"))
            }
        }
    }
}

fn gaps(gaps: &[Gap<'_>], title: &str, others: &str) -> Markup {
    long_table(
        &titles(title, &["Classes", "Methods", "Compiled by C2"]),
        gaps,
        GAPS_SHOWN,
        others,
        |gap| {
            let (source, package) = (
                gap.source.as_deref().map_or(UNKNOWN_SOURCE, without_folder),
                gap.package.map(Group::of_package),
            );
            let rows = Rows::missed().with("cause", Cause::NeverTrained.key()).with("jar", source);
            let rows = package.map_or(rows.clone(), |package| rows.with("package", package));
            html! {
                th scope="row" { (package.map_or_else(|| name(file_name(source)), name)) }
                (rows.with("what", "class").cell(gap.classes))
                (rows.with("what", "method").cell(gap.methods))
                (rows.with("tier", 4).cell(gap.c2_methods))
            }
        },
    )
}

fn other_causes(coverage: &Coverage<'_>) -> Markup {
    let mut causes = coverage.causes();
    causes.retain(|&(cause, ..)| cause != Cause::NeverTrained);
    html! {
        @if !causes.is_empty() {
            table.rows {
                tr { (titles("What cannot be cached, or not by more training alone", &["Classes", "Methods"])) }
                @for (cause, classes, methods) in causes {
                    @let rows = Rows::missed().with("cause", cause.key());
                    tr { th.sentence scope="row" { (cause) } (rows.with("what", "class").cell(classes)) (rows.with("what", "method").cell(methods)) }
                }
            }
        }
    }
}
