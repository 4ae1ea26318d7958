//! What a launch must have for the JVM to use the cache.

use maud::{Markup, html};

use super::parts::name;
use crate::model::{Printable, Requirements};
use crate::report::page::Page;
use crate::report::requirements;

pub(super) fn section(cache: Option<&Requirements>) -> Markup {
    html! {
        div.card {
            h2 { "What it needs in order to be used" }
            @match cache {
                Some(cache) => (list(cache)),
                None => p.why { "Not shown: only an AOT cache of a known JDK build tells, and no snapshot or configuration." }
            }
        }
    }
}

fn list(cache: &Requirements) -> Markup {
    html! {
        dl.needs {
            dt { "This very build" }
            dd { (Printable(&cache.jvm)) }
            dt { "These flags" }
            dd.flags { @for flag in requirements::must_match(cache).join(" ").split(' ') { code { (Printable(flag)) } " " } }
            dt { "Module options" }
            dd { @if cache.has_linked_classes { (lines(|page| requirements::module_options(&cache.modules, page))) } @else { "any, as no classes are linked" } }
            dt { "Stored code" }
            dd { @match &cache.code { Some(code) => (lines(|page| requirements::stored_code(code, page))), None => "none" } }
        }
        @if cache.locations.all().next().is_some() {
            details {
                summary.more { "These jars, in this order and unchanged" }
                ol.evidence { @for it in cache.locations.all() { li { (name(&it.path)) " " span.note { (requirements::file_state(it.state)) } } } }
            }
        }
        p.note { "To test a launch: " code { "aotscope doctor CACHE -- java …" } }
    }
}

/// What `info` prints.
fn lines(write: impl FnOnce(&mut Page)) -> Markup {
    let mut page = Page::new(usize::MAX);
    write(&mut page);
    html! { @for line in page.into_text().lines() { (line) br; } }
}
