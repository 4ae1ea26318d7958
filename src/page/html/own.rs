//! How much of the team's own code training reached.

use maud::{Markup, html};

use super::links::Rows;
use super::parts::{long_table, name, titles, with_code};
use crate::output::{Printable, or_dash};
use crate::own::{Counts, NOT_KNOWN, Reach, WITHOUT_JARS};
use crate::page::overview::Overview;
use crate::training::Group;

const PACKAGES_SHOWN: usize = 8;

pub(super) fn section(overview: &Overview<'_>) -> Markup {
    html! {
        div.card {
            h2 { "Own code, least trained first" }
            @match &overview.summary.own {
                Some(reach) => (packages(reach, overview.size.is_ok())),
                None => p.why { (NOT_KNOWN) }
            }
        }
    }
}

/// Without the contents there are no classes to lead to.
fn packages(reach: &Reach<'_>, has_contents: bool) -> Markup {
    let titles = titles(
        "Package",
        &["Classes in the jars", "Cached classes", "Their methods", "Trained methods"],
    );
    let row = |&(package, counts): &(&str, Counts)| {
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
        }
    };
    html! {
        p.note {
            (with_code(&Printable(&reach.own.to_string()).to_string()))
            @if reach.total.classes_in_jars.is_none() { " " (WITHOUT_JARS) }
        }
        (long_table(&titles, &reach.least_reached_first(), PACKAGES_SHOWN, "All other packages", row))
    }
}
