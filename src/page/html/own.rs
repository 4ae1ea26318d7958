//! How much of the team's own code training reached.

use foldhash::HashMap;
use maud::{Markup, html};

use super::links::Rows;
use super::parts::{advice, long_table, name, titles, with_code};
use crate::output::{or_dash, plural};
use crate::own::{Counts, HOW_TO_NAME_OWN_CODE, NOT_KNOWN, Reach, WITHOUT_JARS};
use crate::page::overview::Overview;
use crate::training::{Group, package_of};

pub(crate) const OWN_CODE_BOX: &str = "Name it under Files, in the box “Own code”";
const PACKAGES_SHOWN: usize = 8;
const CLASSES_SHOWN: usize = 5;

pub(super) fn section(overview: &Overview<'_>) -> Markup {
    html! {
        div.card {
            h2 { "Own code, least trained first" }
            @match &overview.summary.own {
                Some(reach) => { (packages(reach, overview.size.is_ok())) (unreached(reach)) }
                None => p.why { (NOT_KNOWN) " " (advice(HOW_TO_NAME_OWN_CODE, OWN_CODE_BOX)) "." }
            }
        }
    }
}

/// Without the contents there are no classes to lead to.
fn packages(reach: &Reach<'_>, has_contents: bool) -> Markup {
    let titles = titles(
        "Package",
        &[
            "Classes in the jars",
            "Cached classes",
            "Their methods",
            "Trained methods",
            "Untrained classes",
        ],
    );
    let mut unreached = HashMap::<_, usize>::default();
    reach.unreached().for_each(|(class, _)| *unreached.entry(package_of(class)).or_default() += 1);
    let row = |&(package, counts): &(&str, Counts)| {
        let unreached = unreached.get(package).copied().unwrap_or(0);
        let package = Group::of_package(package);
        let [classes, methods] = [Rows::classes(), Rows::methods()]
            .map(|it| it.with("code", "own").with("package", package));
        html! {
            th scope="row" { (name(package)) }
            td.amount { (or_dash(counts.classes_in_jars)) }
            @match counts.classes.filter(|_| has_contents) {
                Some(cached) => (classes.cell(cached)),
                None => td.amount { (or_dash(counts.classes)) }
            }
            td.amount { (or_dash(counts.methods)) }
            (methods.cell(counts.trained_methods))
            @if unreached == 0 && reach.lacks_jars {
                td.amount { "-" }
            } @else {
                (Rows::unreached().with("package", package).cell(unreached))
            }
        }
    };
    html! {
        p.note {
            (with_code(&reach.own.to_string()))
            @if reach.own.is_guessed() { " " (advice("If that is wrong, name it with `--own`.", "If that is wrong, name it under Files, in the box “Own code”.")) }
            @if reach.lacks_jars { " " (advice(WITHOUT_JARS, "This page cannot see your jars, so the classes that training never loaded are not known.")) }
        }
        (long_table(&titles, &reach.least_reached_first(), PACKAGES_SHOWN, "All other packages", row))
    }
}

fn unreached(reach: &Reach<'_>) -> Markup {
    let all = Vec::from_iter(reach.unreached());
    html! {
        @if !all.is_empty() {
            h3 { "Training never or barely ran " (Rows::unreached().count(all.len())) " " (plural(all.len(), "class")) }
            ul #unreached {
                @for (class, why) in all.iter().take(CLASSES_SHOWN) { li { (name(class)) " " span.note { (why) } } }
            }
            @if all.len() > CLASSES_SHOWN { p { a href=(Rows::unreached()) { "All of them, in the table" } } }
        }
    }
}
