//! What changed since a baseline.

use maud::{Markup, html};

use super::links::Rows;
use super::parts::{long_table, name, titles};
use crate::analysis::diff::Diff;
use crate::analysis::overview::Baseline;
use crate::analysis::size::{Group, Size};
use crate::report::classes::file_name;
use crate::report::prose::{bytes, growth};

const ROWS_SHOWN: usize = 6;

pub(super) fn section(baseline: &Baseline<'_>) -> Markup {
    html! {
        div.pair {
            div.card { h2 { "Selection since " (name(&baseline.name)) } (selection(&baseline.diff)) }
            div.card {
                h2 { "Size since " (name(&baseline.name)) }
                @match &baseline.size {
                    Some(size) => (sizes(size)),
                    None => p.why { "Not shown: one of the two lacks its contents. A snapshot needs " code { "--with contents" } "." }
                }
            }
        }
    }
}

fn selection(diff: &Diff<'_>) -> Markup {
    let count = |change, count| Rows::changes().with("change", change).count(count);
    html! {
        p {
            "Methods that the current rule now selects: " (count("added", diff.added.len()))
            ". No longer: " (count("removed", diff.removed.len()))
            ". At other levels: " (count("moved", diff.changed.len())) "."
        }
        table.rows {
            tr { (titles("Code", &["Joined", "Left"])) }
            @for it in diff.levels.iter().filter(|it| it.old.methods + it.new.methods > 0) {
                tr {
                    th scope="row" { (it.level) }
                    (Rows::changes().with("joined", it.level).cell(it.joined))
                    (Rows::changes().with("left", it.level).cell(it.left))
                }
            }
        }
    }
}

fn sizes(size: &Size<'_>) -> Markup {
    let changed: Vec<_> = size.rows.iter().filter(|row| row.growth() != 0).collect();
    let old = size.baseline.map_or(0, |it| it.file_size);
    html! {
        p { "The file: " (growth(size.contents.file_size.wrapping_sub(old).cast_signed())) ", from " (bytes(old)) "." }
        @if !changed.is_empty() {
            (long_table(&titles("Most changed first", &["Growth", "Now"]), &changed, ROWS_SHOWN, "All other changes", |row| html! {
                th scope="row" { (name(file_name(&row.name()))) }
                td.amount { (growth(row.growth())) }
                @if matches!(row.group, Group::Shared(_)) { td.amount { (bytes(row.bytes)) } }
                @else { td.number { (Rows::classes().with("jar", row.group).size(row.bytes)) } }
            }))
        }
    }
}
