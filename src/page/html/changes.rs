//! What changed since a baseline.

use maud::{Markup, html};

use super::links::Rows;
use super::parts::{amount, long_table, name, titles};
use crate::contents::{Size, SizeRow};
use crate::output::{bytes, growth};
use crate::page::overview::{Baseline, Overview};
use crate::select::Diff;
use crate::training::{Group, file_name};

const ROWS_SHOWN: usize = 6;
/// The page would otherwise hold a row for nearly every class of two different JDKs.
const MAX_CLASSES: usize = 200;

pub(super) fn section(baseline: &Baseline<'_>, overview: &Overview<'_>) -> Markup {
    let is_trained = overview.summary.training.origin.untrained.is_none();
    html! {
        div.pair {
            div.card {
                h2 { "Selection since " (name(&baseline.name)) }
                @if !is_trained { p.why { "This cache has no training data, so no rule selects anything in it." } }
                @if !baseline.is_trained { p.why { "The baseline has no training data, so no rule selects anything in it." } }
                @if is_trained || baseline.is_trained { (selection(&baseline.diff)) }
            }
            div.card #growth {
                h2 { "Size since " (name(&baseline.name)) }
                @match &baseline.sizes {
                    Some([by_source, by_class]) => { (sources(by_source)) (classes(by_class)) }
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
            @if diff.compares_stored_code { "Methods with stored code only in this cache: " } @else { "Methods that the current rule selects only in this cache: " }
            (count("added", diff.added.len()))
            ". Only in the baseline: " (count("removed", diff.removed.len()))
            ". In both, but at other levels: " (count("moved", diff.changed.len())) "."
        }
        table.rows {
            tr { (titles("Level", &["Joined", "Left"])) }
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

fn sources(size: &Size<'_>) -> Markup {
    let is_changed = |row: &&SizeRow<'_>| row.growth() != 0 || row.baseline_name.is_some();
    let changed: Vec<_> = size.rows.iter().filter(is_changed).collect();
    let old = size.baseline.map_or(0, |it| it.file_size);
    html! {
        p { "The file has " (bytes(size.contents.file_size)) ", and the baseline " (bytes(old)) ". The difference is " (growth(size.contents.file_size.wrapping_sub(old).cast_signed())) "." }
        @if !changed.is_empty() {
            (long_table(&titles("Jar or module", &["Growth", "Now"]), &changed, ROWS_SHOWN, "All other changes", |row| html! {
                th scope="row" {
                    (name(file_name(&row.name())))
                    @if let Some(old) = row.baseline_name { br; span.note { "was " (name(file_name(old))) } }
                }
                (amount(growth(row.growth()), row.growth()))
                @if matches!(row.group, Group::Named(_) | Group::UnknownModules) { td.number { (Rows::classes().with("jar", row.group).size(row.bytes)) } }
                @else { (amount(bytes(row.bytes), row.bytes)) }
            }))
        }
    }
}

fn classes(size: &Size<'_>) -> Markup {
    let is_changed = |row: &&SizeRow<'_>| row.growth() != 0 && matches!(row.group, Group::Named(_));
    let changed: Vec<_> = size.rows.iter().filter(is_changed).collect();
    html! {
        @if changed.is_empty() { p { "No class has changed its size." } } @else {
            @let shown = &changed[..changed.len().min(MAX_CLASSES)];
            (long_table(&titles("Class", &["Growth", "Now"]), shown, ROWS_SHOWN, "More classes", |row| html! {
                th scope="row" { (name(row.name())) }
                (amount(growth(row.growth()), row.growth()))
                (amount(if row.bytes == 0 { "gone".into() } else { bytes(row.bytes) }, row.bytes))
            }))
        }
        @if changed.len() > MAX_CLASSES {
            p.note { (format!("These are the {MAX_CLASSES} that changed most. ")) code { "aotscope size --by class --baseline" } " lists all." }
        }
    }
}
