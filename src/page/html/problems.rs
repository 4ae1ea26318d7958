//! The findings, and the classes that early C2 compiles wait for.

use foldhash::HashSet;
use maud::{Markup, html};

use super::empty::why_no_c2;
use super::links::{self, Rows};
use super::parts::{long_table, name, not_shown, titles, with_code};
use crate::findings::{Finding, Findings, Kind, describe, label};
use crate::page::overview::Overview;
use crate::replay::{Replay, missing_class};

pub(super) const TITLE: &str = "Inlining that C2 repeats at every start";
const FINDINGS_SHOWN: usize = 10;
const CLASSES_SHOWN: usize = 6;

pub(super) fn section(overview: &Overview<'_>) -> Markup {
    let why_empty = why_no_c2(&overview.summary);
    html! {
        div.pair {
            div.card {
                h2 { (TITLE) }
                @match (&overview.findings, why_empty) {
                    (Err(why), _) => (not_shown(why)),
                    (_, Some(why)) => p.why { (why) }
                    (Ok(findings), None) => {
                        div { @for kind in findings.kinds_to_act_on_first() { (group(kind, findings)) } }
                        p.note { "Each number counts methods. " (findings.advice_on_logs().unwrap_or_default()) }
                    }
                }
            }
            div.card #awaited {
                h2 { "Classes that early C2 compiles wait for" }
                @match (&overview.replay, why_empty) {
                    (Err(why), _) => (not_shown(why)),
                    (_, Some(why)) => p.why { (why) }
                    (Ok(replay), None) => (awaited(replay)),
                }
            }
        }
    }
}

fn group(kind: Kind, findings: &Findings<'_>) -> Markup {
    let mut seen = HashSet::default();
    let firsts: Vec<&Finding<'_>> =
        findings.of_kind(kind).filter(|it| seen.insert(std::ptr::from_ref(it.method))).collect();
    let rows = Rows::methods().with("finding", kind);
    html! {
        details.finding {
            summary { strong { (rows.count(firsts.len())) } " " span { b { (label(kind)) } " " span.note { (describe(kind).summary) } } }
            p { (describe(kind).cost) }
            p.remedy { b { "What to do: " } (with_code(describe(kind).advice)) }
            ol.evidence {
                @for finding in firsts.iter().take(FINDINGS_SHOWN) { li { (links::method(&finding.method.name)) p.note { (finding) " " (finding.in_production().unwrap_or_default()) } } }
            }
            @if firsts.len() > FINDINGS_SHOWN { p { a href=(rows) { "All of them, in the table" } } }
        }
    }
}

fn awaited(replay: &Replay<'_>) -> Markup {
    let key = if replay.log.is_some() { "lacked" } else { "waits" };
    html! {
        @if let Some(warning) = replay.policy.warning() { p.why { (warning) } }
        p.note {
            "Production repeats a C2 compile early once the classes that it saw are initialised. "
            (missing_class(replay.policy.missing_class))
        }
        @if replay.classes.is_empty() {
            p { @if replay.log.is_some() { "Production initialised every class that matters." } @else { "No method is due an early C2 compile." } }
        } @else {
            @let first = if replay.log.is_some() { "Never initialised in production" } else { "Class, with the application's first" };
            (long_table(&titles(first, &["Methods"]), &replay.classes, CLASSES_SHOWN, "All other classes", |class| html! {
                th scope="row" { (name(class.name())) br; span.note { "hottest waiting: " (links::method(class.hottest_waiting)) } }
                (Rows::methods().with(key, class.name()).cell(class.waiting_methods))
            }))
        }
    }
}
