//! What a launch must have for the JVM to use the cache.

use maud::{Markup, html};

use super::launch::{self, UNKNOWN_MAIN};
use super::parts::name;
use crate::cache::Requirements;
use crate::cache::text::requirements;
use crate::output::{Page, Printable};
use crate::page::overview::Overview;

pub(super) fn section(overview: &Overview<'_>) -> Markup {
    html! {
        div.card {
            h2 { "What it needs in order to be used" }
            @match &overview.requirements {
                Some(cache) => {
                    @let shortened = cache.without_build_folders();
                    @let cache = shortened.as_ref().unwrap_or(cache);
                    (whole_launch(cache, shortened.is_some(), overview)) (list(cache))
                }
                None => p.why { "Not shown: this needs the AOT cache itself, from a JDK build that aotscope knows. A snapshot or an .aotconf file does not tell." }
            }
        }
    }
}

fn whole_launch(cache: &Requirements, lacks_folders: bool, overview: &Overview<'_>) -> Markup {
    let main = overview.summary.training.sources.as_ref().and_then(|it| it.main.as_ref());
    let command = launch::command(cache, overview.name.as_deref(), main);
    html! {
        @if cache.is_untried {
            p.why { "Not all checks of this JDK build are known, so this launch may lack a flag of training. " code { "aotscope doctor --confirm" } " asks the JVM." }
        }
        p { @if !cache.is_untried { "This launch uses the cache. " } "Start it in the folder that training ran in, with the right path for the cache:" }
        pre #launch tabindex="0" { code { (Printable(&command)) } }
        @if lacks_folders {
            p.note { "Training named jars by absolute paths. This page leaves their folders out, so put those back. " code { "aotscope info CACHE" } " lists the whole paths." }
        }
        @if command.ends_with(UNKNOWN_MAIN) {
            p.note { "The cache does not show which class training started, so put that in place of " code { (UNKNOWN_MAIN) } "." }
        }
        h3 { "What would break it" }
        ul #breaks { @for change in launch::what_breaks_it(cache) { li { (change) } } }
        h3 { "What must stay as it was in training" }
    }
}

fn list(cache: &Requirements) -> Markup {
    html! {
        dl.needs {
            dt { "The JDK build" }
            dd { (Printable(&cache.jvm)) }
            dt { "Flags" }
            dd.flags { @for flag in requirements::must_match(cache).join(" ").split(' ') { code { (Printable(flag)) } " " } }
            dt { "Module options" }
            dd { @if cache.has_linked_classes { (lines(|page| requirements::module_options(&cache.modules, page))) } @else { "any, as no classes are linked" } }
            dt { "Stored code" }
            dd { @match &cache.code { Some(code) => (lines(|page| requirements::stored_code(code, page))), None => "none" } }
        }
        @if cache.locations.all().next().is_some() {
            details {
                summary.more { "The jars, in this order" }
                ol.evidence { @for it in cache.locations.all() { li { (name(&it.path)) " " span.note { (requirements::file_state(it.state)) } } } }
            }
        }
        p.note { "To test a launch of your own: " code { "aotscope doctor CACHE -- java …" } }
    }
}

/// What `info` prints.
fn lines(write: impl FnOnce(&mut Page)) -> Markup {
    let mut page = Page::plain();
    write(&mut page);
    html! { @for line in page.into_text().lines() { (line) br; } }
}
