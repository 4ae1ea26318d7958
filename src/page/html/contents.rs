//! A row for each jar, and the frame of the treemap.

use foldhash::HashMap;
use maud::{Markup, html};

use super::empty::why_no_c2;
use super::links::Rows;
use super::parts::{long_table, name, not_shown, titles};
use crate::contents::{Size, left_by_training};
use crate::output::{Printable, bytes, listed};
use crate::page::overview::Overview;
use crate::summary::{LIKELY_REASONS, SourceRow};
use crate::training::{Group, Section, Sources, UNATTRIBUTED};

const JARS_SHOWN: usize = 11;

pub(super) fn section(overview: &Overview<'_>) -> Markup {
    let training = overview.summary.training;
    html! {
        div.pair {
            div.card {
                h2 { "Jars and modules, own code first" }
                @match overview.summary.sources.as_deref() {
                    Some(rows) => {
                        @if let Some(why) = why_no_c2(&overview.summary) {
                            p.why { @if training.methods.is_empty() { "No method has a training record, so only sizes and classes are shown." } @else { (why) } }
                        }
                        (jars(rows, overview.size.as_ref().ok(), !training.methods.is_empty()))
                    }
                    None => @if let Err(why) = training.require(&[Section::Sources]) { (not_shown(&why)) }
                }
                @if let Some(sources) = &training.sources { (empty_jars(sources)) }
            }
            div.card {
                h2 { "What takes the space" }
                @match &overview.size {
                    Err(why) => (not_shown(why)),
                    Ok(size) => {
                        div #treemap hidden {}
                        p.legend {
                            span { i.key.application {} "The application and its libraries" } " "
                            span { i.key.jdk {} "The JDK" } " "
                            span { i.key.shared {} "No single class" }
                            @for level in size.contents.kinds.keys().filter_map(|kind| kind.code_level()) {
                                " " span { i.key.(level) {} (level) " code" }
                            }
                        }
                        details {
                            summary.more { "The bytes that belong to no single class" }
                            table.rows { @for (what, size) in shared(size) { tr { th scope="row" { (what) } td.amount { (bytes(size)) } } } }
                        }
                    }
                }
            }
        }
        div.card #strings {
            h2 { "What the cache gives away" }
            p { (left_by_training(training.training_strings)) }
            p.note { code { "aotscope strings CACHE" } " lists such strings, and the paths of the build machine. This page holds none of those strings, and names the jars without the folder that they have in common." }
        }
    }
}

pub(super) fn shared(size: &Size<'_>) -> impl Iterator<Item = (String, u64)> {
    let rows = size.rows.iter().filter(|row| matches!(row.group, Group::Shared(_)));
    rows.map(|row| (row.name(), row.bytes))
        .chain([(UNATTRIBUTED.into(), size.contents.unattributed())])
}

fn jars(rows: &[SourceRow<'_>], size: Option<&Size<'_>>, has_records: bool) -> Markup {
    let rows: Vec<_> = rows.iter().filter(|row| row.source.classes > 0).collect();
    let mut sizes = HashMap::<_, u64>::default();
    for class in size.iter().flat_map(|it| &it.contents.classes) {
        *sizes.entry(Group::of_source(class.source(), class.loader)).or_default() += class.bytes;
    }
    let columns = ["Size", "Classes", "Trained methods", "Reached C2"];
    let titles = titles("Jar or module", &columns[..if has_records { 4 } else { 2 }]);
    long_table(&titles, &rows, JARS_SHOWN, "All other jars and modules", |row| {
        let jar = row.source.group();
        let (classes, methods) =
            (Rows::classes().with("jar", jar), Rows::methods().with("jar", jar));
        html! {
            th scope="row" { (name(row.source.label())) }
            @match sizes.get(&jar) { Some(&size) => td.number { (classes.size(size)) } None => td {} }
            // Without the contents there are no classes to lead to.
            @if size.is_some() { (classes.with("hidden", "no").cell(row.classes())) } @else { td.amount { (row.classes()) } }
            @if has_records {
                (methods.cell(row.trained_methods))
                (methods.with("reached-c2", "yes").cell(row.methods_in_c2))
            }
        }
    })
}

fn empty_jars(sources: &Sources) -> Markup {
    let others: Vec<_> =
        sources.empty_jars().filter(|jar| jar.signs.is_empty()).map(|jar| jar.label()).collect();
    html! {
        @for (jar, signs) in sources.empty_jars().filter_map(|jar| Some((jar, jar.signs_in_words()?))) {
            p.why { (name(jar.label())) " has no class in the cache. " (signs) }
        }
        @if !others.is_empty() {
            details {
                summary.more { "Jars with no class in the cache" }
                p.note { (Printable(&listed(&others))) ". " (LIKELY_REASONS) }
            }
        }
    }
}
