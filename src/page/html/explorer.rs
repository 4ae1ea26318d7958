//! The frame that the script fills, and a plain table for where it cannot run.

use maud::{Markup, html};

use super::empty::NO_TRAINING_DATA;
use super::parts::{name, titles};
use crate::explain::Explanation;
use crate::page::overview::Overview;

const PLAIN_ROWS: usize = 100;

pub(super) fn section(overview: &Overview<'_>) -> Markup {
    let methods = &overview.explanations.methods;
    html! {
        div.card #explorer hidden {
            nav #tabs aria-label="Lists" {}
            input #search type="search" aria-label="Search" spellcheck="false"
                placeholder="Parts of a name, a pattern with *, or a line from a stack trace or profiler";
            div #filters {}
            div.status { span.note #shown role="status" tabindex="-1" {} span #chips {} button #return.chip type="button" { "← Back to where you were" } }
            div.split {
                div #scroller role="table" tabindex="-1" aria-label="Rows" {
                    div.row #titles role="row" {}
                    p.why #empty hidden {}
                    div #rows role="rowgroup" {}
                }
                aside #detail tabindex="0" aria-label="The opened row" {}
            }
            p.note { "In the list, the arrow keys move between rows, Enter opens one, and Tab leaves the list. Escape goes back to where you were." }
        }
        div.card #plain {
            h2 { "Methods" }
            p.why { "Scripts or styles are blocked here, so the numbers lead nowhere and only the first methods are listed. Save this file and open it to explore it." }
            @if overview.summary.training.origin.untrained.is_some() { p.why { (NO_TRAINING_DATA) } }
            (plain_table("Disqualified, hottest first", methods.iter().filter(|it| it.is_disqualified)))
            (plain_table("All, hottest first", methods.iter()))
        }
    }
}

fn plain_table<'e>(title: &str, methods: impl Iterator<Item = &'e Explanation<'e>>) -> Markup {
    let methods: Vec<_> = methods.take(PLAIN_ROWS).map(|it| it.method).collect();
    html! {
        @if !methods.is_empty() {
            table.rows {
                tr { (titles(title, &["Top-level compile", "Highest level", "Profiled count"])) }
                @for method in methods {
                    tr {
                        th scope="row" { (name(method.name())) }
                        td.amount { (method.highest_top_level()) }
                        td.amount { (method.highest_level()) }
                        td.amount { (method.profiled_count()) }
                    }
                }
            }
        }
    }
}
