//! One self-contained page. The templates escape every value, and the script sets only text.

mod charts;
mod problems;
mod table;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::analysis::overview::Overview;
use crate::analysis::summary::{Grade, Summary};
use crate::model::printable::Printable;
use crate::report::prose::counted;
use crate::report::verdict::{observations, reason};
use crate::report::wording;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
const SECTIONS: [(&str, &str); 6] = [
    ("verdict", "Verdict"),
    ("selection", "Selection"),
    ("compiles", "Compiles"),
    ("findings", "Findings"),
    ("blockers", "Blocking classes"),
    ("methods", "Methods"),
];

impl Overview<'_> {
    /// The page that `aotscope report` writes. It needs the feature `html`.
    pub fn to_html(&self) -> String {
        page(self).into_string()
    }
}

fn page(overview: &Overview<'_>) -> Markup {
    let summary = &overview.summary;
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "aotscope: " (summary.verdict.grade()) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { "aotscope" }
                    nav aria-label="Sections" { @for (id, title) in SECTIONS { a href={ "#" (id) } { (title) } } }
                    button #theme type="button" { "Light / dark" }
                }
                main {
                    (verdict(summary))
                    div.pair #selection { (charts::selection(summary)) (charts::grid(overview)) }
                    div.pair #compiles { (charts::timeline(&overview.timeline)) (charts::packages(&overview.packages)) }
                    (problems::findings(&overview.findings))
                    (problems::blockers(&overview.replay))
                    (table::section())
                }
                script #data type="application/json" { (table::data(overview)) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    }
}

fn verdict(summary: &Summary<'_>) -> Markup {
    let verdict = &summary.verdict;
    let (class, sign) = match verdict.grade() {
        Grade::UnderTrained => ("bad", "✕"),
        Grade::PartlyTrained => ("doubtful", "!"),
        Grade::WellTrained => ("good", "✓"),
    };
    html! {
           section #verdict {
               div.grade.(class) {
                   span.sign aria-hidden="true" { (sign) }
                   div { h2 { (verdict.grade()) } p.reason { (reason(verdict)) "." } }
                   p.source {
                       (Printable(summary.short_jvm())) br;
                       (counted(summary.training.methods.len(), "method")) " with a training record"
                       @if let Some(note) = wording::narrowing(summary.training) { br; (note) }
                   }
               }
               ul.tiles {
                   @for observation in observations(verdict) {
                       li {
                           strong { (observation.count) }
                           p { (observation.text) "." }
                           p.note { (observation.next_step) }
    } } } } }
}

/// A name that searches the method table for itself.
fn search_link(name: &str, descriptor: &str) -> Markup {
    html! { a.name href="#methods" data-search { (Printable(name)) span.note { (Printable(descriptor)) } } }
}

/// A bar's length, as a share of the longest.
fn width(value: usize, most: usize) -> String {
    format!("width:{:.1}%", crate::model::share::percent(value as u64, most as u64))
}
