//! The findings, and the classes that early C2 compiles wait for.

use maud::{Markup, html};

use super::{search_link, width};
use crate::analysis::findings::{Finding, Findings, Kind};
use crate::analysis::replay::Replay;
use crate::error::Result;
use crate::model::printable::Printable;
use crate::report::findings::{describe, label};
use crate::report::prose::counted;
use crate::report::remedy::with_remedy;
use crate::report::wording;

const FINDINGS_SHOWN: usize = 100;
const CLASSES_SHOWN: usize = 12;

pub(super) fn findings(findings: &Result<Findings<'_>>) -> Markup {
    html! {
        section.card #findings {
            h2 { "Inlining problems that the cache freezes" }
            @match findings {
                Err(why) => p { "Not shown: " (with_remedy(why)) "." }
                Ok(findings) => @for &kind in findings.counts.keys() {
                    (group(kind, &findings.findings.iter().filter(|finding| finding.kind() == kind).collect::<Vec<_>>()))
                }
            }
        }
    }
}

fn group(kind: Kind, findings: &[&Finding<'_>]) -> Markup {
    let title = html! { strong { (findings.len()) } span.kind { (label(kind)) } span.note { (describe(kind).summary) } };
    if findings.is_empty() {
        return html! { p.summary { (title) } };
    }
    html! {
        details {
            summary.summary { (title) }
            p { b { "Cost:" } " " (describe(kind).cost) br; b { "Try:" } " " (describe(kind).advice) }
            ol {
                @for finding in findings.iter().take(FINDINGS_SHOWN) {
                    li {
                        (search_link(finding.method.name.without_descriptor(), finding.method.name.descriptor()))
                        p.note { @if let Some(place) = finding.place() { "At " (place) ". " } (finding) }
                    }
                }
            }
            @if findings.len() > FINDINGS_SHOWN {
                p.note { (findings.len() - FINDINGS_SHOWN) " more: " code { "aotscope findings CACHE --all --kind " (kind) } }
            }
        }
    }
}

pub(super) fn blockers(replay: &Result<Replay<'_>>) -> Markup {
    html! {
        section.card #blockers {
            h2 { "Classes that early C2 compiles wait for" }
            @match replay {
                Err(why) => p { "Not shown: " (with_remedy(why)) "." }
                Ok(replay) => (classes(replay))
            }
        }
    }
}

fn classes(replay: &Replay<'_>) -> Markup {
    let (shown, rest) = replay.classes.split_at(replay.classes.len().min(CLASSES_SHOWN));
    let most = shown.iter().map(|class| class.waiting_methods).max().unwrap_or(0);
    html! {
        @if let Some(warning) = replay.policy.unmodelled_jdk.map(wording::unmodelled) { p { b { (warning) } } }
        p {
            @match &replay.log {
                Some(log) if log.waiting == 0 => "In the production log, no class is to blame.",
                Some(log) => { "The production run never initialised these classes, which left " (counted(log.waiting, "method")) " waiting." }
                None if shown.is_empty() => "No method is due an early C2 compile.",
                None => (wording::missing_class(replay.policy.missing_class)),
            }
        }
        @if !shown.is_empty() {
            table.bars {
                tr { th.note scope="col" { "class, the application's first" } th.note scope="col" { "loader" } td {} th.number.note scope="col" { "methods waiting" } }
                @for class in shown {
                    tr {
                        th.class scope="row" { span.name { (Printable(class.class.as_str())) } }
                        td.note { (class.loader) }
                        td.track { i.bar style=(width(class.waiting_methods, most)) {} }
                        td.number { (class.waiting_methods) }
                    }
                }
            }
        }
        @if !rest.is_empty() { p.note { (rest.len()) " more: " code { "aotscope replay CACHE --all" } } }
    }
}
