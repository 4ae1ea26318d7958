//! When the compiles came, and in which packages.

use maud::{Markup, html};

use super::empty::note_on_c2;
use super::links::Rows;
use super::parts::{bar, long_table, name, titles};
use crate::output::percent;
use crate::page::overview::{Overview, Package, Timeline};
use crate::training::{Group, Level};

pub(super) const TITLE: &str = "Compiles over the training run";
const PACKAGES_SHOWN: usize = 9;
const TIER_NAMES: [&str; 4] = ["C1, final", "C1, counters", "C1, profiling", "C2"];

pub(super) fn section(overview: &Overview<'_>) -> Markup {
    let note = note_on_c2(&overview.summary);
    html! { div.pair { (timeline(&overview.timeline, &note)) (packages(&overview.packages, &note)) } }
}

fn timeline(timeline: &Timeline, note: &Markup) -> Markup {
    let most = timeline.bins.iter().flatten().copied().max().unwrap_or(0);
    let step = u64::from(timeline.ids_per_bin);
    html! {
        div.card {
            h2 { (TITLE) }
            (note)
            table.timeline {
                @for ((level, tier), bins) in Level::COMPILED.into_iter().zip(TIER_NAMES).zip(&timeline.bins).rev() {
                    @let rows = Rows::methods().with("compiled", level);
                    tr {
                        th scope="row" { "tier " (level) " " br; span.note { (tier) } }
                        td.track {
                            div.columns aria-hidden="true" {
                                @for (bin, &count) in (0..).zip(bins) {
                                    @let ids = format!("{}-{}", bin * step, (bin + 1) * step - 1);
                                    a.c1[level != Level::C2] href=(rows.with("ids", &ids)) tabindex="-1" data-count=(count)
                                        style=(format!("height:{:.1}%", percent(count as u64, most as u64)))
                                        title={ "compile ids " (ids) ": " (count) } {}
                                }
                            }
                        }
                        (rows.cell(bins.iter().sum()))
                    }
                }
            }
            p.note { "From the first compile on the left to the last. A method keeps only its last compile at each tier." }
        }
    }
}

fn packages(packages: &[Package<'_>], note: &Markup) -> Markup {
    let most = packages.first().map_or(0, |package| package.methods) as u64;
    let titles = html! { (titles("Package", &["Reached C2", "Trained methods"])) td.track {} };
    html! {
        div.card #packages {
            h2 { "Trained methods by package" }
            (note)
            (long_table(&titles, packages, PACKAGES_SHOWN, "All other packages", |package| {
                let group = Group::of_package(package.name);
                let rows = Rows::methods().with("package", group);
                html! {
                    th scope="row" { a href=(rows) { (name(group)) } }
                    (rows.with("reached-c2", "yes").cell(package.reached_c2))
                    (rows.cell(package.methods))
                    td.track { (bar("both", package.reached_c2 as u64, most)) (bar("c1", (package.methods - package.reached_c2) as u64, most)) }
                }
            }))
        }
    }
}
