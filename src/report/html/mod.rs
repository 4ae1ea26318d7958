//! One self-contained page. The templates escape every value, and the script sets only text.

mod charts;
mod problems;
mod table;

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::analysis::overview::Overview;
use crate::analysis::summary::{Grade, Summary};
use crate::model::printable::Printable;
use crate::report::prose::counted;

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

pub(crate) fn write(mut out: impl Write, overview: &Overview<'_>) -> io::Result<()> {
    let summary = &overview.summary;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "aotscope: " (summary.verdict.grade) }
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
                script #data type="application/json" { (table::data(overview)?) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    out.write_all(page.into_string().as_bytes())
}

fn verdict(summary: &Summary<'_>) -> Markup {
    let verdict = &summary.verdict;
    let (class, sign) = match verdict.grade {
        Grade::Under => ("bad", "✕"),
        Grade::Partly => ("doubtful", "!"),
        Grade::Well => ("good", "✓"),
    };
    html! {
        section #verdict {
            div.grade.(class) {
                span.sign aria-hidden="true" { (sign) }
                div { h2 { (verdict.grade) } p.reason { (verdict.reason) "." } }
                p.source {
                    (Printable(summary.short_jvm())) br;
                    (counted(summary.methods, "method")) " with a training record"
                    @if let Some(note) = &summary.narrowing { br; (note) }
                }
            }
            ul.tiles {
                @for observation in &verdict.observations {
                    li {
                        strong { (observation.count) }
                        p { (observation.text) "." }
                        p.note {
                            @match observation.next_step.split_once(": aotscope ") {
                                Some((step, command)) => { (step) ":" br; code { span { "aotscope" } @for word in command.split(' ') { " " span { (word) } } } }
                                None => (observation.next_step),
                            }
                        }
                    }
                }
            }
        }
    }
}

/// A name that searches the method table for itself.
fn search_link(name: &str, descriptor: &str) -> Markup {
    html! { a.name href="#methods" data-search { (Printable(name)) span.note { (Printable(descriptor)) } } }
}

/// A bar's length, as a share of the longest.
fn width(value: usize, most: usize) -> String {
    format!("width:{:.1}%", crate::report::prose::percent(value as u64, most as u64))
}
